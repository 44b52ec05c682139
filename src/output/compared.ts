// Most of the output's bytes are CRDs that stay as they are. As git does, we read a file again only once its times have
// changed.

import { readFileSync, statSync } from 'node:fs';
import { Cache } from '../base/cache';
import type { Workspace } from '../base/workspace';
import { CrdText, isSameText, type Content } from '../model/content';

const ENTRY = 'compared';
/** On some disks, a file can change again within this time and keep its times. */
const SETTLE_MS = 2000;

/** Compares files with what they should hold. */
export class Compared {
  private readonly cache: Cache;
  /** By file, its state and content when the two were last found to agree. */
  private readonly stamps: Map<string, string>;
  private isChanged = false;

  constructor(workspace: Workspace) {
    this.cache = new Cache(workspace, 'output');
    this.stamps = this.cache.getValue(ENTRY) ?? new Map();
  }

  holds(file: string, content: Content): boolean {
    if (!(content instanceof CrdText))
      return isSameText(readFileSync(file, typeof content === 'string' ? 'utf8' : null), content);
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    const stamp = [ino, size, mtimeMs, ctimeMs, content.identity].join();
    if (this.stamps.get(file) === stamp) return true;
    const isSettled = ctimeMs < Date.now() - SETTLE_MS;
    if (!isSameText(readFileSync(file), content)) return false;
    if (isSettled) {
      this.stamps.set(file, stamp);
      this.isChanged = true;
    }
    return true;
  }

  save(): void {
    if (this.isChanged) this.cache.setValue(ENTRY, this.stamps);
  }
}
