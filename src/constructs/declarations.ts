// What our constructs know beyond cdk8s's. It is kept beside them, so that no field of a subclass can collide with it.

import type { Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Data } from '../base/data';
import { remember } from '../base/remember';
import type { Workspace } from '../base/workspace';
import type { KustomizationRequest } from '../model/kustomization';
import type { ObjectSelector, Resource } from '../model/object';
import type { RemoteFile, Wanted } from '../model/pins';
import type { ReleaseRequest } from '../model/release';
import type { ClusterSettings } from '../model/settings';
import type { ArgoCdInstall, Delivery } from '../model/units';
import type { CheckedAppProps, CheckedClusterProps } from './props/app';
import { badProps } from './props/parse';
import { settingsOf } from './settings';

export interface AppDeclaration {
  readonly props: CheckedAppProps;
  readonly workspace: Workspace;
}

/** What a chart asks for besides its ApiObjects. */
export interface ChartDeclaration {
  namespaceLabels?: Readonly<Record<string, string>>;
  /** Merged over the spec of its Application. */
  application?: Data;
  applicationMetadata?: Data;
  /** Its objects go into the Application of the chart around it. */
  inParent?: boolean;
  /** Undefined leaves it to the chart around this one. */
  delivery?: Delivery;
  /** Gives plain objects that belong to the chart, at each synth. */
  resources?: (workspace: Workspace) => Resource[];
  /** A Helm release whose objects belong to the chart. */
  release?: ReleaseRequest;
  /** A Kustomize build whose objects belong to the chart. */
  kustomization?: KustomizationRequest;
  /** Files to download, whose objects belong to the chart. */
  urls?: readonly Wanted<RemoteFile>[];
  /** Set by the chart that installs Argo CD. */
  install?: ArgoCdInstall;
  /** Objects that the chart takes to exist, whether this app makes them or not. */
  readonly needs: ObjectSelector[];
}

export const declaredApps = new WeakMap<IConstruct, AppDeclaration>();
export const declaredClusters = new WeakMap<IConstruct, CheckedClusterProps>();
const declaredCharts = new WeakMap<Chart, ChartDeclaration>();

/** The declaration of a chart, to read or to fill in. */
export function declarationOf(chart: Chart): ChartDeclaration {
  return remember(declaredCharts, chart, () => ({ needs: [] }));
}

/** The app that a construct stands in. */
export function appAround(construct: IConstruct, subject = construct.node.path): AppDeclaration {
  const fix = 'use `new GitOpsApp()` in place of `new App()`';
  return declaredApps.get(construct.node.root) ?? badProps(subject, 'this chart only works in a GitOpsApp', fix);
}

export function workspaceOf(construct: IConstruct): Workspace {
  return appAround(construct).workspace;
}

/** The Cluster around a construct, or else the app. */
export function clusterScopeOf(construct: IConstruct): IConstruct {
  return construct.node.scopes.find((scope) => declaredClusters.has(scope)) ?? construct.node.root;
}

/** The settings of the cluster that a construct stands in. */
export function settingsAround(construct: IConstruct, subject?: string): ClusterSettings {
  const scope = clusterScopeOf(construct);
  const own = declaredClusters.get(scope);
  const { props, workspace } = appAround(construct, subject);
  return settingsOf(props, workspace.rootDir, own && scope.node.id, own);
}
