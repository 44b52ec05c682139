// Builds lib/: the bundles and their types.

import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { buildBundles } from './build/bundle.mts';
import { buildTypes } from './build/types.mts';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const draft = `.lib-${process.pid}`;
try {
  await buildBundles(draft);
  buildTypes(`${draft}/types`);
  // File by file, since a command may be running from lib/. The command's entry goes last: it shows that all is there.
  const files = [...globSync('**', { cwd: draft, ignore: ['start.js'] }), 'start.js'];
  for (const stale of globSync('**', { cwd: 'lib' }).filter((file) => !files.includes(file)))
    rmSync(`lib/${stale}`, { force: true });
  for (const file of files) {
    mkdirSync(dirname(`lib/${file}`), { recursive: true });
    renameSync(`${draft}/${file}`, `lib/${file}`);
  }
} finally {
  rmSync(draft, { recursive: true, force: true });
}
