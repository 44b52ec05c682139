// The objects that come from URLs, kustomize and helm.

import { isError, throwOnErrors, type Finding } from '../base/errors/finding';
import type { KustomizationRequest } from '../model/kustomization';
import { isCrd, type KubeObject, type Resource } from '../model/object';
import type { Sources } from '../model/program';
import type { ReleaseRequest } from '../model/release';
import { renderReleases, type HelmTarget } from './helm/render';
import { buildAll, type Plan } from './kustomize/build';
import type { StagedChart } from './kustomize/helm-charts';
import { planKustomization } from './kustomize/plan';
import type { Lock } from './lock/lock';
import { readRemoteManifests } from './manifests/remote';

/** One cluster. */
export interface Target extends Pick<HelmTarget, 'kubernetesVersion' | 'apiVersions'> {
  /** What it has besides. */
  readonly objects: readonly KubeObject[];
  readonly charts: readonly Sources[];
}

export interface MadeObjects {
  readonly findings: readonly Finding[];
  of(chart: Sources): Resource[];
  /** Those of `findings` that make a chart's objects unfit to check. */
  errorsOf(chart: Sources): Finding[];
  /** The fields that helm gives another value on each run, among a chart's objects after all patches. */
  unpinned(chart: Sources, patched: readonly Resource[]): Finding[];
}

/** Helm charts may ask which CRDs there are, so all that needs no helm comes first. */
export function makeObjects(
  targets: readonly Target[],
  lock: Lock,
  planOf = (request: KustomizationRequest): Plan => planKustomization(request, lock),
): MadeObjects {
  const charts = targets.flatMap((target) => target.charts);
  const downloaded = readRemoteManifests(
    lock,
    charts.flatMap(({ urls = [] }) => urls),
  );
  const plans = new Map(charts.flatMap((chart) => (chart.kustomization ? [[chart, planOf(chart.kustomization)]] : [])));
  const stagedIn = (chart: Sources): StagedChart[] => plans.get(chart)?.stages.flatMap((stage) => stage.charts) ?? [];

  const made = new Map(charts.map((chart) => [chart, (chart.urls ?? []).flatMap((url) => downloaded.get(url) ?? [])]));
  const of = (chart: Sources): Resource[] => made.get(chart) ?? [];
  const add = (chart: Sources, more: readonly Resource[] = []): unknown => made.set(chart, [...of(chart), ...more]);
  const build = (withHelm: boolean, rendered?: ReadonlyMap<ReleaseRequest, Resource[]>): void => {
    const due = [...plans].filter(([chart]) => stagedIn(chart).length > 0 === withHelm);
    const built = buildAll(
      due.map(([, plan]) => plan),
      lock.workspace,
      rendered,
    );
    due.forEach(([chart], index) => add(chart, built[index]));
  };

  build(false);
  const helm = renderReleases(
    targets.flatMap((target) => helmTargetsOf(target, target.charts.flatMap(of), target.charts.flatMap(stagedIn))),
    lock,
  );
  const errorsOf = (release?: ReleaseRequest): Finding[] =>
    helm.findings.filter((finding) => release && isError(finding) && finding.subject === release.subject);
  if (charts.flatMap(stagedIn).some(({ release }) => errorsOf(release).length > 0)) throwOnErrors(helm.findings);
  build(true, helm.resources);
  for (const chart of charts) if (chart.release) add(chart, helm.resources.get(chart.release));

  return {
    findings: helm.findings,
    of,
    errorsOf: (chart) => errorsOf(chart.release),
    unpinned: (chart, patched) =>
      [chart.release ?? [], stagedIn(chart).map(({ release }) => release)]
        .flat()
        .flatMap((release) => helm.unpinned(release, patched)),
  };
}

/** A chart for which a kustomization names the version or the APIs is rendered as if for a cluster of its own. */
function helmTargetsOf(target: Target, made: readonly Resource[], staged: readonly StagedChart[]): HelmTarget[] {
  const { kubernetesVersion, apiVersions } = target;
  const crds = [...target.objects, ...made.map(({ object }) => object)].filter(isCrd);
  const isApart = (chart: StagedChart): boolean => Boolean(chart.kubeVersion ?? chart.apiVersions);
  const releases = [...target.charts, ...staged.filter((chart) => !isApart(chart))].flatMap((one) => one.release ?? []);
  return [
    { kubernetesVersion, apiVersions, crds, releases },
    ...staged.filter(isApart).map((chart) => ({
      kubernetesVersion: chart.kubeVersion?.replace(/^v/, '') ?? kubernetesVersion,
      apiVersions: [...apiVersions, ...(chart.apiVersions ?? [])],
      crds,
      releases: [chart.release],
    })),
  ];
}
