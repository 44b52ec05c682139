// Runs a program that has a top-level `await`: its TypeScript files, joined by esbuild, are the body of one
// async function.

import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import type { BuildFailure, Plugin } from 'esbuild';
import { RunError } from '../../base/errors/finding';
import { readTextFile } from '../../base/files';
import { SOURCE_FILE, mapToSource, optionsFor, syntaxFailure } from './transpile';

const REQUIRED = 'required';

export async function runAsModules(entry: string): Promise<void> {
  const esbuild = require('esbuild') as typeof import('esbuild');
  const name = `${entry}.js`;
  const { outputFiles } = await esbuild
    .build({
      stdin: { contents: `import ${JSON.stringify(entry)};` },
      outfile: name,
      write: false,
      bundle: true,
      format: 'esm',
      target: 'node20',
      keepNames: true,
      sourcemap: 'external',
      sourcesContent: false,
      logLevel: 'silent',
      banner: { js: '(async (require) => { "use strict";' },
      footer: { js: '})' },
      plugins: [asRequireWould(entry)],
    })
    .catch(({ errors: [{ detail, text }] }: BuildFailure) => {
      throw detail ?? new RunError({ place: { file: entry }, message: text, fix: 'correct the program' });
    });
  const [map, code] = outputFiles.map(({ text }) => text);
  mapToSource(name, map, (source) =>
    SOURCE_FILE.test(source) ? fileURLToPath(new URL(source, pathToFileURL(name))) : undefined,
  );
  await runInThisContext(code, { filename: name })(createRequire(entry));
}

/**
 * Finds files as `require` does, and leaves to it all but the TypeScript that has yet to run, so that nothing
 * runs twice.
 */
function asRequireWould(entry: string): Plugin {
  const setup: Plugin['setup'] = ({ onResolve, onLoad, esbuild }) => {
    onResolve({ filter: /^/ }, ({ path: request, importer, namespace }) => {
      if (namespace === REQUIRED) return { path: request, external: true };
      const path = found(request, SOURCE_FILE.test(importer) ? importer : entry);
      return { path, namespace: SOURCE_FILE.test(path) && !(path in require.cache) ? 'file' : REQUIRED };
    });
    onLoad({ filter: /^/, namespace: REQUIRED }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
    onLoad({ filter: SOURCE_FILE }, async ({ path }) => {
      const { code } = await esbuild
        .transform(readTextFile(path), { ...optionsFor(path), sourcemap: 'inline' })
        .catch((error: unknown) => Promise.reject(syntaxFailure(error, path)));
      return { contents: code };
    });
  };
  return { name: 'as-require-would', setup };
}

/** A module that is missing fails when the program comes to it, which may expect that. */
function found(request: string, importer: string): string {
  try {
    return createRequire(importer).resolve(request);
  } catch {
    return request;
  }
}
