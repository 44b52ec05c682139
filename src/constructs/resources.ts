// The objects of each chart, whatever makes them: ApiObjects, YAML files or helm. Then the chart's patches.
import type { ApiObject, Chart } from 'cdk8s';
import { mapLeaves } from '../base/data';
import { ArgosmithError, InputError, messageOf, throwOnErrors, type Finding } from '../base/errors/finding';
import { suggest } from '../base/errors/suggest';
import { inWave } from '../model/annotations';
import { Kinds } from '../model/kinds';
import { readCrds, resourcesIn } from '../model/manifests';
import {
  describe,
  describeSelector,
  isCrd,
  matches,
  withMetadata,
  type KubeObject,
  type Resource,
} from '../model/object';
import { stageOf } from '../model/order';
import { renderReleases } from '../sources/helm/render';
import { placeOf } from './call-sites';
import { ordered, type Edges } from './dependencies';
import type { GitOpsApp } from './gitops-app';
import { GitOpsChart, type Patch } from './gitops-chart';
import { SecretValue } from './secret-value';
import { serialize } from './serialize';
import type { ClusterSettings } from './settings';
import type { ChartNode } from './tree';

export interface ClusterCharts {
  readonly settings: ClusterSettings;
  readonly charts: readonly ChartNode[];
}

export interface Gathered {
  readonly resources: Map<Chart, Resource[]>;
  readonly knownCrds: Map<ClusterCharts, Resource[]>;
  readonly findings: Finding[];
}

/** `isWholeApp` tells helm that a pin which no release uses is no longer needed. */
export function gatherResources(
  app: GitOpsApp,
  clusters: readonly ClusterCharts[],
  edges: Edges<ApiObject>,
  isWholeApp: boolean,
): Gathered {
  const resources = new Map(
    clusters.flatMap(({ charts }) => charts.map((node) => [node.chart, ownResources(app, node, edges)])),
  );
  const knownCrds = new Map(
    clusters.map((cluster) => [cluster, readCrds(cluster.settings.crds, app.workspace.rootDir)]),
  );
  const objectsOf = (cluster: ClusterCharts): KubeObject[] =>
    [...(knownCrds.get(cluster) ?? []), ...cluster.charts.flatMap(({ chart }) => resources.get(chart) ?? [])].map(
      ({ object }) => object,
    );

  const releasesOf = (cluster: ClusterCharts): GitOpsChart[] =>
    cluster.charts.flatMap(({ chart }) => (chart instanceof GitOpsChart && chart.release ? [chart] : []));
  const helm = renderReleases(
    clusters.map((cluster) => ({
      kubernetesVersion: cluster.settings.kubernetesVersion,
      apiVersions: cluster.settings.apiVersions,
      crds: objectsOf(cluster).filter(isCrd),
      releases: releasesOf(cluster).flatMap(({ release }) => release ?? []),
    })),
    app.workspace,
    isWholeApp,
  );
  throwOnErrors(helm.findings);

  const findings = [...helm.findings];
  for (const cluster of clusters) {
    for (const chart of releasesOf(cluster))
      resources.set(chart, [
        ...(resources.get(chart) ?? []),
        ...((chart.release && helm.resources.get(chart.release)) ?? []),
      ]);
    const kinds = new Kinds(objectsOf(cluster));
    for (const { chart } of cluster.charts)
      resources.set(
        chart,
        (resources.get(chart) ?? []).map((resource) => inScope(resource, chart.namespace, kinds)),
      );
    for (const { chart } of cluster.charts.toReversed()) {
      for (const patch of chart instanceof GitOpsChart ? chart.patches : [])
        findings.push(...applyPatch(patch, chart, resources));
    }
    for (const chart of releasesOf(cluster))
      if (chart.release) findings.push(...helm.unpinned(chart.release, resources.get(chart) ?? []));
  }
  throwOnErrors(findings);
  return { resources, knownCrds, findings };
}

/** An object that the order of kinds would not put after its dependency goes into a later sync wave. */
function ownResources(app: GitOpsApp, { chart, objects }: ChartNode, edges: Edges<ApiObject>): Resource[] {
  const placed = new Map<ApiObject, { wave: number; stage: number }>();
  const made = (edges.size > 0 ? ordered(objects, edges) : objects).flatMap((object) => {
    const resources = resourcesIn({ value: serialize(object, app.props.resolvers), locate: () => placeOf(object) });
    if (edges.size === 0 || resources.length === 0) return resources;
    const stage = stageOf(resources[0].object);
    const earlier = [...(edges.get(object) ?? [])].flatMap((dependency) => placed.get(dependency) ?? []);
    const wave = Math.max(0, ...earlier.map((other) => other.wave + (other.stage < stage ? 0 : 1)));
    placed.set(object, { wave, stage });
    return resources.map((resource) => inWave(resource, wave));
  });
  return chart instanceof GitOpsChart ? [...made, ...chart.plainResources()] : made;
}

/** A namespace on a cluster-scoped object is ignored by kubectl and Argo CD, so a kind of unknown scope gets the chart's. */
function inScope(resource: Resource, chartNamespace: string | undefined, kinds: Kinds): Resource {
  const { namespace: own } = resource.object.metadata;
  const isNamespaced = kinds.isNamespaced(resource.object);
  const namespace = isNamespaced === false ? undefined : own || (chartNamespace ?? (isNamespaced && 'default'));
  return namespace === own ? resource : withMetadata(resource, { namespace });
}

function applyPatch({ selector, change, locate }: Patch, chart: Chart, resources: Map<Chart, Resource[]>): Finding[] {
  const lists = chart.node.findAll().flatMap((construct) => [resources.get(construct as Chart) ?? []]);
  const problem = (message: string, fix: string): Finding => ({
    severity: 'error',
    subject: chart.node.path,
    place: locate(),
    message,
    fix,
  });
  let count = 0;
  for (const list of lists) {
    for (const [index, resource] of list.entries()) {
      if (!matches(resource.object, selector)) continue;
      if (resource.sealed)
        return [
          problem(
            `${describe(resource.object)} is SOPS-encrypted, and any change breaks its MAC`,
            'edit its file with sops',
          ),
        ];
      const draft = mapLeaves(resource.object, (leaf) => leaf) as KubeObject;
      try {
        change(draft);
      } catch (error) {
        throw error instanceof ArgosmithError
          ? error
          : new InputError(
              problem(
                `the patch of ${describe(resource.object)} failed: ${messageOf(error)}`,
                'check that the fields it reads exist',
              ),
            );
      }
      const value = mapLeaves(draft, (leaf) => (leaf instanceof SecretValue ? String(leaf) : leaf));
      [list[index]] = resourcesIn({ value, locate: resource.locate });
      count++;
    }
  }
  if (count > 0) return [];
  const objects = lists.flat().map(({ object }) => object);
  const names = objects.filter(({ kind }) => kind === selector.kind).map(({ metadata }) => metadata.name);
  const fix =
    names.length > 0
      ? suggest(selector.name ?? '', names)
      : suggest(selector.kind, [...new Set(objects.map(({ kind }) => kind))]);
  return [problem(`the patch for ${describeSelector(selector)} matches no object`, fix)];
}
