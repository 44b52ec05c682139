// The plain data that flows from constructs to files.

import type { Data } from '../base/data';
import type { Finding, Place } from '../base/errors/finding';
import type { Resource } from './object';
import type { Secret } from './secret';
import type { ClusterSettings } from './settings';

/**
 * How a chart reaches the cluster.
 * - `bootstrap`: kubectl and the seed Job apply it, and the root Application then follows it.
 * - `workload`: it gets a folder and an Application of its own.
 * - `root`: it consists of Applications, which the root Application creates.
 */
export type Delivery = 'bootstrap' | 'workload' | 'root';

/** What the rest of the app needs to know of its Argo CD. */
export interface ArgoCdInstall {
  readonly namespace: string;
  readonly url?: string;
  /** What a provider of single sign-on must allow as a redirect. */
  readonly callbackUrl?: string;
  /** Set if the props say how long its self-signed certificate lasts. */
  readonly certificate?: { readonly secret: string; readonly validityHours: number };
  /** Undefined where only the chart knows the version. */
  readonly image?: { readonly repository: string; readonly version: string };
  /**
   * The `argosmith secret show` name of the admin password, 'supplied' if it is the user's own, or undefined if Argo CD
   * makes one.
   */
  readonly adminPassword?: string;
  /** Set when Secrets under workloads/ are committed, encrypted with SOPS. */
  readonly sops?: { readonly plugin: string; readonly recipient: Secret };
  /** Set when Secrets are committed as SealedSecrets. */
  readonly sealing?: { readonly certificate: Secret | string; readonly pullSecrets: readonly unknown[] };
}

/** One chart, as plain data. */
export interface Unit {
  /** The name of its folder and Application. */
  readonly name: string;
  readonly namespace?: string;
  readonly namespaceLabels?: Readonly<Record<string, string>>;
  /** Merged over the spec of its Application. */
  readonly application?: Data;
  readonly dependsOn: Set<Unit>;
  readonly locate: () => Place | undefined;
  delivery: Delivery;
  resources: Resource[];
  /** Errors that may have cost it objects, or changed them. */
  errors?: readonly Finding[];
}

export interface ClusterModel {
  readonly settings: ClusterSettings;
  /** Each after those that it depends on. */
  readonly units: readonly Unit[];
  /** CRDs that the cluster has but the app does not install. */
  readonly knownCrds: readonly Resource[];
  readonly argocd?: ArgoCdInstall;
  /** Applies the user's patches to an object that the layout made, for the cluster or for one of its units. */
  readonly patchGenerated: (resource: Resource, unit?: Unit) => Resource;
  readonly locate: () => Place | undefined;
}
