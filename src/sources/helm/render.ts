// The objects of every Helm release of an app.

import { Cache } from '../../base/cache';
import type { Finding } from '../../base/errors/finding';
import { withThreads, type Threads } from '../../base/threads';
import { builtInApis } from '../../model/api-versions';
import { isCrd, type KubeObject, type Resource } from '../../model/object';
import type { ReleaseRequest } from '../../model/release';
import type { Lock } from '../lock/lock';
import { apisOf } from './capabilities';
import { mayAskForApis, snippetsIn } from './chart/snippets';
import { Specs } from './chart/specs';
import { Charts, type ChartSummary } from './charts';
import { unpinnedFields } from './checks/unstable';
import { findingsOf } from './findings';
import type { Job, Outcome } from './job';
import { Outcomes } from './outcomes';
import { mask, type Masked } from './placeholders';
import { askedAmong, renderTogether, withApis, type Applicant } from './shared-apis';
import { ChartSources } from './source/sources';

/** The releases of one cluster, and what that cluster has besides them. */
export interface HelmTarget {
  readonly kubernetesVersion: string;
  readonly apiVersions: readonly string[];
  readonly crds: readonly KubeObject[];
  readonly releases: readonly ReleaseRequest[];
}

export interface HelmResult {
  /** A release that helm refused has no entry. */
  readonly resources: ReadonlyMap<ReleaseRequest, Resource[]>;
  readonly findings: readonly Finding[];
  /**
   * The fields of a release that differ from run to run, and that no patch has given a value. Takes its objects after
   * all patches.
   */
  unpinned(release: ReleaseRequest, patched: readonly Resource[]): Finding[];
}

export function renderReleases(targets: readonly HelmTarget[], lock: Lock): HelmResult {
  const used = targets.filter(({ releases }) => releases.length > 0);
  if (used.length === 0) return { resources: new Map(), findings: [], unpinned: () => [] };
  return withThreads((threads) => renderOn(threads, used, lock));
}

function renderOn(threads: Threads, targets: readonly HelmTarget[], lock: Lock): HelmResult {
  const releases = targets.flatMap((target) => target.releases);
  const sources = new ChartSources(lock, releases);
  const cache = new Cache(lock.workspace, 'helm');
  const specs = new Specs(cache, threads);
  const charts = new Charts(sources, specs, cache, threads, releases);
  const outcomes = new Outcomes(lock.workspace, charts, specs, cache, threads);

  const applicants = targets.flatMap((target) => {
    const minor = Number(target.kubernetesVersion.split('.')[1]);
    const apis = [...builtInApis(minor), ...target.apiVersions, ...target.crds.flatMap(apisOf)];
    return target.releases.map((release) =>
      applicantOf(release, sources.digestOf(release), charts.summaryOf(release), target, apis),
    );
  });
  const withSpecs = (objects: readonly KubeObject[]): KubeObject[] => objects.map((object) => specs.completed(object));
  const results = renderTogether(
    applicants,
    (orders) => outcomes.of(orders),
    ({ objects }) => withSpecs(objects.filter(isCrd)).flatMap(apisOf),
  );
  if (!results.some(({ failed }) => failed)) outcomes.rememberFailures();

  const resources = new Map<ReleaseRequest, Resource[]>();
  const findings = applicants.flatMap(({ release, masked, summary }, index) => {
    const outcome = results[index];
    const rendered = withSpecs(masked.unmask(outcome.objects, outcome.alphabets));
    const objects = release.amend?.({ appVersion: summary.appVersion, objects: rendered }, lock.workspace) ?? rendered;
    const { locate } = release;
    if (!outcome.failed)
      resources.set(
        release,
        objects.map((object) => ({ object, locate })),
      );
    return findingsOf(release, summary, outcome.problems, objects);
  });
  const byRelease = new Map(releases.map((release, index) => [release, results[index]]));
  return {
    findings,
    resources,
    unpinned: (release, patched) =>
      unpinnedFields(byRelease.get(release) as Outcome, patched).map((problem) => ({
        ...problem,
        severity: 'error',
        subject: release.subject,
        place: release.locate(),
      })),
  };
}

/** A job holds only the APIs that its chart asks for, so that others cost no new render. */
function applicantOf(
  release: ReleaseRequest,
  digest: string,
  summary: ChartSummary,
  cluster: HelmTarget,
  apis: readonly string[],
): Applicant & { readonly masked: Masked } {
  const { name, namespace, skipCrds, user } = release;
  const masked = mask(release);
  const { values, ownValues, placeholders } = masked;
  const asks = snippetsIn([values, ownValues]).some(mayAskForApis) ? undefined : summary.asks;
  const job: Job = {
    digest,
    name,
    namespace,
    kubernetesVersion: cluster.kubernetesVersion,
    apiVersions: [],
    skipCrds,
    values,
    ownValues,
    integers: user.integers ?? [],
    allowUnused: user.allowUnused ?? [],
    placeholders,
  };
  const known = [...apis, ...(skipCrds ? [] : summary.ownApis)];
  return { release, cluster, summary, masked, asks, job: withApis(job, askedAmong(known, asks)) };
}
