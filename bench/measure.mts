// Runs and times whole processes.

import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export type Files = Readonly<Record<string, string>>;

/** A command to time. */
export interface Subject {
  readonly command: readonly string[];
  readonly cwd: string;
  /** Not timed. Round 0 is not counted, and fills the caches. */
  readonly before?: (round: number) => void;
  /** @default 0 */
  readonly exitCode?: number;
  /** A run that takes longer is stopped and made again. For a program that may hang. */
  readonly limitSeconds?: number;
}

export interface Timing {
  readonly ms: number;
  /** User and system time of all processes. */
  readonly cpuMs: number;
  /** The peak of the largest process. */
  readonly megabytes: number;
}

const TIMED_OUT = 124;
const ATTEMPTS = 3;

export function write(folder: string, files: Files): string {
  mkdirSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function remove(...path: readonly string[]): void {
  rmSync(join(...path), { recursive: true, force: true });
}

export function execute([program, ...args]: readonly string[], cwd: string): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed in ${cwd}\n${error ?? stdout + stderr}`);
  return stdout.trim();
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Runs the subjects in turns, so that a busy moment hits them alike. */
export function sideBySide<Name extends string>(subjects: Record<Name, Subject>, runs: number): Record<Name, Timing> {
  const entries = Object.entries<Subject>(subjects);
  const rounds = Array.from({ length: runs + 1 }, (_, round) => entries.map(([, subject]) => time(subject, round)));
  const timings = entries.map(([name], index) => {
    const samples = rounds.slice(1).map((round) => round[index]);
    const [ms, cpuMs] = [median(samples.map(({ ms }) => ms)), median(samples.map(({ cpuMs }) => cpuMs))];
    return [name, { ms, cpuMs, megabytes: Math.max(...samples.map(({ megabytes }) => megabytes)) }];
  });
  return Object.fromEntries(timings) as Record<Name, Timing>;
}

/** Its output goes to the file `output` beside its folder. */
export function time(subject: Subject, round: number, attempt = 1): Timing {
  const { command, cwd, before, exitCode = 0, limitSeconds } = subject;
  before?.(round);
  const [report, outputFile] = [join(cwd, '..', 'usage'), join(cwd, '..', 'output')];
  const limit = limitSeconds ? ['timeout', String(limitSeconds)] : [];
  const output = openSync(outputFile, 'w');
  const start = performance.now();
  const { status, error, stderr } = spawnSync(
    'time',
    ['--quiet', '--format=%M %U %S', `--output=${report}`, ...limit, ...command],
    { cwd, encoding: 'utf8', stdio: ['ignore', output, 'pipe'], maxBuffer: Infinity },
  );
  const ms = performance.now() - start;
  closeSync(output);
  if (limitSeconds && status === TIMED_OUT && attempt < ATTEMPTS) {
    console.error(`${command[0]} did not end in ${limitSeconds} s, and is run again`);
    return time(subject, round, attempt + 1);
  }
  if (status !== exitCode) throw new Error(`${command.join(' ')} gave ${status} in ${cwd}\n${error ?? stderr}`);
  const [kilobytes, user, system] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { ms, cpuMs: 1000 * (user + system), megabytes: kilobytes / 1024 };
}
