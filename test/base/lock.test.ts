import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { ALIASES } from '../../scripts/build/aliases';
import { REPO, tempFolder } from '../support/files';

const [{ text: library }] = buildSync({
  stdin: { contents: "export * from './lock'; export * from './workspace';", resolveDir: join(REPO, 'src/base') },
  alias: ALIASES,
  absWorkingDir: REPO,
  bundle: true,
  platform: 'node',
  write: false,
}).outputFiles;

/** A process that runs `work` under the lock of `dir`, on a disk without hard links. */
function holder(dir, work) {
  const script = `const fs = require('node:fs');
fs.linkSync = () => { throw Object.assign(new Error('no links'), { code: 'EPERM' }); };
const { withProjectLock, workspaceAt } = require(${JSON.stringify(join(tempFolder({ 'a.js': library }), 'a.js'))});
const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
withProjectLock(workspaceAt('.'), () => { ${work} });`;
  const child = spawn(process.execPath, ['-e', script], { cwd: dir, stdio: ['ignore', 'pipe', 'inherit'] });
  return { child, isHolding: once(child.stdout, 'data'), ended: once(child, 'exit') };
}

test('runs take turns, however long one takes', async () => {
  const dir = tempFolder();
  const logged = (ms) =>
    `fs.appendFileSync('log', '('); fs.writeSync(1, 'a'); sleep(${ms}); fs.appendFileSync('log', ')');`;
  const slow = holder(dir, logged(3500));
  await slow.isHolding;
  const results = await Promise.all([slow, holder(dir, logged(50)), holder(dir, logged(50))].map(({ ended }) => ended));
  expect(results.map(([status]) => status)).toEqual([0, 0, 0]);
  expect(readFileSync(join(dir, 'log'), 'utf8')).toBe('()()()');
});

test('Ctrl-C stops a holder at once, and the next run takes over', async () => {
  const dir = tempFolder();
  const first = holder(dir, "fs.writeSync(1, 'a'); sleep(600_000);");
  await first.isHolding;
  first.child.kill('SIGINT');
  expect(await first.ended).toEqual([null, 'SIGINT']);
  expect(await holder(dir, '').ended).toEqual([0, null]);
});
