// Finds and runs other programs.

import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { errorCode } from './files';
import { sha256 } from './hash';
import { withThreads, type Task } from './threads';

export interface ProgramCall {
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  /** @default this process's */
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
}

export interface ProgramRun {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
  /** Why it did not run to its end: ENOBUFS past the limit of output, ETIMEDOUT, another error code, or a signal. */
  readonly stoppedBy?: string;
}

export const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
export const TIMEOUT_MINUTES = 10;
/** Go writes a hash of the whole build near the start of a program. */
const HEAD_BYTES = 64 * 1024;

/** The first program of this name on PATH. */
export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, process.platform === 'win32' ? `${name}.exe` : name)).find(isFile);
}

/** Tells a Go program from another build without running it, and is the same wherever that build is installed. */
export function identityOfProgram(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, head);
    closeSync(descriptor);
  } catch {
    // A program may be run without being readable. Its size still tells it from most others.
  }
  return `${statSync(file).size} ${sha256(head)}`;
}

export function runProgram({ file, args, cwd, env = process.env, input = '' }: ProgramCall): ProgramRun {
  const { error, status, signal, stdout, stderr } = spawnSync(file, args, {
    cwd,
    // Go's collector would take a quarter of the time of so short a process.
    env: { GOGC: '800', ...env },
    input: Buffer.from(input),
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIMEOUT_MINUTES * 60_000,
  });
  // A program may fail before it reads its input.
  const stoppedBy = (errorCode(error) === 'EPIPE' ? undefined : errorCode(error)) ?? signal ?? undefined;
  return { ok: status === 0 && !stoppedBy, stdout: stdout ?? Buffer.alloc(0), stderr: String(stderr ?? ''), stoppedBy };
}

export const programTask: Task<ProgramCall, ProgramRun> = { name: 'program', start: () => runProgram };

/** Side by side, on every core. */
export function runPrograms(calls: readonly ProgramCall[]): ProgramRun[] {
  return withThreads((threads) => threads.map(programTask, calls).map((result) => result()));
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
