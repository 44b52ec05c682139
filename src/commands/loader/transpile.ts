// One TypeScript file as JavaScript.

import Module, { SourceMap } from 'node:module';
import { dirname, normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TransformFailure, TransformOptions } from 'esbuild';
import { sourceMapKey, type SourceMapModule } from '../../base/errors/call-site';
import { RunError } from '../../base/errors/finding';
import { CRDS_FOLDER } from '../types/folders';

export const SOURCE_FILE = /\.[cm]?ts$/;

/** What the user's code is compiled with, whichever form its modules take. */
export function optionsFor(file: string): TransformOptions {
  const [filename, folder] = [file, dirname(file)].map((path) => JSON.stringify(path));
  return {
    sourcefile: file,
    loader: 'ts',
    target: 'node20',
    sourcesContent: false,
    define: {
      'import.meta.url': JSON.stringify(pathToFileURL(file).href),
      'import.meta.dirname': folder,
      'import.meta.filename': filename,
      __dirname: folder,
      __filename: filename,
    },
  };
}

/** Undefined for a file with a top-level `await`, which CommonJS cannot hold. */
export function toCommonJs(source: string, file: string): { code: string; map: string } | undefined {
  // One short run of the esbuild program is quicker than starting its worker thread.
  process.env.ESBUILD_WORKER_THREADS ??= '0';
  const { transformSync } = require('esbuild') as typeof import('esbuild');
  try {
    const { code, map } = transformSync(source, {
      ...optionsFor(file),
      format: 'cjs',
      banner: '"use strict";',
      sourcemap: true,
      supported: { 'dynamic-import': false },
    });
    return { code, map };
  } catch (error) {
    const { errors } = error as Partial<TransformFailure>;
    if (errors?.some(({ text }) => text.startsWith('Top-level await'))) return undefined;
    throw syntaxFailure(error, file);
  }
}

export function syntaxFailure(error: unknown, file: string): unknown {
  const { errors } = error as Partial<TransformFailure>;
  if (!errors?.length) return error;
  return new RunError(
    errors.map(({ text, location }) => ({
      place: { file, line: location?.line },
      // The parser quotes the token that it met, which may be a password.
      message: `syntax error: ${text.replace(/(found|Unexpected) "(\\"|['`]).*/, '$1 a string')}`,
      fix: file.includes(normalize(`/${CRDS_FOLDER}/`)) ? 'run argosmith types' : 'correct the TypeScript',
    })),
  );
}

/**
 * Has findings about the code of `file` name the lines of its source.
 * `fileOf` gives the path for a source of the map.
 */
export function mapToSource(file: string, map: string, fileOf: (source: string) => string | undefined): void {
  let parsed: SourceMap | undefined;
  const sourceOf: SourceMapModule = (line, column) => {
    const entry = (parsed ??= new SourceMap(JSON.parse(map))).findEntry(line - 1, column - 1);
    if (!('originalLine' in entry)) return undefined;
    const source = fileOf(entry.originalSource);
    return source ? { file: source, line: entry.originalLine + 1 } : undefined;
  };
  require.cache[sourceMapKey(file)] = Object.assign(new Module(sourceMapKey(file)), { exports: sourceOf });
}
