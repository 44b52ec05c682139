import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensurePrivateFolder } from './files';
import { sha256 } from './hash';
import type { Workspace } from './workspace';

/** A hash of our own code, set by the build. */
declare const BUILD_ID: string;

const DIGEST_LENGTH = 64;
const MAX_AGE_MS = 30 * 24 * 3600 * 1000;

/**
 * Results by the hash of everything that they depend on, our own code included. An entry that is
 * missing or damaged is a miss, and one that cannot be written is not an error.
 */
export class Cache {
  private readonly folder: string;
  private swept = false;

  constructor(
    private readonly workspace: Workspace,
    area: string,
  ) {
    this.folder = join(workspace.privateDir, 'cache', area);
  }

  get(key: string): Buffer | undefined {
    try {
      const entry = readFileSync(this.fileOf(key));
      const content = entry.subarray(DIGEST_LENGTH);
      return entry.toString('latin1', 0, DIGEST_LENGTH) === sha256(content) ? content : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, content: string | Uint8Array): void {
    if (this.workspace.readOnly) return;
    const file = this.fileOf(key);
    const draft = `${file}.${process.pid}`;
    try {
      ensurePrivateFolder(this.workspace.privateDir);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(draft, Buffer.concat([Buffer.from(sha256(content)), Buffer.from(content)]), { mode: 0o600 });
      renameSync(draft, file);
      this.sweep();
    } catch {
      // A full or read-only disk costs time on the next run, nothing more.
    }
  }

  text(key: string, make: () => string): string {
    const cached = this.get(key)?.toString();
    if (cached !== undefined) return cached;
    const made = make();
    this.set(key, made);
    return made;
  }

  private fileOf(key: string): string {
    return join(this.folder, sha256(BUILD_ID + key));
  }

  private sweep(): void {
    if (this.swept) return;
    this.swept = true;
    for (const file of readdirSync(this.folder).map((name) => join(this.folder, name))) {
      if (Date.now() - statSync(file).mtimeMs > MAX_AGE_MS) rmSync(file);
    }
  }
}
