import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const RUNS = Number(process.env.ARGOSMITH_BENCH_RUNS ?? 15);

export function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function execute([program, ...args], cwd, allowed = [0]) {
  const result = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (!allowed.includes(result.status))
    throw new Error(`${program} ${args.join(' ')} failed in ${cwd}\n${result.error ?? result.stderr}`);
  return result.stdout;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Times a whole process, and takes the peak memory of the largest process under it from GNU time. */
function once({ command, cwd, before, allowed }, round) {
  before?.(round);
  const report = join(cwd, '..', 'peak-memory');
  const start = performance.now();
  execute(['time', '--quiet', '--format=%M', `--output=${report}`, ...command], cwd, allowed);
  return { ms: performance.now() - start, megabytes: Number(readFileSync(report, 'utf8')) / 1024 };
}

/** Runs the subjects in turns, after a round that is not counted, so that a busy moment hits them alike. */
export function sideBySide(subjects, runs = RUNS) {
  const rounds = Array.from({ length: runs + 1 }, (_, round) =>
    Object.values(subjects).map((subject) => once(subject, round)),
  ).slice(1);
  const results = Object.keys(subjects).map((name, index) => {
    const samples = rounds.map((round) => round[index]);
    return [
      name,
      record(name, median(samples.map(({ ms }) => ms)), Math.max(...samples.map(({ megabytes }) => megabytes))),
    ];
  });
  return Object.fromEntries(results);
}

export function record(name, ms, megabytes) {
  console.log(
    `  ${name.padEnd(44)} ${ms.toFixed(0).padStart(6)} ms${megabytes ? ` ${megabytes.toFixed(0).padStart(5)} MB` : ''}`,
  );
  return { ms, megabytes };
}

export function atLeast(title, ratio, target) {
  console.log(`  => ${title}: ${ratio.toFixed(2)}, target at least ${target}: ${ratio >= target ? 'met' : 'MISSED'}`);
}

export function atMost(title, ratio, target) {
  console.log(`  => ${title}: ${ratio.toFixed(2)}, target at most ${target}: ${ratio <= target ? 'met' : 'MISSED'}`);
}
