// A clone keeps a copy of each value that it writes. One that was applied and never committed is then not lost with
// `git clean`, `git reset` or a dropped stash.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../base/hash';
import { readAll, readText, type Keep } from './folder';
import { formatHistory, joined, parseHistory, pathOf, type History } from './history';

export class Copies {
  private readonly folders: readonly string[];
  private readonly heldFile: string;
  /** The nonces of the values from outside that this clone has had. */
  private held?: Set<string>;
  private isHeldChanged = false;

  constructor(keeps: readonly Keep[]) {
    this.folders = keeps.map(({ folder, project }) => join(folder, 'values', shortHash(project)));
    this.heldFile = join(keeps[0].folder, 'held');
  }

  get exist(): boolean {
    return this.folders.some((folder) => existsSync(folder));
  }

  /** In the order in which they were written. */
  of(name: string): History {
    const files = this.filesOf(name).reverse();
    return joined(...files.map((file) => (existsSync(file) ? parseHistory(readText(file) ?? '', file)[1] : [])));
  }

  names(): string[] {
    const files = this.folders.flatMap((folder) => [...readAll(folder, '.jsonl')]);
    return [...new Set(files.map(([file, text]) => parseHistory(text, file)[0]))];
  }

  /** The changes that make this the whole of a secret's copy. */
  replace(name: string, history: History): [file: string, text: string | undefined][] {
    const [first, ...others] = this.filesOf(name);
    const removed = others.filter((file) => existsSync(file)).map((file): [string, undefined] => [file, undefined]);
    return [[first, history.length > 0 ? formatHistory(name, history) : undefined], ...removed];
  }

  hasHeld(nonce: string): boolean {
    this.held ??= new Set(readText(this.heldFile)?.split('\n'));
    return this.held.has(nonce);
  }

  hold(nonce: string): void {
    this.isHeldChanged ||= !this.hasHeld(nonce);
    this.held?.add(nonce);
  }

  get heldChanges(): [file: string, text: string][] {
    return this.isHeldChanged ? [[this.heldFile, [...(this.held ?? [])].join('\n')]] : [];
  }

  private filesOf(name: string): string[] {
    return this.folders.map((folder) => join(folder, pathOf(name)));
  }
}
