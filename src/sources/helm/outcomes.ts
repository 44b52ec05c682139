// The outcome of each job, from the cache or from helm.

import { Cache } from '../../base/cache';
import { fromJsonText, toJsonText } from '../../base/json';
import type { Workspace } from '../../base/workspace';
import type { ReleaseRequest } from '../../model/release';
import { Specs, cutSpecOf } from './chart/crd-specs';
import type { Job, Outcome } from './job';
import { findHelm } from './program';
import type { ChartSources } from './source/sources';

export interface Order {
  readonly release: ReleaseRequest;
  readonly job: Job;
}

export class Outcomes {
  private readonly cache: Cache;
  private readonly specs: Specs;
  private readonly helm = findHelm()?.identity;
  private readonly failures = new Map<string, string>();

  constructor(
    workspace: Workspace,
    private readonly sources: ChartSources,
  ) {
    this.cache = new Cache(workspace, 'helm');
    this.specs = new Specs(this.cache);
  }

  /** The objects have their specs again, and may be shared. */
  of(orders: readonly Order[]): Outcome[] {
    const keys = orders.map(({ job }) => `render ${toJsonText(job)}`);
    const outcomes = new Map<string, Outcome>();
    const missing = new Map<string, Order>();
    for (const [key, order] of new Map(keys.map((key, index) => [key, orders[index]]))) {
      const outcome = this.cached(key);
      if (outcome) outcomes.set(key, outcome);
      else missing.set(key, order);
    }

    const rendered = this.rendered([...missing.values()]);
    for (const [index, key] of [...missing.keys()].entries()) {
      outcomes.set(key, rendered[index]);
      this.store(key, rendered[index]);
    }
    return keys.map((key) => this.withSpecs(outcomes.get(key) as Outcome));
  }

  /** A failure may be passing, so it is remembered only once a render with more API versions has taken its place. */
  rememberFailures(): void {
    for (const [key, entry] of this.failures) this.cache.set(key, entry);
  }

  private store(key: string, outcome: Outcome): void {
    const entry = `${this.helm}\n${toJsonText(outcome)}`;
    if (outcome.failed) this.failures.set(key, entry);
    else this.cache.set(key, entry);
  }

  private withSpecs(outcome: Outcome): Outcome {
    return { ...outcome, objects: outcome.objects.map((object) => this.specs.completed(object)) };
  }

  /** An entry counts for the helm that made it, and where there is no helm at all. */
  private cached(key: string): Outcome | undefined {
    const entry = this.cache.get(key)?.toString();
    if (entry === undefined || (this.helm !== undefined && !entry.startsWith(`${this.helm}\n`))) return undefined;
    const outcome = fromJsonText<Outcome>(entry.slice(entry.indexOf('\n') + 1));
    return outcome.objects.flatMap((object) => cutSpecOf(object) ?? []).every((hash) => this.specs.has(hash))
      ? outcome
      : undefined;
  }

  private rendered(orders: readonly Order[]): Outcome[] {
    if (orders.length === 0) return [];
    const { runJobs } = require('./run-jobs') as typeof import('./run-jobs');
    const locations = this.sources.locationsOf(orders.map(({ release }) => release));
    return runJobs(
      orders.map((order, index) => ({ ...order, location: locations[index] })),
      this.cache,
      this.specs,
    );
  }
}
