// The cache of builds. A build may hold Secrets, so its entry opens only for someone who has all of its input.

import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { Cache } from '../../base/cache';
import { fromJsonText, toJsonText } from '../../base/json';
import type { Workspace } from '../../base/workspace';

const CIPHER = 'aes-256-ctr';
const IV_LENGTH = 16;

/** By path: bytes, or YAML documents. */
export type Input = ReadonlyMap<string, Buffer | readonly unknown[]>;

export interface Build {
  /** The identity of the kustomize that made it. */
  readonly program: string;
  readonly documents: readonly unknown[];
}

export function keyOf(input: Input): Buffer {
  const hash = createHash('sha256');
  for (const [path, content] of input) {
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(toJsonText(content));
    hash.update(`${path}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest();
}

export class Builds {
  private readonly cache: Cache;

  constructor(workspace: Workspace) {
    this.cache = new Cache(workspace, 'kustomize');
  }

  get(key: Buffer): Build | undefined {
    const entry = this.cache.get(key.toString('hex'));
    if (!entry) return undefined;
    const decipher = createDecipheriv(CIPHER, key, entry.subarray(0, IV_LENGTH));
    return fromJsonText(decipher.update(entry.subarray(IV_LENGTH)).toString());
  }

  set(key: Buffer, build: Build): void {
    const iv = randomBytes(IV_LENGTH);
    this.cache.set(key.toString('hex'), Buffer.concat([iv, createCipheriv(CIPHER, key, iv).update(toJsonText(build))]));
  }
}
