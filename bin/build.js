// An install from git without scripts brings the sources alone, so the first command builds the package.
const { spawnSync } = require('node:child_process');
const { rmSync } = require('node:fs');
const { join } = require('node:path');

const script = join(__dirname, `build-${process.pid}.mjs`);
const entryPoints = [join(__dirname, '../scripts/build.mts')];
require('esbuild').buildSync({ entryPoints, outfile: script, bundle: true, packages: 'external', format: 'esm' });
const { status } = spawnSync(process.execPath, [script], { cwd: join(__dirname, '..'), stdio: ['ignore', 2, 2] });
rmSync(script);
if (status !== 0) process.exit(2);
