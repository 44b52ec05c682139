// Bundles the library and the command into lib/. With --types, also writes the type declarations.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const UNSET_BUILD_ID = 'unset-build-id';
// Node loads a second resolver for the `imports` of package.json, which the bundles can do without.
const relativeImports = {
  name: 'relative-imports',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^#/ }, ({ path }) => ({
      path: path.replace('#tasks', './tasks.js').replace('#data', '../imports/data'),
      external: true,
    })),
};
const { outputFiles } = await build({
  entryPoints: { index: 'src/index.ts', start: 'src/commands/start.ts', tasks: 'src/synth/task-process.ts' },
  outdir: 'lib',
  write: false,
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Peers must be the user's own copies; the others are large and loaded on demand.
  external: ['cdk8s', 'constructs', 'esbuild', 'node-forge', 'bcryptjs', 'ipaddr.js'],
  plugins: [relativeImports],
  define: { BUILD_ID: JSON.stringify(UNSET_BUILD_ID) },
  logLevel: 'warning',
});

// esbuild escapes strings, and leaves comments and regular expressions as they are.
const asAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
const buildId = outputFiles.reduce((hash, file) => hash.update(file.contents), createHash('sha256')).digest('hex');
mkdirSync('lib', { recursive: true });
const kit = { path: 'lib/kit.js', text: "module.exports = require('./index.js').kit;\n" };
for (const file of [...outputFiles, kit]) {
  const draft = `${file.path}.${process.pid}`;
  writeFileSync(draft, asAscii(file.text).replaceAll(UNSET_BUILD_ID, buildId));
  renameSync(draft, file.path);
}

if (process.argv.includes('--types')) {
  rmSync('lib/types', { recursive: true, force: true });
  const tsc = createRequire(import.meta.url)
    .resolve('typescript/package.json')
    .replace(/package.json$/, 'bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.types.json'], { stdio: 'inherit' });
}
