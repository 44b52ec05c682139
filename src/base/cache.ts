import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { threadId } from 'node:worker_threads';
import { ensurePrivateFolder } from './files';
import { sha256 } from './hash';
import type { Workspace } from './workspace';

/** A hash of our own code, set by the build. */
declare const BUILD_ID: string;

const DIGEST_LENGTH = 64;
const DAY_MS = 24 * 3600 * 1000;
const MAX_AGE_MS = 30 * DAY_MS;

/**
 * Results by the hash of everything that they depend on, our own code included. An entry that is
 * missing or damaged is a miss, and one that cannot be written is not an error.
 */
export class Cache {
  private readonly folder: string;
  private isReady = false;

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
    const draft = `${file}.${process.pid}.${threadId}`;
    try {
      if (!this.isReady) this.prepare();
      const bytes = typeof content === 'string' ? Buffer.from(content) : content;
      writeFileSync(draft, sha256(bytes), { mode: 0o600 });
      appendFileSync(draft, bytes);
      renameSync(draft, file);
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

  /** For anything that can be cloned: maps, sets, bigints and bytes too. */
  getValue<T>(key: string): T | undefined {
    const content = this.get(key);
    return content && (deserialize(content) as T);
  }

  setValue(key: string, value: unknown): void {
    if (!this.workspace.readOnly) this.set(key, serialize(value));
  }

  value<T>(key: string, make: () => T): T {
    const cached = this.getValue<T>(key);
    if (cached !== undefined) return cached;
    const made = make();
    this.setValue(key, made);
    return made;
  }

  private fileOf(key: string): string {
    return join(this.folder, sha256(BUILD_ID + key));
  }

  /** Makes the folder, and once a day removes what is old. */
  private prepare(): void {
    ensurePrivateFolder(this.workspace.privateDir);
    mkdirSync(this.folder, { recursive: true });
    this.isReady = true;
    const ageOf = (file: string): number => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const swept = join(this.folder, 'swept');
    if (ageOf(swept) < DAY_MS) return;
    writeFileSync(swept, '');
    for (const file of readdirSync(this.folder).map((name) => join(this.folder, name))) {
      if (ageOf(file) > MAX_AGE_MS) rmSync(file, { force: true });
    }
  }
}

/** For an entry that holds many results. To make a few of them again costs less than to write all of them. */
export function isWorthRenewing(
  kept: ReadonlyMap<string, unknown> | undefined,
  now: ReadonlyMap<string, unknown>,
): boolean {
  return [...now.keys()].filter((key) => !kept?.has(key)).length > now.size / 20;
}
