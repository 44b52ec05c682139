import type { Data } from '../base/data';
import type { ObjectSelector } from './object';
import type { Rule } from './rule';

export interface Waiver extends ObjectSelector {
  readonly rule: string;
}

/** The props that hold for one cluster: the app's, with its Cluster's over them. */
export interface ClusterSettings {
  /** Undefined for the charts that stand directly in the app. */
  readonly name?: string;
  readonly context?: string;
  readonly kubeconfig?: string;
  /** As major.minor.patch. */
  readonly kubernetesVersion: string;
  /** `path` is this cluster's own folder. */
  readonly repo?: { readonly url: string; readonly revision: string; readonly path: string };
  readonly seedImage?: string;
  readonly apiVersions: readonly string[];
  readonly crds: readonly string[];
  readonly namespaces?: Readonly<Record<string, { readonly labels?: Data; readonly annotations?: Data }>>;
  readonly existing: readonly ObjectSelector[];
  readonly cleartextSecrets: readonly string[];
  readonly rules: readonly Rule[];
  readonly waive: readonly Waiver[];
  readonly project?: ProjectSettings;
  readonly rootApplication?: { readonly name?: string; readonly namespace?: string; readonly spec?: Data };
}

interface ProjectSettings {
  readonly name?: string;
  readonly description?: string;
  readonly sourceRepos?: readonly string[];
  readonly destinations?: readonly Data[];
  readonly clusterResourceWhitelist?: readonly Data[];
  readonly spec?: Data;
}
