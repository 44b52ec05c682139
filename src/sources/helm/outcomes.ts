// The outcome of each job, from the cache or from helm.

import type { Cache } from '../../base/cache';
import type { Data } from '../../base/data';
import { withContext } from '../../base/errors/finding';
import { fromJsonText, toJsonText } from '../../base/json';
import { findProgram, identityOfProgram } from '../../base/programs';
import { remember } from '../../base/remember';
import type { Threads } from '../../base/threads';
import type { Workspace } from '../../base/workspace';
import { isCrd, type KubeObject } from '../../model/object';
import type { ReleaseRequest } from '../../model/release';
import type { Specs } from './chart/specs';
import type { Charts } from './charts';
import type { Job, Outcome } from './job';
import { withScratchFolder } from './program';
import type * as runJob from './run-job';

export interface Order {
  readonly release: ReleaseRequest;
  readonly job: Job;
}

export class Outcomes {
  private readonly helm: string | undefined;
  private readonly failures = new Map<string, string>();
  /** By their JSON. Clusters share most of a chart's objects, and later steps can do their work on each once. */
  private readonly objects = new Map<string, KubeObject>();

  constructor(
    private readonly workspace: Workspace,
    private readonly charts: Charts,
    private readonly specs: Specs,
    private readonly cache: Cache,
    private readonly threads: Threads,
  ) {
    const file = findProgram('helm');
    this.helm = file && identityOfProgram(file);
  }

  /** The objects may be shared. */
  of(orders: readonly Order[]): Outcome[] {
    const keys = orders.map(({ job }) => `render ${toJsonText(job)}`);
    const outcomes = new Map<string, Outcome>();
    const missing = new Map<string, Order>();
    for (const [key, order] of new Map(keys.map((key, index) => [key, orders[index]]))) {
      const outcome = this.cached(key, order);
      if (outcome) outcomes.set(key, outcome);
      else missing.set(key, order);
    }
    // A spec that cannot be read alone is left in its place the second time.
    for (const isWhole of [false, true]) {
      const texts = this.rendered([...missing.values()], isWhole);
      for (const [key, order] of missing) {
        const text = texts.get(order) as string;
        const outcome = this.read(text, order);
        if (!outcome) continue;
        outcomes.set(key, outcome);
        missing.delete(key);
        if (outcome.failed) this.failures.set(key, text);
        else this.store(key, text);
      }
    }
    return keys.map((key) => outcomes.get(key) as Outcome);
  }

  /** A failure may be passing, so it is remembered only once a render with other API versions has taken its place. */
  rememberFailures(): void {
    for (const [key, text] of this.failures) this.store(key, text);
  }

  private store(key: string, text: string): void {
    this.cache.set(key, `${this.helm}\n${text}`);
  }

  /** An entry counts for the helm that made it, and where there is no helm at all. */
  private cached(key: string, order: Order): Outcome | undefined {
    const entry = this.cache.get(key)?.toString();
    if (entry === undefined || (this.helm !== undefined && !entry.startsWith(`${this.helm}\n`))) return undefined;
    return this.read(entry.slice(entry.indexOf('\n') + 1), order);
  }

  /** Undefined if the spec of one of its CRDs is missing. */
  private read(text: string, order: Order): Outcome | undefined {
    const outcome = this.parse(text);
    let whole: Outcome | undefined;
    const specOf = ({ metadata: { name } }: KubeObject): Data => {
      whole ??= this.parse(this.rendered([order], true).get(order) as string);
      return whole.objects.find((object) => isCrd(object) && object.metadata.name === name)?.spec as Data;
    };
    return outcome.objects.every((crd) => this.specs.canComplete(crd, () => specOf(crd))) ? outcome : undefined;
  }

  private parse(text: string): Outcome {
    const [rest, ...lines] = text.split('\n');
    const objects = lines.map((line) => remember(this.objects, line, () => fromJsonText<KubeObject>(line)));
    return { ...fromJsonText<Outcome>(rest), objects };
  }

  private rendered(orders: readonly Order[], isWhole: boolean): Map<Order, string> {
    if (orders.length === 0) return new Map();
    const { jobTask } = require('./run-job') as typeof runJob;
    const charts = this.charts.ready(orders.map(({ release }) => release));
    const queue = orders
      .map((order, index) => ({ order, chart: charts[index] }))
      .sort((a, b) => b.chart.staged.archive.length - a.chart.staged.archive.length);
    const { workspace } = this;
    const results = withScratchFolder((scratch) =>
      this.threads.map(
        jobTask,
        queue.map(({ order, chart }) => ({ job: order.job, chart, isWhole, workspace, scratch })),
      ),
    ).map((result, index) =>
      withContext(queue[index].order.release.subject, queue[index].order.release.locate, result),
    );
    this.specs.add(results.map(({ specs }) => specs));
    return new Map(queue.map(({ order }, index) => [order, results[index].text]));
  }
}
