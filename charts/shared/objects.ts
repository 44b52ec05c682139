// Built-in kinds as plain ApiObjects, so that these charts do not have to load cdk8s-plus.

import type { Data } from 'argosmith/kit';
import { ApiObject, type ApiObjectMetadata } from 'cdk8s';
import type { Construct } from 'constructs';

const RBAC = 'rbac.authorization.k8s.io';

const API_VERSIONS = {
  ClusterRoleBinding: `${RBAC}/v1`,
  ConfigMap: 'v1',
  CronJob: 'batch/v1',
  Deployment: 'apps/v1',
  HorizontalPodAutoscaler: 'autoscaling/v2',
  Role: `${RBAC}/v1`,
  RoleBinding: `${RBAC}/v1`,
  Secret: 'v1',
  ServiceAccount: 'v1',
};

type Metadata = ApiObjectMetadata & { readonly name: string };

export type Subject =
  | { readonly kind: 'Group'; readonly name: string }
  | { readonly kind: 'ServiceAccount'; readonly name: string; readonly namespace: string };

export interface Rule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
  readonly resourceNames?: readonly string[];
}

export function addObject(
  scope: Construct,
  kind: keyof typeof API_VERSIONS,
  metadata: Metadata,
  fields: Data = {},
): void {
  new ApiObject(scope, [kind, metadata.namespace, metadata.name].join(' '), {
    apiVersion: API_VERSIONS[kind],
    kind,
    metadata,
    ...fields,
  });
}

/** A ServiceAccount, and a Secret that the cluster fills with a token for it. */
export function addAccountWithToken(scope: Construct, account: Metadata, secretName: string): void {
  addObject(scope, 'ServiceAccount', account);
  const annotations = { 'kubernetes.io/service-account.name': account.name };
  addObject(scope, 'Secret', { name: secretName, annotations }, { type: 'kubernetes.io/service-account-token' });
}

/** Grants a ClusterRole in `metadata.namespace` or, without one, in the whole cluster. */
export function grantClusterRole(
  scope: Construct,
  metadata: Metadata,
  role: string,
  subjects: readonly Subject[],
): void {
  addObject(
    scope,
    metadata.namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata,
    binding('ClusterRole', role, subjects),
  );
}

/** A Role with these rules, and its binding. */
export function grantRules(
  scope: Construct,
  metadata: Metadata,
  rules: readonly Rule[],
  subjects: readonly Subject[],
): void {
  addObject(scope, 'Role', metadata, { rules });
  addObject(scope, 'RoleBinding', metadata, binding('Role', metadata.name, subjects));
}

function binding(kind: string, name: string, subjects: readonly Subject[]): Data {
  return {
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: subjects.map((subject) => (subject.kind === 'Group' ? { apiGroup: RBAC, ...subject } : subject)),
  };
}
