import { copyFileSync, utimesSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { identityOfProgram, programTask, runPrograms } from '../../src/base/programs';
import { withThreads } from '../../src/base/threads';
import { tempFolder } from '../support/files';

const node = (code, more = {}) => ({ file: process.execPath, args: ['-e', code], ...more });

test('each program gives its own output, in order', () => {
  const runs = runPrograms([
    node('process.stdin.pipe(process.stdout)', { input: 'à' }),
    node('console.error(process.env.A); process.exit(3)', { env: { A: 'no' } }),
    { file: join(tempFolder(), 'missing'), args: [] },
    node('process.kill(process.pid, "SIGKILL")'),
  ]);
  expect(runs.map(({ ok, stdout, stderr, stoppedBy }) => [ok, stdout.toString(), stderr, stoppedBy])).toEqual([
    [true, 'à', '', undefined],
    [false, '', 'no\n', undefined],
    [false, '', '', 'ENOENT'],
    [false, '', '', 'SIGKILL'],
  ]);
});

(availableParallelism() > 1 ? test : test.skip)('two programs run at the same time', () => {
  const cwd = tempFolder();
  const meeting = (own, other) =>
    node(
      `fs.writeFileSync('${own}', ''); setInterval(() => fs.existsSync('${other}') && process.exit(0), 5);
       setTimeout(() => process.exit(1), 60000)`,
      { cwd },
    );
  expect(runPrograms([meeting('a', 'b'), meeting('b', 'a')]).map(({ ok }) => ok)).toEqual([true, true]);
});

test('slow work is reported while it lasts', () => {
  const reports = [];
  const [slow] = withThreads((threads) =>
    threads.mapWithProgress(programTask, [node('setTimeout(() => {}, 3500)')], (unfinished) =>
      reports.push(unfinished),
    ),
  );
  expect([slow().ok, reports[0]]).toEqual([true, [0]]);
});

test('a program keeps its identity when it is installed again', () => {
  const folder = tempFolder({ one: 'build 1', two: 'build 2' });
  copyFileSync(join(folder, 'one'), join(folder, 'again'));
  utimesSync(join(folder, 'again'), 1, 1);
  const [one, again, two] = ['one', 'again', 'two'].map((name) => identityOfProgram(join(folder, name)));
  expect([one === again, one === two]).toEqual([true, false]);
});
