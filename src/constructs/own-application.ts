// The props that say which Application delivers a chart's objects, and what metadata it has.

import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { deepMerge, type Data } from '../base/data';
import { remember } from '../base/remember';
import { SYNC_WAVE } from '../model/annotations';
import { declarationOf } from './declarations';
import type { Edges } from './dependencies';
import type { GitOpsChartProps } from './gitops-chart';
import { badProps } from './props/parse';

export function applicationMetadataOf({ applicationMetadata, syncWave }: GitOpsChartProps): Data | undefined {
  if (syncWave === undefined) return applicationMetadata;
  return deepMerge(applicationMetadata, { annotations: { [SYNC_WAVE]: String(syncWave) } });
}

/** The chart around one that is about to be made with `inParent`. */
export function hostFor(scope: Construct, id: string, props: GitOpsChartProps): Chart {
  for (const idle of ['application', 'applicationMetadata', 'syncWave', 'bootstrap', 'namespaceLabels'] as const)
    if (props[idle] !== undefined) badProps(id, `${idle} has no effect with inParent`, 'give it to the outer chart');
  const host = scope.node.scopes.findLast(Chart.isChart);
  if (host && declarationOf(host).delivery !== 'root') return host;
  return badProps(
    id,
    'inParent is set, but no chart around this one has objects to deliver',
    'make its scope one that has',
  );
}

/** The chart whose Application delivers this one's objects. */
export function hostOf(chart: Chart): Chart {
  return declarationOf(chart).inParent ? hostOf(Chart.of(chart.node.scope as Chart)) : chart;
}

/** A dependency of such a chart, or on it, is its host's. */
export function betweenHosts(edges: Edges<Chart>): Edges<Chart> {
  const result: Edges<Chart> = new Map();
  for (const [chart, dependencies] of edges) {
    const host = hostOf(chart);
    const known = remember(result, host, () => new Set<Chart>());
    for (const dependency of dependencies) if (hostOf(dependency) !== host) known.add(hostOf(dependency));
  }
  return result;
}
