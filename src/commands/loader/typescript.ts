// Lets `require` load the user's TypeScript: transpiled by esbuild, and cached by content.

import { existsSync } from 'node:fs';
import Module, { isBuiltin } from 'node:module';
import { dirname, resolve, sep } from 'node:path';
import { createPathsMatcher, type TsConfigResult } from 'get-tsconfig';
import { Cache } from '../../base/cache';
import { errorCode, readTextFile } from '../../base/files';
import { BUNDLE } from '../../base/package';
import type { Workspace } from '../../base/workspace';
import { SOURCE_FILE, mapToSource, toCommonJs } from './transpile';

type Compilable = NodeJS.Module & { _compile(code: string, file: string, format: string): void };
type Parent = { filename?: string | null } | undefined;

/** The hooks that every CommonJS transpiler uses. Node 20 has no public ones for `require`. */
interface Loader {
  _extensions: Record<string, (module: Compilable, file: string) => void>;
  _resolveFilename(request: string, parent: Parent, ...rest: unknown[]): string;
}

const loader = Module as unknown as Loader;
const resolveAsNode = loader._resolveFilename;

/** `require` met a file that only an asynchronous loader can run. */
class NeedsAwait extends Error {}

export interface Loading {
  readonly workspace: Workspace;
  readonly tsconfig?: TsConfigResult;
  /** May put another module into `require.cache` for the absolute path that an import names, and gives its key. */
  readonly standInFor?: (path: string, rootDir: string) => string | undefined;
}

/** Runs `entry` afresh. The promise is that of its top-level `await`s. */
export async function runProgram(entry: string, loading: Loading): Promise<void> {
  // An error from deep inside a library or Node is shown at the user's line, which the usual ten frames may not reach.
  Error.stackTraceLimit = 50;
  hookTranspiling(new Cache(loading.workspace, 'typescript'));
  hookResolving(loading);
  try {
    require(entry);
  } catch (error) {
    if (!(error instanceof NeedsAwait)) throw error;
    await (await import('./top-level-await')).runAsModules(entry);
  }
}

function hookTranspiling(cache: Cache): void {
  for (const extension of ['.ts', '.mts', '.cts']) {
    loader._extensions[extension] = (module, file) => {
      const source = readTextFile(file);
      const text = cache.text(`${file}\0${source}`, () => JSON.stringify(toCommonJs(source, file) ?? {}));
      const { code, map } = JSON.parse(text) as { code?: string; map: string };
      if (code === undefined) throw new NeedsAwait(`${file} has a top-level await, so load it with a static import`);
      mapToSource(file, map, () => file);
      module._compile(code, file, 'commonjs');
    };
  }
}

function hookResolving({ workspace, tsconfig, standInFor }: Loading): void {
  const aliasesOf = tsconfig && createPathsMatcher(tsconfig);
  loader._resolveFilename = function (this: Loader, request, parent, ...rest): string {
    // The command and main.ts share one copy of the library.
    if (request === 'argosmith') return BUNDLE;
    if (/^argosmith\/(kit$|imports\/)/.test(request))
      return resolveAsNode.call(this, resolve(BUNDLE, `../${request.slice('argosmith/'.length)}.js`), parent, ...rest);

    const importer = parent?.filename ?? '';
    if (!SOURCE_FILE.test(importer) || isBuiltin(request)) return resolveAsNode.call(this, request, parent, ...rest);
    const isOwn = !importer.includes(`${sep}node_modules${sep}`);
    const find = (path: string): string =>
      standInFor?.(resolve(dirname(importer), path), workspace.rootDir) ??
      resolveAsNode.call(this, sourceBehind(path, importer), parent, ...rest);
    for (const alias of (isOwn && aliasesOf?.(request)) || []) {
      try {
        return find(alias);
      } catch (error) {
        if (errorCode(error) !== 'MODULE_NOT_FOUND') throw error;
      }
    }
    return find(request);
  };
}

/** TypeScript lets './x.js' stand for './x.ts'. */
function sourceBehind(request: string, importer: string): string {
  const source = /\.[cm]?js$/.test(request) && resolve(dirname(importer), request.replace(/js$/, 'ts'));
  return source && existsSync(source) ? source : request;
}
