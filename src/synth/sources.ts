// The first stage: the objects of each chart, whatever makes them, and then the chart's patches.

import { throwOnErrors, type Finding } from '../base/errors/finding';
import { Kinds } from '../model/kinds';
import { readCrds } from '../model/manifests';
import { isCrd, matches, withMetadata, type KubeObject, type ObjectSelector, type Resource } from '../model/object';
import type { DeclaredCluster, Program } from '../model/program';
import type { ClusterModel } from '../model/units';
import { renderReleases, type HelmResult, type HelmTarget } from '../sources/helm/render';
import { applyPatch } from './patches';

export interface Gathered {
  readonly clusters: readonly ClusterModel[];
  readonly findings: readonly Finding[];
}

type Cluster = DeclaredCluster & ClusterModel;

/** Fills in the program's units, so a program serves once. */
export function gatherSources(program: Program): Gathered {
  const { workspace } = program;
  const clusters = program.clusters.map((cluster) => ({
    ...cluster,
    knownCrds: readCrds(cluster.settings.crds, workspace.rootDir),
  }));
  const helm = renderReleases(clusters.map(helmTargetOf), workspace, program.isWhole);
  throwOnErrors(helm.findings);

  const findings = [...helm.findings, ...clusters.flatMap((cluster) => complete(cluster, helm))];
  throwOnErrors(findings);
  return { clusters: clusters.map(modelOf), findings };
}

function helmTargetOf(cluster: Cluster): HelmTarget {
  const { kubernetesVersion, apiVersions } = cluster.settings;
  const releases = cluster.charts.flatMap(({ release }) => release ?? []);
  return { kubernetesVersion, apiVersions, crds: objectsOf(cluster).filter(isCrd), releases };
}

function objectsOf({ knownCrds, charts }: Cluster): KubeObject[] {
  return [...knownCrds, ...charts.flatMap(({ unit }) => unit.resources)].map(({ object }) => object);
}

function complete(cluster: Cluster, helm: HelmResult): Finding[] {
  const { charts } = cluster;
  for (const { unit, release } of charts) {
    if (release) unit.resources = [...unit.resources, ...(helm.resources.get(release) ?? [])];
  }
  const kinds = new Kinds(objectsOf(cluster));
  for (const { unit } of charts)
    unit.resources = unit.resources.map((resource) => inScope(resource, unit.namespace, kinds));

  // Inner charts first, so that a chart has the last word on what is inside it.
  const unmatched = charts
    .toReversed()
    .flatMap(({ patches, reach }) => patches.flatMap((patch) => applyPatch(patch, reach)));
  return [
    ...unmatched,
    ...charts.flatMap(({ unit, release }) => (release ? helm.unpinned(release, unit.resources) : [])),
  ];
}

/** A namespace on a cluster-scoped object is ignored by kubectl and Argo CD, so a kind of unknown scope gets the chart's. */
function inScope(resource: Resource, chartNamespace: string | undefined, kinds: Kinds): Resource {
  const { namespace: own } = resource.object.metadata;
  const isNamespaced = kinds.isNamespaced(resource.object);
  const namespace = isNamespaced === false ? undefined : own || (chartNamespace ?? (isNamespaced && 'default'));
  return namespace === own ? resource : withMetadata(resource, { namespace });
}

/** What a chart needs and none makes is taken to exist. */
function modelOf({ charts, ...model }: Cluster): ClusterModel {
  const isMadeHere = (selector: ObjectSelector): boolean =>
    model.units.some(({ resources }) => resources.some(({ object }) => matches(object, selector)));
  const fromOutside = charts.flatMap(({ needs }) => needs).filter((selector) => !isMadeHere(selector));
  return { ...model, settings: { ...model.settings, existing: [...model.settings.existing, ...fromOutside] } };
}
