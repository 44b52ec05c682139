// Watches the project's folder, and whatever any run has read, wherever it lies.

import { lstatSync, readdirSync, readlinkSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { observeReads, type Use } from '../loader/reads';

/** Files of the project that a glob, an import or another program may come to read. */
const MAY_BE_INPUT = /\.([cm]?[jt]s|json|ya?ml|lock|age)$/;
/** Folders that only programs write to, we among them. */
const MACHINE_FOLDER = /[\\/](node_modules|\.git|\.argosmith|\.[^\\/]*\.argosmith-staging)([\\/]|$)/;

export class Inputs {
  /** What a run writes here starts no other. */
  readonly outputs = new Set<string>();
  private readonly used: Record<Use, Set<string>> = { read: new Set(), listed: new Set(), scratch: new Set() };
  private readonly watchers = new Map<string, FSWatcher>();
  private isWalking = false;

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {
    observeReads((path, use) => this.onUse(path, use));
  }

  /** Call it after each run, for the folders that are new. */
  watchProject(): void {
    this.isWalking = true;
    this.watchTree(this.root);
    this.isWalking = false;
  }

  private watchTree(folder: string): void {
    this.watchFolder(folder);
    for (const entry of unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !entry.name.startsWith('.') && !this.isIgnored(path)) this.watchTree(path);
    }
  }

  private onUse(path: string, use: Use): void {
    if (this.isWalking || this.isIgnored(path)) return;
    const isNew = !this.used[use].has(path);
    this.used[use].add(path);
    // At once, since the file may change again before the run is over.
    if (use !== 'scratch') this.watchFolder(use === 'listed' ? path : dirname(path));
    if (isNew && unlessGone(() => lstatSync(path))?.isSymbolicLink())
      this.onUse(resolve(dirname(path), readlinkSync(path)), use);
  }

  private watchFolder(folder: string): void {
    if (this.watchers.has(folder)) return;
    const watcher = unlessGone(() => watch(folder, (_event, name) => this.onEvent(join(folder, name ?? ''))));
    watcher?.on('error', () => this.watchers.delete(folder));
    if (watcher) this.watchers.set(folder, watcher);
  }

  private onEvent(path: string): void {
    if (this.isIgnored(path)) return;
    const wasWatched = this.watchers.has(path);
    // A folder that was replaced needs a new watcher, which the next run makes.
    this.watchers.get(path)?.close();
    this.watchers.delete(path);
    const mayBeRead =
      this.used.listed.has(dirname(path)) ||
      (isInside(path, this.root) && (MAY_BE_INPUT.test(path) || unlessGone(() => statSync(path))?.isDirectory()));
    if (wasWatched || this.used.read.has(path) || (mayBeRead && !basename(path).startsWith('.'))) this.onChange();
  }

  private isIgnored(path: string): boolean {
    const own = isInside(path, this.root) ? path.slice(this.root.length) : path;
    return MACHINE_FOLDER.test(own) || [...this.outputs, ...this.used.scratch].some((folder) => isInside(path, folder));
  }
}

function isInside(path: string, folder: string): boolean {
  return (path + sep).startsWith(folder + sep);
}

function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
