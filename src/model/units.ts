import type { Data } from '../base/data';
// The plain data that flows from constructs to files.
import type { Finding, Place } from '../base/errors/finding';
import type { Workspace } from '../base/workspace';
import type { SecretValue } from '../constructs/secret-value';
import type { ClusterSettings } from '../constructs/settings';
import type { SecretState } from '../secrets/state';
import type { Resource } from './object';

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
  /** The `argosmith secret show` name of the admin password, 'supplied' if it is the user's own, or undefined if Argo CD makes one. */
  readonly adminPassword?: string;
  /** Set when Secrets under workloads/ are committed, encrypted with SOPS. */
  readonly sops?: { readonly plugin: string; readonly recipient: SecretValue };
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
}

export interface ClusterModel {
  readonly settings: ClusterSettings;
  /** Each after those that it depends on. */
  readonly units: readonly Unit[];
  /** CRDs that the cluster has but the app does not install. */
  readonly knownCrds: readonly Resource[];
  readonly argocd?: ArgoCdInstall;
  readonly locate: () => Place | undefined;
}

/** A file before it has text. Its objects hold tokens in place of secrets. */
export interface PlannedFile {
  /** From the cluster's output folder, with forward slashes. */
  readonly path: string;
  /** `local` is a Secret that is never committed, `sops` one that we encrypt, and `sealed` a file that the user encrypted. */
  readonly form: 'plain' | 'local' | 'sops' | 'sealed';
  readonly resources: readonly Resource[];
  /** The name of the Application that follows it, if one does. */
  readonly owner?: string;
}

export interface OutputFile extends PlannedFile {
  /** From the app's output folder. */
  readonly path: string;
  /** Undefined if a secret is not available here. A file of that name on disk then stays as it is. */
  readonly content: string | Buffer | undefined;
  /** A local Secret that holds something generated and remembered. */
  readonly generated?: boolean;
}

export interface ClusterRendering extends ClusterModel {
  /** Its folder within the output folder: empty, or the cluster's name and a slash. */
  readonly prefix: string;
  /** In the order of their paths. */
  readonly files: readonly OutputFile[];
}

export interface Rendering {
  readonly workspace: Workspace;
  readonly clusters: readonly ClusterRendering[];
  /** The files of every cluster in `clusters`, with the .gitignore files. */
  readonly files: readonly OutputFile[];
  /** The prefix of the paths that `files` stands for: empty, unless one cluster was picked. */
  readonly scope: string;
  /** Warnings and notes. Errors are thrown. */
  readonly findings: readonly Finding[];
  /** Holds what was generated, until it is saved. */
  readonly secrets: SecretState;
  /** The names in the state that the files rest on. */
  readonly usedSecrets: ReadonlySet<string>;
}

export interface RenderOptions {
  /** Renders only this cluster. */
  readonly cluster?: string;
  /**
   * `make` generates what is missing, `read` only uses what is remembered, and `skip` reveals no secret at all.
   * @default 'read'
   */
  readonly secrets?: 'make' | 'read' | 'skip';
  /** Remembered secrets to make anew. */
  readonly rotate?: readonly string[];
}
