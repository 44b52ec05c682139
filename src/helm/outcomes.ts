// The outcome of each job, from the cache or from helm.
import type { KubeObject } from '../kube/object';
import { Cache } from '../system/cache';
import { fromJsonText, toJsonText } from '../system/json';
import { runTask } from '../system/tasks';
import type { Workspace } from '../system/workspace';
import { cutSpecOf, specKey, withSpec } from './chart/crd-specs';
import type { Job, Outcome } from './job';
import { findHelm } from './program';
import { throwRefusals } from './refusals';
import type { ReleaseRequest } from './request';
import type { ChartSources } from './source/sources';

export interface Order {
  readonly release: ReleaseRequest;
  readonly job: Job;
}

export class Outcomes {
  private readonly cache: Cache;
  private readonly helm = findHelm()?.identity;
  private readonly specs = new Map<string, unknown>();
  /** Every cluster gets the same object for the same CRD, so that later steps can do their work on it once. */
  private readonly crds = new Map<string, KubeObject>();
  private readonly failures = new Map<string, string>();

  constructor(private readonly workspace: Workspace, private readonly sources: ChartSources) {
    this.cache = new Cache(workspace, 'helm');
  }

  /** The objects have their specs again, and may be shared. */
  of(orders: readonly Order[]): Outcome[] {
    const keys = orders.map(({ job }) => `render ${toJsonText(job)}`);
    const distinct = new Map(keys.map((key, index) => [key, orders[index]]));
    const outcomes = new Map([...distinct.keys()].map((key) => [key, this.cached(key)]));
    const missing = [...distinct].filter(([key]) => !outcomes.get(key));
    if (missing.length > 0) {
      const releases = missing.map(([, { release }]) => release);
      const charts = this.sources.locationsOf(releases);
      const reply = runTask('helm', { workspace: this.workspace, renders: missing.map(([, { job }], index) => ({ job, chart: charts[index] })) });
      throwRefusals(reply.outcomes, releases);
      for (const [hash, json] of reply.specs) if (!this.specs.has(hash)) this.specs.set(hash, fromJsonText(json));
      for (const [index, [key]] of missing.entries()) {
        const outcome = fromJsonText<Outcome>(reply.outcomes[index] as string);
        const entry = `${this.helm}\n${reply.outcomes[index]}`;
        outcomes.set(key, outcome);
        if (outcome.failed) this.failures.set(key, entry);
        else this.cache.set(key, entry);
      }
    }
    return keys.map((key) => outcomes.get(key) as Outcome).map((outcome) => ({ ...outcome, objects: outcome.objects.map((object) => this.completed(object)) }));
  }

  /** A failure may be passing, so it is remembered only once a render with more API versions has taken its place. */
  rememberFailures(): void {
    for (const [key, entry] of this.failures) this.cache.set(key, entry);
  }

  /** An entry counts for the helm that made it, and where there is no helm at all. */
  private cached(key: string): Outcome | undefined {
    const entry = this.cache.get(key)?.toString();
    if (entry === undefined || (this.helm !== undefined && !entry.startsWith(`${this.helm}\n`))) return undefined;
    const outcome = fromJsonText<Outcome>(entry.slice(entry.indexOf('\n') + 1));
    return outcome.objects.flatMap((object) => cutSpecOf(object) ?? []).every((hash) => this.loadSpec(hash)) ? outcome : undefined;
  }

  private loadSpec(hash: string): boolean {
    const json = this.specs.has(hash) ? undefined : this.cache.get(specKey(hash));
    if (json) this.specs.set(hash, fromJsonText(json.toString()));
    return this.specs.has(hash);
  }

  private completed(object: KubeObject): KubeObject {
    if (cutSpecOf(object) === undefined) return object;
    const key = toJsonText(object);
    const crd = this.crds.get(key) ?? withSpec(object, (hash) => this.specs.get(hash));
    this.crds.set(key, crd);
    return crd;
  }
}
