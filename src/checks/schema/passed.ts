// Most objects are as in the last run, or as in another cluster. One that passed by itself is not checked again.

import { Cache } from '../../base/cache';
import { isRecord } from '../../base/data';
import type { Workspace } from '../../base/workspace';
import { isSecret, type Resource } from '../../model/object';
import { digestOfObject, digestOfSpec } from '../../model/parts';
import type { KindInfo } from './tables';

const ENTRY = 'passed';
/** How many are kept beyond those of the latest run, for other clusters and branches. */
const SPARE = 5000;
const KEPT_DIGITS = 32;

export class Passed {
  private readonly cache?: Cache;
  private readonly earlier: ReadonlySet<string>;
  private readonly current = new Set<string>();

  /** Without a workspace, nothing outlives the run. */
  constructor(workspace?: Workspace) {
    this.cache = workspace && new Cache(workspace, 'checks');
    this.earlier = new Set(this.cache?.get(ENTRY)?.toString().split('\n'));
  }

  /** Runs `check`, which says whether it found nothing, unless it said so before of all the same input. */
  unlessKnown(resource: Resource, info: KindInfo, minor: number, check: () => boolean): void {
    // A digest would let a guess at a secret be tested.
    if (isSecret(resource.object) || resource.isPrivate) return void check();
    const key = keyOf(resource, info, minor);
    if (this.current.has(key) || this.earlier.has(key) || check()) this.current.add(key);
  }

  save(): void {
    if ([...this.current].every((key) => this.earlier.has(key))) return;
    const keys = [...new Set([...this.current, ...this.earlier])].slice(0, this.current.size + SPARE);
    this.cache?.set(ENTRY, keys.join('\n'));
  }
}

function keyOf({ object }: Resource, { crd }: KindInfo, minor: number): string {
  const digests = [digestOfObject(object), ...(isRecord(crd?.spec) ? [digestOfSpec(crd.spec)] : [])];
  return [minor, ...digests.map((digest) => digest.slice(0, KEPT_DIGITS))].join();
}
