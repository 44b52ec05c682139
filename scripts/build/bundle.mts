// Bundles the library and the command, and each module of imports/.

import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { ALIASES } from './aliases.ts';

const UNSET_BUILD_ID = 'unset-build-id';

/** Node loads a second resolver for the `imports` of package.json, which the bundles can do without. */
const relativeImports: Plugin = {
  name: 'relative-imports',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^#/ }, ({ path }) => ({
      path: path.replace('#data', '../imports/data').replace(/^#(\w+)$/, './$1.js'),
      external: true,
    })),
};

/**
 * js-yaml's parser keeps its state in an object that starts with a spread. Node 20 gives each such object a shape of
 * its own, and then optimizes none of the parser well. Naming the usual prototype first changes nothing else.
 */
const yamlStateShape: Plugin = {
  name: 'yaml-state-shape',
  setup: ({ onLoad }) =>
    onLoad({ filter: /[\\/]node_modules[\\/]js-yaml[\\/]/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll(
        /(?<=const state = \{\s*)(?=\.\.\.)/g,
        '__proto__: Object.prototype, ',
      ),
    })),
};

/** Peers must be the user's own copies. The others are large, and loaded on demand. */
const EXTERNAL = ['cdk8s', 'constructs', 'esbuild', 'node-forge', 'bcryptjs', 'ipaddr.js', 'undici'];

export async function buildBundles(folder: string): Promise<void> {
  const common = {
    write: false,
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: EXTERNAL,
    logLevel: 'warning',
  } as const;
  const { outputFiles } = await build({
    ...common,
    entryPoints: {
      index: 'src/index.ts',
      start: 'src/commands/start.ts',
      tasks: 'src/synth/task-process.ts',
      thread: 'src/synth/thread.ts',
    },
    outdir: folder,
    mainFields: ['module', 'main'],
    // esbuild ignores a tsconfig.json under node_modules, where a package from git builds itself.
    alias: { ...ALIASES, 'argosmith/kit': './src/kit/index.ts' },
    tsconfig: 'tsconfig.json',
    plugins: [relativeImports, yamlStateShape],
    define: { BUILD_ID: JSON.stringify(UNSET_BUILD_ID) },
  });
  const imports = await build({ ...common, entryPoints: ['imports/*.ts'], outdir: `${folder}/imports` });

  // Cached results rest on the schemas too.
  const tables = globSync('imports/data/**')
    .sort()
    .map((file) => ({ contents: readFileSync(file) }));
  const buildId = [...outputFiles, ...tables]
    .reduce((hash, file) => hash.update(file.contents), createHash('sha256'))
    .digest('hex');
  const kit = { path: `${folder}/kit.js`, text: "module.exports = require('./index.js').kit;\n" };
  for (const { path, text } of [...outputFiles, ...imports.outputFiles, kit]) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, asAscii(text).replaceAll(UNSET_BUILD_ID, buildId));
  }
}

/** esbuild escapes strings, and leaves comments and regular expressions as they are. */
function asAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
