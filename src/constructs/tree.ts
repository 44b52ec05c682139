import { ApiObject, Chart, Include } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Finding } from '../base/errors/finding';
import { placeOf } from './call-sites';
import { Cluster } from './cluster';

export interface ChartNode {
  readonly chart: Chart;
  readonly parent?: ChartNode;
  readonly cluster?: Cluster;
  readonly objects: ApiObject[];
}

export interface Tree {
  /** Each before the charts inside it. */
  readonly charts: ChartNode[];
  readonly clusters: Cluster[];
  readonly dependencies: (readonly [dependent: IConstruct, dependency: IConstruct])[];
  readonly findings: Finding[];
}

/** The one walk over the constructs. */
export function walkTree(root: IConstruct): Tree {
  const tree: Tree = { charts: [], clusters: [], dependencies: [], findings: [] };
  const visit = (construct: IConstruct, outerCluster?: Cluster, outerChart?: ChartNode): void => {
    const { node } = construct;
    let [cluster, chart] = [outerCluster, outerChart];
    if (ApiObject.isApiObject(construct)) chart?.objects.push(construct as ApiObject);
    else if (Chart.isChart(construct))
      tree.charts.push((chart = { chart: construct, parent: outerChart, cluster, objects: [] }));
    else if (construct instanceof Cluster) tree.clusters.push((cluster = construct));
    else if (construct instanceof Include) tree.findings.push(stockInclude(construct));

    for (const message of node.validate())
      tree.findings.push({ severity: 'error', subject: node.path, place: placeOf(construct), message });
    for (const dependency of node.dependencies) tree.dependencies.push([construct, dependency]);
    for (const child of node.children) visit(child, cluster, chart);
  };
  visit(
    root,
    root.node.scopes.find((scope) => scope instanceof Cluster),
  );
  return tree;
}

/** cdk8s's Helm is an Include too. Both have read their YAML, wrongly or not, before we see them. */
function stockInclude(construct: IConstruct): Finding {
  return {
    severity: 'error',
    subject: construct.node.path,
    place: placeOf(construct),
    message: "cdk8s's Include and Helm ignore YAML errors and change values such as dates, nulls and large numbers",
    fix: "use argosmith's Manifests or HelmRelease",
  };
}
