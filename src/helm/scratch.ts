import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root: string | undefined;

/** A new private folder, which goes when the process ends. It is for charts; values never touch the disk. */
export function scratchFolder(): string {
  if (root === undefined) {
    const made = (root = mkdtempSync(join(tmpdir(), 'argosmith-')));
    process.on('exit', () => rmSync(made, { recursive: true, force: true }));
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(2));
  }
  return mkdtempSync(join(root, 'helm-'));
}
