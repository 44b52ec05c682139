// Constructs to plain data: one model for each cluster.
import type { Chart } from 'cdk8s';
import { groupBy } from '../base/data';
import { InputError, RunError, throwOnErrors, type Finding } from '../base/errors/finding';
import { suggest } from '../base/errors/suggest';
import { shortHash } from '../base/hash';
import { matches, type ObjectSelector, type Resource } from '../model/object';
import type { ArgoCdInstall, ClusterModel, Delivery, Unit } from '../model/units';
import { placeOf } from './call-sites';
import { Cluster } from './cluster';
import { ordered, resolveDependencies, type Edges } from './dependencies';
import type { GitOpsApp } from './gitops-app';
import { GitOpsChart } from './gitops-chart';
import { gatherResources } from './resources';
import { settingsOf } from './settings';
import { walkTree, type ChartNode } from './tree';

export interface Collected {
  readonly clusters: readonly ClusterModel[];
  readonly findings: readonly Finding[];
}

export function collect(app: GitOpsApp, only?: string): Collected {
  const tree = walkTree(app);
  throwOnErrors(tree.findings);
  const dependencies = resolveDependencies(tree);
  const chartsByCluster = groupBy(tree.charts, ({ cluster }) => cluster);
  const hasLooseCharts = chartsByCluster.has(undefined) || tree.clusters.length === 0;
  if (app.props.context && !hasLooseCharts) {
    throw new InputError({
      place: placeOf(app),
      message: "the app's context has no effect, as all its charts are in clusters",
      fix: 'give each Cluster its own context',
    });
  }
  const scopes =
    only === undefined ? [...(hasLooseCharts ? [undefined] : []), ...tree.clusters] : [pickCluster(app, only)];
  const clusters = scopes.map((scope) => ({
    scope,
    settings: settingsOf(app.props, scope?.node.id, scope?.props),
    charts: chartsByCluster.get(scope) ?? [],
  }));
  const { resources, knownCrds, findings } = gatherResources(app, clusters, dependencies.objects, only === undefined);
  return {
    findings,
    clusters: clusters.map((cluster) => ({
      settings: {
        ...cluster.settings,
        existing: [...cluster.settings.existing, ...neededFromOutside(cluster.charts, resources)],
      },
      units: unitsOf(cluster.charts, dependencies.charts, resources),
      knownCrds: knownCrds.get(cluster) ?? [],
      argocd: installOf(cluster.charts),
      locate: () => placeOf(cluster.scope ?? app),
    })),
  };
}

/** The objects of one chart and the charts inside it, as they stand now. */
export function collectChart(app: GitOpsApp, chart: Chart): Resource[] {
  const { charts } = walkTree(chart);
  const { cluster } = charts[0];
  const settings = settingsOf(app.props, cluster?.node.id, cluster?.props);
  return [...gatherResources(app, [{ settings, charts }], new Map(), false).resources.values()].flat();
}

export function pickCluster(app: GitOpsApp, name: string): Cluster {
  const clusters = app.node.children.filter((child) => child instanceof Cluster);
  const picked = clusters.find(({ node }) => node.id === name);
  if (picked) return picked;
  const names = clusters.map(({ node }) => node.id);
  throw new RunError({
    message: `main.ts has no cluster ${name}`,
    fix: names.length > 0 ? suggest(name, names) : 'leave out --cluster',
  });
}

function neededFromOutside(nodes: readonly ChartNode[], resources: Map<Chart, Resource[]>): ObjectSelector[] {
  const isMadeHere = (selector: ObjectSelector): boolean =>
    nodes.some(({ chart }) => resources.get(chart)?.some(({ object }) => matches(object, selector)));
  return nodes
    .flatMap(({ chart }) => (chart instanceof GitOpsChart ? chart.needs : []))
    .filter((selector) => !isMadeHere(selector));
}

function unitsOf(nodes: readonly ChartNode[], edges: Edges<Chart>, resources: Map<Chart, Resource[]>): Unit[] {
  const units = new Map(nodes.map((node) => [node.chart, unitOf(node, resources.get(node.chart) ?? [])]));
  const inOrder = ordered(units.keys(), edges).map((chart) => {
    const unit = units.get(chart) as Unit;
    for (const dependency of edges.get(chart) ?? []) unit.dependsOn.add(units.get(dependency) as Unit);
    return unit;
  });
  for (const unit of inOrder.toReversed()) {
    for (const dependency of unit.delivery === 'bootstrap' ? unit.dependsOn : []) {
      if (dependency.delivery === 'root') {
        const message = `is applied before Argo CD runs, but depends on ${dependency.name}, which Argo CD installs`;
        throw new InputError({ subject: unit.name, place: unit.locate(), message, fix: 'remove the dependency' });
      }
      dependency.delivery = 'bootstrap';
    }
  }
  return inOrder;
}

function unitOf(node: ChartNode, resources: Resource[]): Unit {
  const { chart } = node;
  const { namespaceLabels, application } =
    chart instanceof GitOpsChart ? chart.options : ({} as GitOpsChart['options']);
  const locate: Unit['locate'] = () => placeOf(chart);
  return {
    name: nameOf(node),
    namespace: chart.namespace,
    namespaceLabels,
    application,
    resources,
    locate,
    delivery: deliveryOf(node),
    dependsOn: new Set(),
  };
}

function deliveryOf({ chart, parent }: ChartNode): Delivery {
  const own = chart instanceof GitOpsChart ? chart.delivery : undefined;
  return own ?? (parent && deliveryOf(parent) === 'bootstrap' ? 'bootstrap' : 'workload');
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
  const [first, second] = nodes.flatMap(({ chart }) => (chart instanceof GitOpsChart && chart.install ? [chart] : []));
  if (!second) return first?.install;
  throw new InputError({
    subject: second.node.path,
    place: placeOf(second),
    message: `${first.node.path} already installs Argo CD here`,
    fix: 'give each ArgoCd a Cluster of its own',
  });
}
