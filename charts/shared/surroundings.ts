// What a chart may learn of the cluster that it stands in.

import {
  remember,
  Cluster,
  clusterScopeOf,
  declarationOf,
  settingsAround,
  GitOpsChart,
  badProps,
  isSystemNamespace,
  matches,
  type ArgoCdInstall,
} from 'argosmith/kit';
import type { IConstruct } from 'constructs';

const claims = new WeakMap<IConstruct, Map<string, string>>();

export function createsNamespace(construct: IConstruct, name: string): boolean {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
  return (
    !isSystemNamespace(name) && !settingsAround(construct).existing.some((selector) => matches(namespace, selector))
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
  const own = construct instanceof GitOpsChart && declarationOf(construct).install;
  if (own) return own;
  for (const child of construct.node.children) {
    const install = child instanceof Cluster ? undefined : installIn(child);
    if (install) return install;
  }
  return undefined;
}
