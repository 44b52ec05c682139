// A cache for results that may hold Secrets. An entry opens only for someone who has all of its input.

import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { Cache } from './cache';
import { fromJsonText, toJsonText } from './json';
import type { Workspace } from './workspace';

const CIPHER = 'aes-256-ctr';
const IV_LENGTH = 16;

/** A key is the SHA-256 of the input, in hex. Values are JSON. */
export class EncryptedCache<T> {
  private readonly cache: Cache;

  constructor(
    private readonly workspace: Workspace,
    area: string,
  ) {
    this.cache = new Cache(workspace, area);
  }

  get(key: string): T | undefined {
    const entry = this.cache.get(key);
    if (!entry) return undefined;
    const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), entry.subarray(0, IV_LENGTH));
    return fromJsonText(decipher.update(entry.subarray(IV_LENGTH)).toString());
  }

  set(key: string, value: T): void {
    if (this.workspace.readOnly) return;
    const iv = randomBytes(IV_LENGTH);
    const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), iv);
    this.cache.set(key, Buffer.concat([iv, cipher.update(toJsonText(value))]));
  }
}
