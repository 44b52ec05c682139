// Finds and runs the helm program.
import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { availableParallelism, devNull } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { RunError } from '../errors/finding';

export interface HelmRun {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

interface RunOptions {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly timeoutMs?: number;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIMEOUT_MS = 10 * 60_000;

/** The first helm on PATH, and what tells it from another without running it. */
export function findHelm(): { file: string; identity: string } | undefined {
  for (const folder of (process.env.PATH ?? '').split(delimiter).filter(Boolean)) {
    const file = resolve(folder, process.platform === 'win32' ? 'helm.exe' : 'helm');
    try {
      const stats = statSync(file);
      if (stats.isFile()) return { file, identity: `${stats.size} ${stats.mtimeMs}` };
    } catch {
      // Not in this folder.
    }
  }
  return undefined;
}

let free = availableParallelism();
const waiting: (() => void)[] = [];

/** At most one runs on each core. It is given no way to reach a cluster. */
export async function runHelm(args: readonly string[], options: RunOptions = {}): Promise<HelmRun> {
  const helm = findHelm();
  if (!helm) throw new RunError({ message: 'this chart needs helm, which is not on PATH', fix: 'install Helm 3 or 4: https://helm.sh/docs/intro/install/' });
  if (free > 0) free--;
  else await new Promise<void>((start) => waiting.push(start));
  try {
    return await run(helm.file, args, options);
  } finally {
    if (waiting.length > 0) waiting.shift()?.();
    else free++;
  }
}

function run(file: string, args: readonly string[], { input, env, timeoutMs = TIMEOUT_MS }: RunOptions): Promise<HelmRun> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(HELM_(KUBE|DEBUG|NAMESPACE|DRIVER)|KUBERNETES_)/.test(name));
  // Go's collector would take a fifth of the time of so short a process.
  const child = spawn(file, args, { env: { GOGC: '400', ...Object.fromEntries(inherited), KUBECONFIG: devNull, TZ: 'UTC', NO_COLOR: '1', ...env }, timeout: timeoutMs });
  return new Promise((done, fail) => {
    const [stdout, stderr]: Buffer[][] = [[], []];
    let size = 0;
    child.stdout.on('data', (chunk: Buffer) => ((size += chunk.length) > MAX_OUTPUT_BYTES ? child.kill() : stdout.push(chunk)));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) => fail(new RunError({ message: `${file} cannot be run (${error.message})`, fix: 'check its permissions, or install Helm 3 or 4 again' })));
    child.on('close', (status, signal) => {
      if (size > MAX_OUTPUT_BYTES) fail(new RunError({ message: `the chart renders more than the limit of ${MAX_OUTPUT_BYTES >> 20} MiB`, fix: 'split it into several releases' }));
      else if (signal) fail(new RunError({ message: child.killed ? `helm did not finish in ${timeoutMs / 1000} s` : `helm was stopped by ${signal}`, fix: 'run again' }));
      else done({ ok: status === 0, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
  });
}

/** What helm said went wrong, without its warnings and advice. */
export function causeOf({ stderr }: HelmRun): string {
  const cause = stderr.slice(Math.max(0, stderr.search(/^Error: /m))).replace(/^Error: |Use --debug flag.*/g, '');
  return cause.replace(/\s+/g, ' ').trim();
}
