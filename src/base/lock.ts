import { linkSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { RunError } from './errors/finding';
import { ensurePrivateFolder, errorCode, writeFailure } from './files';
import type { Workspace } from './workspace';

const PATIENCE_MS = 120_000;
const POLL_MS = 20;
const TAKEOVER_MS = 2000;

/** Runs `work` while no other argosmith process changes this project's secrets or output. The lock of a dead process is taken over. */
export function withProjectLock<T>(workspace: Workspace, work: () => T): T {
  const lock = join(workspace.privateDir, 'lock');
  const deadline = Date.now() + PATIENCE_MS;
  try {
    ensurePrivateFolder(workspace.privateDir);
    while (!claim(lock)) {
      if (isAbandoned(lock)) takeOver(lock);
      if (Date.now() > deadline)
        throw new RunError({
          place: { file: lock },
          message: 'another argosmith command is still at work here',
          fix: 'wait for it, or delete this file if there is none',
        });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    }
  } catch (error) {
    throw error instanceof RunError ? error : writeFailure(lock, error);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** A link is made with its content in one step, and fails if the name is taken. */
function claim(lock: string): boolean {
  const draft = `${lock}.${process.pid}`;
  try {
    writeFileSync(draft, `${process.pid} ${hostname()}`);
    linkSync(draft, lock);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function isAbandoned(lock: string): boolean {
  try {
    const [pid, host] = readFileSync(lock, 'utf8').split(' ');
    if (!(Number(pid) > 0) || (Number(pid) === process.pid && host === hostname())) return true;
    if (host !== hostname()) return ageOf(lock) > PATIENCE_MS / 2;
    process.kill(Number(pid), 0);
    // A killed process that no parent has collected yet still has its id.
    return process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** One process at a time removes a dead lock; otherwise a slow one could remove the next holder's. */
function takeOver(lock: string): void {
  const guard = `${lock}-takeover`;
  if (claim(guard)) {
    if (isAbandoned(lock)) rmSync(lock, { force: true });
    rmSync(guard, { force: true });
  } else if (ageOf(guard) > TAKEOVER_MS) {
    rmSync(guard, { force: true });
  }
}

function ageOf(file: string): number {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}
