import { isAbsolute, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PACKAGE_DIR } from '../package';
import type { Place } from './finding';

/** The source of a spot in transpiled code. The loader puts one into `require.cache`, beside the code itself. */
export type SourceMapModule = (line: number, column: number) => Place | undefined;

export function sourceMapKey(file: string): string {
  return `${file}.map`;
}

const FRAME = /^\s+at (?:.*? \()?(?:async )?(.+):(\d+):(\d+)\)?$/;
const OWN_FOLDERS = ['lib', 'bin', 'src', 'charts', 'imports'];

/**
 * Remembers where the user's code is now, if that is within so many calls of `callee`.
 * Reading a stack is slow, so that waits until someone asks.
 */
export function captureCallSite(callee: Function = captureCallSite, frames = 10): () => Place | undefined {
  const [trace, limit]: [{ stack?: string }, number] = [{}, Error.stackTraceLimit];
  Error.stackTraceLimit = frames;
  Error.captureStackTrace(trace, callee);
  Error.stackTraceLimit = limit;
  return () => userFrame(trace.stack);
}

/** The innermost frame of a stack that is in the user's own code. */
export function userFrame(stack: string | undefined): Place | undefined {
  for (const text of stack?.split('\n') ?? []) {
    const [, location, line, column] = FRAME.exec(text) ?? [];
    const file = location?.startsWith('file:') ? fileURLToPath(location) : location;
    if (!file || !isAbsolute(file) || file.includes(`${sep}node_modules${sep}`)) continue;
    if (OWN_FOLDERS.some((folder) => file.startsWith(join(PACKAGE_DIR, folder, sep)))) continue;
    const sourceOf = require.cache[sourceMapKey(file)]?.exports as SourceMapModule | undefined;
    const place = sourceOf ? sourceOf(Number(line), Number(column)) : { file, line: Number(line) };
    if (place) return place;
  }
  return undefined;
}
