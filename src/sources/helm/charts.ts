// The charts of one run: what is known of each before it is rendered, from the cache or by staging it.

import type { Cache } from '../../base/cache';
import { groupBy, mapLeaves, type Data } from '../../base/data';
import { withContext } from '../../base/errors/finding';
import type { Threads } from '../../base/threads';
import type { ReleaseRequest } from '../../model/release';
import { apisOf } from './capabilities';
import type { ChartContent } from './chart/files';
import type { Specs } from './chart/specs';
import { stageTask, type StageResult, type Staged } from './chart/stage';
import type { ChartSources } from './source/sources';

/** The little that even a run with nothing to render has to know. */
export interface ChartSummary extends Pick<StageResult, 'name' | 'appVersion' | 'asks'> {
  /** The APIs of its crds/ folders, which helm installs before it renders. */
  readonly ownApis: readonly string[];
  /** Those, and the APIs of the large CRDs among its templates, which its values may turn off. */
  readonly likelyApis: readonly string[];
  /** The hashes of the specs that are cut out of it. */
  readonly specs: readonly string[];
}

export interface ReadyChart {
  readonly staged: Staged;
  readonly content: ChartContent;
}

export class Charts {
  private readonly summaries = new Map<string, ChartSummary>();
  private readonly staged = new Map<string, Staged>();

  constructor(
    private readonly sources: ChartSources,
    private readonly specs: Specs,
    private readonly cache: Cache,
    private readonly threads: Threads,
    releases: readonly ReleaseRequest[],
  ) {
    this.stageUnless(releases, (digest) => this.load(this.summaries, digest, 'summary'));
  }

  summaryOf(release: ReleaseRequest): ChartSummary {
    return this.summaries.get(this.sources.digestOf(release)) as ChartSummary;
  }

  /** What it takes to render these. */
  ready(releases: readonly ReleaseRequest[]): ReadyChart[] {
    const hasSpecs = (digest: string): boolean =>
      (this.summaries.get(digest) as ChartSummary).specs.every((hash) => this.specs.get(hash));
    this.stageUnless(
      releases,
      (digest) => this.staged.has(digest) || (hasSpecs(digest) && this.load(this.staged, digest, 'staged')),
    );
    return this.sources.locationsOf(releases).map((content, index) => ({
      content,
      staged: this.staged.get(this.sources.digestOf(releases[index])) as Staged,
    }));
  }

  private load<T>(known: Map<string, T>, digest: string, what: string): boolean {
    const cached = this.cache.getValue<T>(`${digest} ${what}`);
    if (cached) known.set(digest, cached);
    return cached !== undefined;
  }

  private stageUnless(releases: readonly ReleaseRequest[], isKnown: (digest: string) => boolean): void {
    const groups = [...groupBy(releases, (release) => this.sources.digestOf(release))].filter(
      ([digest]) => !isKnown(digest),
    );
    const contents = this.sources.locationsOf(groups.map(([, [first]]) => first));
    const orders = groups
      .map(([digest, users], index) => ({ digest, users, content: contents[index] }))
      .sort((a, b) => sizeOf(b.content) - sizeOf(a.content));
    const results = this.threads
      .map(
        stageTask,
        orders.map(({ users, ...order }) => ({ ...order, values: users.map(({ user }) => shapeOf(user.values)) })),
      )
      .map((result, index) => withContext(orders[index].users[0].subject, orders[index].users[0].locate, result));
    this.specs.add(results.map(({ specs }) => specs));
    for (const result of results) this.keep(result);
  }

  private keep({ name, appVersion, asks, staged, crds, specs }: StageResult): void {
    const ownApis = crds.flatMap((crd) => apisOf(this.specs.completed(crd)));
    const hashes = [...specs.keys()];
    const likelyApis = [...ownApis, ...hashes.flatMap((hash) => apisOf({ spec: this.specs.get(hash) }))];
    const summary = { name, appVersion, asks, ownApis, likelyApis: [...new Set(likelyApis)], specs: hashes };
    this.summaries.set(staged.digest, summary);
    this.staged.set(staged.digest, staged);
    this.cache.setValue(`${staged.digest} summary`, summary);
    this.cache.setValue(`${staged.digest} staged`, staged);
  }
}

/** An archive holds about five times its size. */
function sizeOf(content: ChartContent): number {
  return ArrayBuffer.isView(content)
    ? 5 * content.length
    : [...content.values()].reduce((sum, { length }) => sum + length, 0);
}

/** A SecretValue cannot go to another thread, and only keys and switches matter there. */
function shapeOf(values: Data): Data {
  return mapLeaves(values, (leaf) => leaf === true) as Data;
}
