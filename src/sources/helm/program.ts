// Finds and runs the helm program.

import { execFile, spawnSync, type ExecFileOptionsWithBufferEncoding } from 'node:child_process';
import { statSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { errorCode } from '../../base/files';

export interface HelmCall {
  readonly args: readonly string[];
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** What it does, to be shown for as long as it takes. */
  readonly progress?: string;
}

export interface HelmRun {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIMEOUT_MINUTES = 10;

/** The first helm on PATH, and what tells it from another without running it. */
export function findHelm(): { file: string; identity: string } | undefined {
  for (const folder of (process.env.PATH ?? '').split(delimiter).filter(Boolean)) {
    const file = resolve(folder, process.platform === 'win32' ? 'helm.exe' : 'helm');
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats?.isFile()) return { file, identity: `${stats.size} ${stats.mtimeMs}` };
    } catch {
      // This folder cannot be read.
    }
  }
  return undefined;
}

export function runHelmNow(call: HelmCall): HelmRun {
  const { error, status, signal, stdout, stderr } = spawnSync(helmFile(), call.args, {
    ...optionsOf(call),
    input: Buffer.from(call.input ?? ''),
  });
  // helm may fail before it reads its input.
  return runOf(errorCode(error) === 'EPIPE' ? status : (errorCode(error) ?? signal ?? status), stdout, stderr);
}

export async function runHelm(call: HelmCall): Promise<HelmRun> {
  const ended = await new Promise<Parameters<typeof runOf>>((done) => {
    const child = execFile(helmFile(), call.args, optionsOf(call), (error, stdout, stderr) =>
      done([error ? (error.code ?? (error.killed ? 'ETIMEDOUT' : error.signal)) : 0, stdout, stderr]),
    );
    child.stdin?.on('error', () => undefined).end(call.input);
  });
  return runOf(...ended);
}

/** What helm said went wrong, without its warnings and advice. */
export function causeOf({ stderr }: HelmRun): string {
  const cause = stderr.slice(Math.max(0, stderr.search(/^Error: /m))).replace(/^Error: |Use --debug flag.*/g, '');
  return cause.replace(/\s+/g, ' ').trim();
}

function helmFile(): string {
  const helm = findHelm();
  if (!helm)
    throw new RunError({
      message: 'this chart needs helm, which is not on PATH',
      fix: 'install Helm 3 or 4: https://helm.sh/docs/intro/install/',
    });
  return helm.file;
}

/** helm is given no way to reach a cluster. */
function optionsOf({ env }: HelmCall): ExecFileOptionsWithBufferEncoding {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HELM_(KUBE|DEBUG|NAMESPACE|DRIVER)|KUBERNETES_)/.test(name),
  );
  // Go's collector would take a quarter of the time of so short a process.
  const collector = { GOGC: '800' };
  return {
    env: { ...collector, ...Object.fromEntries(inherited), KUBECONFIG: devNull, TZ: 'UTC', NO_COLOR: '1', ...env },
    encoding: 'buffer',
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIMEOUT_MINUTES * 60_000,
  };
}

/** `ending` is an exit status, or else a signal or error code. */
function runOf(ending: number | string | null | undefined, stdout: Buffer, stderr: Buffer): HelmRun {
  if (typeof ending === 'number') return { ok: ending === 0, stdout, stderr: stderr.toString() };
  if (/ENOBUFS|MAXBUFFER/.test(String(ending)))
    throw new RunError({
      message: `the chart renders more than the limit of ${MAX_OUTPUT_BYTES >> 20} MiB`,
      fix: 'split it into several releases',
    });
  if (ending === 'ETIMEDOUT')
    throw new RunError({
      message: `helm did not finish in ${TIMEOUT_MINUTES} minutes`,
      fix: 'check the network, and the loops in the chart',
    });
  throw new RunError({
    message: `${helmFile()} could not run to its end (${ending})`,
    fix: 'run again, and if it stays so, install Helm 3 or 4 anew',
  });
}
