import { readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { RunError } from './errors/finding';
import { ensurePrivateFolder, errorCode, writeFailure } from './files';
import type { Workspace } from './workspace';

const PATIENCE_MS = 120_000;
const POLL_MS = 20;
/** The least age at which the library takes a lock for abandoned. */
const SHORTEST_STALE_MS = 2000;

/** Runs `work` while no other argosmith process changes this project's secrets or output. */
export function withProjectLock<T>(workspace: Workspace, work: () => T): T {
  const lock = join(workspace.privateDir, 'run.lock');
  let release: () => void;
  try {
    ensurePrivateFolder(workspace.privateDir);
    release = acquire(lock);
  } catch (error) {
    throw error instanceof RunError ? error : writeFailure(lock, error);
  }
  try {
    return work();
  } finally {
    release();
  }
}

/** Our work is synchronous, so a holder cannot keep its lock fresh. It leaves its process id instead. */
function acquire(lock: string): () => void {
  const { lockSync } = require('proper-lockfile') as typeof import('proper-lockfile');
  const holderFile = `${lock}-holder`;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    try {
      const release = lockSync(lock, { lockfilePath: lock, realpath: false, stale: staleAfter(holderFile) });
      writeFileSync(holderFile, `${process.pid} ${hostname()}`);
      return release;
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    }
  }
  const message = 'another argosmith command is still at work here';
  throw new RunError({ place: { file: lock }, message, fix: 'wait for it, or delete this folder if there is none' });
}

function staleAfter(holderFile: string): number {
  try {
    const [pid, host] = readFileSync(holderFile, 'utf8').split(' ');
    if (host !== hostname()) return pid ? PATIENCE_MS / 2 : SHORTEST_STALE_MS;
    process.kill(Number(pid), 0);
    // A killed process that no parent has collected yet still has its id.
    const isZombie = process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return isZombie || Number(pid) === process.pid ? SHORTEST_STALE_MS : 10 * PATIENCE_MS;
  } catch (error) {
    return errorCode(error) === 'EPERM' ? 10 * PATIENCE_MS : SHORTEST_STALE_MS;
  }
}
