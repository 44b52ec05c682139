// What a chart may learn of the cluster that it stands in.
import type { IConstruct } from 'constructs';
import { Cluster } from '../../src/app/cluster';
import type { GitOpsApp } from '../../src/app/gitops-app';
import { GitOpsChart } from '../../src/app/gitops-chart';
import type { ArgoCdInstall } from '../../src/app/model';
import { settingsOf, type ClusterSettings } from '../../src/app/settings';

/** The Cluster around a construct, or else the app. */
export function clusterScopeOf(construct: IConstruct): IConstruct {
  return construct.node.scopes.find((scope) => scope instanceof Cluster) ?? construct.node.root;
}

/** Undefined outside a GitOpsApp, which the chart's own constructor then reports. */
export function settingsAround(construct: IConstruct): ClusterSettings | undefined {
  const scope = clusterScopeOf(construct);
  const { props } = construct.node.root as Partial<GitOpsApp>;
  return props && (scope instanceof Cluster ? settingsOf(props, scope.node.id, scope.props) : settingsOf(props));
}

/** Ask at synth, since the ArgoCd may come later in main.ts. */
export function argoCdAround(construct: IConstruct): ArgoCdInstall | undefined {
  return installIn(clusterScopeOf(construct));
}

function installIn(construct: IConstruct): ArgoCdInstall | undefined {
  if (construct instanceof GitOpsChart && construct.install) return construct.install;
  for (const child of construct.node.children) {
    const install = child instanceof Cluster ? undefined : installIn(child);
    if (install) return install;
  }
  return undefined;
}
