// What a chart may learn of the cluster that it stands in.
import type { IConstruct } from 'constructs';
import { remember } from '../../src/base/remember';
import { Cluster } from '../../src/constructs/cluster';
import type { GitOpsApp } from '../../src/constructs/gitops-app';
import { GitOpsChart } from '../../src/constructs/gitops-chart';
import { badProps } from '../../src/constructs/props/parse';
import { settingsOf, type ClusterSettings } from '../../src/constructs/settings';
import { isSystemNamespace } from '../../src/layout/namespaces';
import { matches } from '../../src/model/object';
import type { ArgoCdInstall } from '../../src/model/units';

const claims = new WeakMap<IConstruct, Map<string, string>>();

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

export function createsNamespace(construct: IConstruct, name: string): boolean {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
  return (
    !isSystemNamespace(name) && !settingsAround(construct)?.existing.some((selector) => matches(namespace, selector))
  );
}

/** Takes something that only one construct in a cluster may have. */
export function claim(by: IConstruct, what: string, fix: string): void {
  const owners = remember(claims, clusterScopeOf(by), () => new Map<string, string>());
  if (owners.has(what)) badProps(by.node.path, `${owners.get(what)} already has ${what}`, fix);
  owners.set(what, by.node.path);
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
