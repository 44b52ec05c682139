// Constructs to plain data.

import type { App, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { groupBy } from '../base/data';
import { InputError, RunError, throwOnErrors } from '../base/errors/finding';
import { suggest } from '../base/errors/suggest';
import { shortHash } from '../base/hash';
import type { Workspace } from '../base/workspace';
import { attempt, hasFailed } from '../model/failure';
import type { DeclaredChart, DeclaredCluster, Program } from '../model/program';
import type { ArgoCdInstall, Delivery, Unit } from '../model/units';
import { placeOf } from './call-sites';
import { Cluster } from './cluster';
import { appAround, clusterScopeOf, declarationOf, declaredClusters, settingsAround } from './declarations';
import { ordered, resolveDependencies, type Dependencies, type Edges } from './dependencies';
import { currentHost } from './host';
import { betweenHosts, hostOf } from './own-application';
import { patchesOf } from './patches';
import { ownResources } from './resources';
import { walkTree, type ChartNode } from './tree';

/** The whole app or, with `only`, one of its clusters. */
export function programOf(app: App, only?: string, workspace = appAround(app).workspace): Program {
  const tree = walkTree(app);
  throwOnErrors(tree.findings);
  const dependencies = resolveDependencies(tree);
  const chartsByScope = groupBy(tree.charts, ({ cluster }): IConstruct => cluster ?? app);
  const isAppACluster = chartsByScope.has(app) || tree.clusters.length === 0;
  if (appAround(app).props.context && !isAppACluster) {
    const message = "the app's context has no effect, as all its charts are in clusters";
    throw new InputError({ place: placeOf(app), message, fix: 'give each Cluster its own context' });
  }
  const scopes = only === undefined ? [...(isAppACluster ? [app] : []), ...tree.clusters] : [pickCluster(app, only)];
  const clusters = scopes.map((scope) => clusterOf(scope, chartsByScope.get(scope) ?? [], dependencies, workspace));
  return programWith(app, clusters, only === undefined, workspace);
}

/** One chart and the charts inside it, as they stand now. */
export function programOfChart(chart: Chart): Program {
  const { workspace } = appAround(chart);
  const dependencies = { charts: new Map(), objects: new Map() };
  const cluster = clusterOf(clusterScopeOf(chart), walkTree(chart).charts, dependencies, workspace);
  const charts = cluster.charts.map((own) => ({ ...own, release: own.release && { ...own.release, isAlone: true } }));
  return programWith(chart.node.root as App, [{ ...cluster, charts }], false, workspace);
}

export function pickCluster(app: App, name: string): Cluster {
  const clusters = app.node.children.filter((child) => child instanceof Cluster);
  const picked = clusters.find(({ node }) => node.id === name);
  if (picked) return picked;
  const names = clusters.map(({ node }) => node.id);
  throw new RunError({
    message: `main.ts has no cluster ${name}`,
    fix: names.length > 0 ? suggest(name, names) : 'leave out --cluster',
  });
}

export function clusterRecipientsOf(app: App): Program['clusterRecipients'] {
  const clusters = app.node.children.filter((child) => child instanceof Cluster);
  return new Map(clusters.map((cluster) => [cluster.node.id, declaredClusters.get(cluster)?.ageRecipients]));
}

function programWith(app: App, clusters: readonly DeclaredCluster[], isWhole: boolean, workspace: Workspace): Program {
  const { props } = appAround(app);
  return {
    workspace,
    outdir: app.outdir,
    ageRecipients: props.ageRecipients,
    clusterRecipients: clusterRecipientsOf(app),
    hasLooseCharts: app.node.children.some((child) => !(child instanceof Cluster)),
    isWhole,
    filesRead: [...(currentHost()?.filesRead ?? [])],
    clusters,
    locate: () => placeOf(app),
  };
}

function clusterOf(
  scope: IConstruct,
  nodes: readonly ChartNode[],
  dependencies: Dependencies,
  workspace: Workspace,
): DeclaredCluster {
  const { resolvers } = appAround(scope).props;
  const units = new Map(nodes.map((node) => [node.chart, unitOf(node)]));
  for (const node of nodes)
    attempt(units.get(node.chart) as Unit, () => ownResources(node, dependencies.objects, resolvers, workspace));
  return {
    settings: settingsAround(scope),
    charts: nodes.map(({ chart }) => chartOf(chart, units)),
    patches: scope.node.scopes.toReversed().flatMap(patchesOf),
    units: inOrder(units, betweenHosts(dependencies.charts)),
    argocd: installOf(nodes),
    locate: () => placeOf(scope),
  };
}

function chartOf(chart: Chart, units: ReadonlyMap<Chart, Unit>): DeclaredChart {
  const { release, kustomization, urls, needs, inParent, applicationMetadata } = declarationOf(chart);
  const host = inParent ? units.get(hostOf(chart)) : undefined;
  const patches = patchesOf(chart);
  const reach = patches.length > 0 ? chart.node.findAll().flatMap((inner) => units.get(inner as Chart) ?? []) : [];
  const unit = units.get(chart) as Unit;
  return {
    unit,
    ...(hasFailed(unit) ? {} : { release, kustomization, urls }),
    patches,
    reach,
    needs,
    host,
    applicationMetadata,
  };
}

function inOrder(units: ReadonlyMap<Chart, Unit>, edges: Edges<Chart>): Unit[] {
  return ordered(units.keys(), edges).map((chart) => {
    const unit = units.get(chart) as Unit;
    for (const dependency of edges.get(chart) ?? []) unit.dependsOn.add(units.get(dependency) as Unit);
    return unit;
  });
}

function unitOf(node: ChartNode): Unit {
  const { chart } = node;
  const { namespaceLabels, application, applicationMetadata } = declarationOf(chart);
  return {
    name: (applicationMetadata?.name as string | undefined) ?? nameOf(node),
    namespace: chart.namespace,
    namespaceLabels,
    application,
    resources: [],
    errors: currentHost()?.badProps.filter(({ subject }) => chart.node.scopes.some(({ node }) => node.id === subject)),
    locate: () => placeOf(chart),
    delivery: deliveryOf(node),
    dependsOn: new Set(),
  };
}

function deliveryOf({ chart, parent }: ChartNode): Delivery {
  return declarationOf(chart).delivery ?? (parent && deliveryOf(parent) === 'bootstrap' ? 'bootstrap' : 'workload');
}

/** The construct's path within its cluster, as a DNS label. */
function nameOf({ chart, cluster }: ChartNode): string {
  const path = chart.node.path.slice(cluster ? cluster.node.path.length + 1 : 0);
  const name = path
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  return name && name.length <= 63 ? name : `${name.slice(0, 52) || 'chart'}-${shortHash(path)}`;
}

function installOf(nodes: readonly ChartNode[]): ArgoCdInstall | undefined {
  const [first, second] = nodes.map(({ chart }) => chart).filter((chart) => declarationOf(chart).install);
  if (!second) return first && declarationOf(first).install;
  throw new InputError({
    subject: second.node.path,
    place: placeOf(second),
    message: `${first.node.path} already installs Argo CD here`,
    fix: 'give each ArgoCd a Cluster of its own',
  });
}
