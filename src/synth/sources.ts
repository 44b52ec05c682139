// The first stage: the objects of each chart, whatever makes them, and then the chart's patches.

import { deepMerge, type Data } from '../base/data';
import { isError, throwOnErrors, type Finding } from '../base/errors/finding';
import { remember } from '../base/remember';
import { acrossClusters } from '../checks/across-clusters';
import { addErrors, hasFailed } from '../model/failure';
import { Kinds } from '../model/kinds';
import { readCrds } from '../model/manifests';
import { matches, withMetadata, type KubeObject, type ObjectSelector, type Resource } from '../model/object';
import type { UsedPin, Wanted } from '../model/pins';
import type { DeclaredCluster, Program } from '../model/program';
import type { ClusterModel, Unit } from '../model/units';
import { ChartSources } from '../sources/helm/source/sources';
import { planKustomization } from '../sources/kustomize/plan';
import { Lock } from '../sources/lock/lock';
import { makeObjects, type MadeObjects, type Target } from '../sources/objects';
import { Patcher } from './patches';
import { shareCrds } from './shared-crds';

export interface Gathered {
  readonly clusters: readonly ClusterModel[];
  readonly findings: readonly Finding[];
  /** The pin of every remote chart, file and base, once for each construct that uses it. */
  readonly pins: readonly UsedPin[];
  /** Ask after the layout, since a patch may be meant for an object that it generates. */
  unusedPatches(): Finding[];
}

type Cluster = DeclaredCluster & Pick<ClusterModel, 'knownCrds'>;

/** Fills in the program's units, so a program serves once. */
export function gatherSources(program: Program): Gathered {
  const gathered = gatherWhatWorks(program);
  throwOnErrors(gathered.findings);
  return gathered;
}

/** The same, but a chart with an error of its own does not stop it. */
export function gatherWhatWorks(program: Program): Gathered {
  const { workspace } = program;
  const crds = new Map<string, Resource[]>();
  const crdsAt = (path: string): Resource[] =>
    remember(crds, path, () => readCrds([path], workspace.rootDir, workspace));
  const clusters = program.clusters.map((cluster) => ({
    ...cluster,
    knownCrds: cluster.settings.crds.flatMap(crdsAt),
  }));
  const lock = new Lock(workspace, program.trialPins);
  const made = makeObjects(clusters.map(targetOf), lock);

  const patcher = new Patcher();
  const results = clusters.map((cluster) => ({
    name: cluster.settings.name,
    findings: complete(cluster, made, patcher),
  }));
  const ofCharts = new Set(results.flatMap((result) => result.findings));
  const findings = [...made.findings.filter((finding) => !ofCharts.has(finding)), ...acrossClusters(results)];
  if (program.isWhole && !program.isTrial && !findings.some(isError)) findings.push(...lock.tidy());
  const areSound = (units: readonly Unit[]): boolean => !units.some(hasFailed);
  // One of the app's patches needs to match in only one of its clusters.
  const patches = clusters.flatMap((cluster) => [
    ...cluster.charts.flatMap((chart) => (areSound(chart.reach) ? chart.patches : [])),
    ...(program.isWhole && clusters.every(({ units }) => areSound(units)) ? cluster.patches : []),
  ]);
  return {
    clusters: clusters.map((cluster) => modelOf(cluster, patcher)),
    findings,
    pins: lock.used,
    unusedPatches: () => patcher.unused(patches),
  };
}

/** Every remote chart, file and base that the program uses. Nothing is rendered. */
export function remotesOf({ workspace, trialPins, clusters }: Program): Wanted[] {
  const lock = new Lock(workspace, trialPins);
  const charts = clusters.flatMap((cluster) => cluster.charts);
  const stages = charts.flatMap(({ kustomization }) =>
    kustomization ? planKustomization(kustomization, lock).stages : [],
  );
  const releases = [...charts, ...stages.flatMap((stage) => stage.charts)].flatMap(({ release }) => release ?? []);
  // This adds the dependencies of local charts to those that the lock has seen.
  void new ChartSources(
    lock,
    releases.filter(({ chart }) => 'path' in chart),
  );
  return [
    ...releases.flatMap(({ chart, subject, locate }) => ('path' in chart ? [] : [{ remote: chart, subject, locate }])),
    ...charts.flatMap(({ urls = [] }) => urls),
    ...lock.used,
  ];
}

