// Turns `addDependency` between any constructs into an order of charts, and of objects within a chart.

import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { InputError } from '../base/errors/finding';
import { dependencyOrder } from '../base/graph';
import { remember } from '../base/remember';
import { placeOf } from './call-sites';
import { Cluster } from './cluster';
import type { Tree } from './tree';

export type Edges<T> = Map<T, Set<T>>;

export interface Dependencies {
  readonly charts: Edges<Chart>;
  readonly objects: Edges<ApiObject>;
}

export function resolveDependencies(tree: Tree): Dependencies {
  const dependencies: Dependencies = { charts: new Map(), objects: new Map() };
  for (const [dependent, dependency] of tree.dependencies) {
    if (dependent === dependency) cycleError([dependent, dependency]);
    if (clusterOf(dependent) !== clusterOf(dependency)) {
      const message = `depends on ${dependency.node.path}, which is in another cluster`;
      throw new InputError({
        subject: dependent.node.path,
        place: placeOf(dependent),
        message,
        fix: 'remove the dependency: each cluster syncs on its own',
      });
    }
    const home = chartAround(dependent);
    const isInsideOneChart =
      home !== undefined && home === chartAround(dependency) && home !== dependent && home !== dependency;
    if (isInsideOneChart) connect(dependencies.objects, objectsOf(dependent), objectsOf(dependency));
    else connect(dependencies.charts, chartsOf(dependent), chartsOf(dependency));
  }
  return dependencies;
}

export function ordered<T extends IConstruct>(nodes: Iterable<T>, edges: Edges<T>): T[] {
  return dependencyOrder(nodes, (node) => edges.get(node) ?? [], cycleError);
}

function cycleError(cycle: IConstruct[]): never {
  const message = `dependency cycle: ${cycle.map(({ node }) => node.path).join(' -> ')}`;
  throw new InputError({ place: placeOf(cycle[0]), message, fix: 'remove one of these addDependency calls' });
}

/** Where one construct contains the other, the inner one's own parts are on its side only. */
function connect<T>(edges: Edges<T>, dependents: readonly T[], dependencies: readonly T[]): void {
  const [from, to] = [new Set(dependents), new Set(dependencies)];
  for (const node of dependents) if (to.has(node)) (dependents.length < dependencies.length ? to : from).delete(node);
  for (const node of from) {
    const known = remember(edges, node, () => new Set());
    for (const dependency of to) known.add(dependency);
  }
}

function clusterOf(construct: IConstruct): IConstruct | undefined {
  return construct.node.scopes.find((scope) => scope instanceof Cluster);
}

function chartAround(construct: IConstruct): Chart | undefined {
  return construct.node.scopes.findLast(Chart.isChart);
}

function chartsOf(construct: IConstruct): Chart[] {
  const around = chartAround(construct);
  const inside = construct.node.findAll().filter(Chart.isChart);
  return around && inside.length === 0 ? [around] : inside;
}

function objectsOf(construct: IConstruct): ApiObject[] {
  return construct.node.findAll().filter((child): child is ApiObject => ApiObject.isApiObject(child));
}
