// Lets `require` load the user's TypeScript: transpiled by esbuild, cached by content, never type-checked.

import { existsSync } from 'node:fs';
import Module, { SourceMap } from 'node:module';
import { dirname, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TransformFailure, TransformResult } from 'esbuild';
import { Cache } from '../../base/cache';
import { mapLinesWith } from '../../base/errors/call-site';
import { RunError } from '../../base/errors/finding';
import { readTextFile } from '../../base/files';
import { BUNDLE } from '../../base/package';
import type { Workspace } from '../../base/workspace';

/** The hooks that every CommonJS transpiler uses. */
interface Loader {
  _extensions: Record<
    string,
    (module: { _compile(code: string, file: string, format: string): void }, file: string) => void
  >;
  _resolveFilename(request: string, parent: { filename?: string | null } | undefined, ...rest: unknown[]): string;
}

const EXTENSIONS = ['.ts', '.mts', '.cts'];

let isRegistered = false;

export function registerTypeScript(workspace: Workspace): void {
  if (isRegistered) return;
  isRegistered = true;
  const cache = new Cache(workspace, 'typescript');
  const loader = Module as unknown as Loader;
  const sourceMaps = new Map<string, () => SourceMap>();

  for (const extension of EXTENSIONS) {
    loader._extensions[extension] = (module, file) => {
      const source = readTextFile(file);
      const { code, map } = JSON.parse(
        cache.text(`${file}\0${source}`, () => JSON.stringify(transpile(source, file))),
      ) as TransformResult;
      let parsed: SourceMap | undefined;
      sourceMaps.set(file, () => (parsed ??= new SourceMap(JSON.parse(map))));
      module._compile(code, file, 'commonjs');
    };
  }
  mapLinesWith((file, line, column) => {
    const entry = sourceMaps
      .get(file)?.()
      .findEntry(line - 1, column - 1);
    return entry && 'originalLine' in entry ? entry.originalLine + 1 : line;
  });

  const resolveFilename = loader._resolveFilename;
  loader._resolveFilename = function (this: Loader, request, parent, ...rest): string {
    // The command and main.ts share one copy of the library.
    if (request === 'argosmith') return BUNDLE;
    if (/^argosmith\/(kit$|imports\/)/.test(request))
      return resolve(BUNDLE, `../${request.slice('argosmith/'.length)}.js`);
    // TypeScript lets './x.js' stand for './x.ts'.
    const source =
      parent?.filename && /^\.\.?\/.*\.[cm]?js$/.test(request)
        ? resolve(dirname(parent.filename), request.replace(/js$/, 'ts'))
        : undefined;
    const isSource = source && EXTENSIONS.includes(extname(parent?.filename ?? '')) && existsSync(source);
    return resolveFilename.call(this, isSource ? source : request, parent, ...rest);
  };
}

function transpile(source: string, file: string): Pick<TransformResult, 'code' | 'map'> {
  // One short run of the esbuild program is quicker than starting its worker thread.
  process.env.ESBUILD_WORKER_THREADS ??= '0';
  const { transformSync } = require('esbuild') as typeof import('esbuild');
  try {
    const { code, map } = transformSync(source, {
      sourcefile: file,
      loader: 'ts',
      format: 'cjs',
      target: 'node20',
      banner: '"use strict";',
      sourcemap: true,
      sourcesContent: false,
      supported: { 'dynamic-import': false },
      define: {
        'import.meta.url': JSON.stringify(pathToFileURL(file).href),
        'import.meta.dirname': '__dirname',
        'import.meta.filename': '__filename',
      },
    });
    return { code, map };
  } catch (error) {
    const { errors } = error as Partial<TransformFailure>;
    if (!errors?.length) throw error;
    throw new RunError(
      errors.map(({ text, location }) => ({
        place: { file, line: location?.line },
        // The parser quotes the token that it met, which may be a password.
        message: `syntax error: ${text.replace(/(found|Unexpected) "(\\"|['`]).*/, '$1 a string')}`,
        fix: text.startsWith('Top-level await')
          ? 'put the code into an async function, and call that'
          : 'correct the TypeScript',
      })),
    );
  }
}