function targetOf(cluster: Cluster): Target {
  const { kubernetesVersion, apiVersions } = cluster.settings;
  return { kubernetesVersion, apiVersions, objects: objectsOf(cluster), charts: cluster.charts };
}

function objectsOf({ knownCrds, charts }: Cluster): KubeObject[] {
  return [...knownCrds, ...charts.flatMap(({ unit }) => unit.resources)].map(({ object }) => object);
}

function complete(cluster: Cluster, made: MadeObjects, patcher: Patcher): Finding[] {
  const { charts } = cluster;
  for (const chart of charts) {
    chart.unit.resources = [...chart.unit.resources, ...made.of(chart)];
    addErrors(chart.unit, made.errorsOf(chart));
  }
  const kinds = new Kinds(objectsOf(cluster));
  for (const { unit } of charts)
    unit.resources = unit.resources.map((resource) => inScope(resource, unit.namespace, kinds));

  patcher.patchUnits(cluster);
  const findings = charts.flatMap((chart) =>
    hasFailed(chart.unit) ? (chart.unit.errors ?? []) : made.unpinned(chart, chart.unit.resources),
  );
  for (const { unit, host, applicationMetadata: metadata } of charts) {
    if (host) host.resources = [...host.resources, ...unit.resources];
    if (host) addErrors(host, unit.errors ?? []);
    if (unit.delivery === 'root') unit.resources = unit.resources.map((own) => withMoreMetadata(own, metadata));
  }
  return [...findings, ...shareCrds(cluster.units)];
}

/** An empty list of finalizers is left out, as the API server would. */
function withMoreMetadata(resource: Resource, more: Data | undefined): Resource {
  if (!more) return resource;
  const metadata = deepMerge(resource.object.metadata, more) as KubeObject['metadata'];
  if (String(metadata.finalizers) === '') delete metadata.finalizers;
  return { ...resource, object: { ...resource.object, metadata } };
}

/**
 * A namespace on a cluster-scoped object is ignored by kubectl and Argo CD, so a kind of unknown scope gets the
 * chart's.
 */
function inScope(resource: Resource, chartNamespace: string | undefined, kinds: Kinds): Resource {
  const { namespace: own } = resource.object.metadata;
  const isNamespaced = kinds.isNamespaced(resource.object);
  const namespace = isNamespaced === false ? undefined : own || (chartNamespace ?? (isNamespaced && 'default'));
  return namespace === own ? resource : withMetadata(resource, { namespace });
}

/** What a chart needs and none makes is taken to exist. */
function modelOf(cluster: Cluster, patcher: Patcher): ClusterModel {
  const { charts, patches: _patches, ...model } = cluster;
  const isMadeHere = (selector: ObjectSelector): boolean =>
    model.units.some(({ resources }) => resources.some(({ object }) => matches(object, selector)));
  const fromOutside = charts.flatMap(({ needs }) => needs).filter((selector) => !isMadeHere(selector));
  const byUnit = new Map(charts.map((chart) => [chart.unit, chart]));
  const patch = patcher.generatedPatcher(cluster);
  return {
    ...model,
    units: model.units.filter((unit) => !byUnit.get(unit)?.host),
    patchGenerated: (resource, unit) =>
      patch(withMoreMetadata(resource, unit && byUnit.get(unit)?.applicationMetadata), unit),
    settings: { ...model.settings, existing: [...model.settings.existing, ...fromOutside] },
  };
}
