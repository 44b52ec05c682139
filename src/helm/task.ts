// Everything that runs helm. It is a process of its own, so that renders and downloads run side by side.
import { ArgosmithError, type Finding } from '../errors/finding';
import { Cache } from '../system/cache';
import { toJsonText } from '../system/json';
import type { Workspace } from '../system/workspace';
import type { ChartLocation } from './chart/files';
import { StagedChart } from './chart/staged';
import type { Job } from './job';
import { OutputReader } from './output';
import type { RemoteChart } from './props';
import { runJob } from './run-job';
import type { Download } from './source/download';

export interface HelmRequest {
  readonly workspace: Workspace;
  readonly downloads?: readonly RemoteChart[];
  readonly renders?: readonly { readonly job: Job; readonly chart: ChartLocation }[];
}

/** Something that could not be done for one release or chart. The others go on. */
export interface Refusal {
  readonly findings: readonly Finding[];
  readonly exitCode: 1 | 2;
}

export interface HelmReply {
  readonly downloads: readonly (Download | Refusal)[];
  /** Each `Outcome` as JSON, which is how it is cached. */
  readonly outcomes: readonly (string | Refusal)[];
  /** The JSON of the CRD specs that they refer to, by hash. */
  readonly specs: ReadonlyMap<string, string>;
}

export async function helmTask({ workspace, downloads = [], renders = [] }: HelmRequest): Promise<HelmReply> {
  const cache = new Cache(workspace, 'helm');
  const reader = new OutputReader(cache);
  const charts = new Map<string, StagedChart>();
  const outcomes = renders.map(async ({ job, chart: location }) => {
    const chart = charts.get(job.digest) ?? new StagedChart(location, job.digest, cache);
    charts.set(job.digest, chart);
    return toJsonText(await runJob(job, chart, reader));
  });
  const fetched = downloads.map(async (chart) => (await import('./source/download')).download(chart));
  const [settledDownloads, settledOutcomes] = await Promise.all([Promise.all(fetched.map(orRefusal)), Promise.all(outcomes.map(orRefusal))]);
  return { downloads: settledDownloads, outcomes: settledOutcomes, specs: reader.specs };
}

async function orRefusal<T>(work: Promise<T>): Promise<T | Refusal> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ArgosmithError)) throw error;
    return { findings: error.findings, exitCode: error.exitCode };
  }
}
