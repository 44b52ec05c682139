import type { k8s } from 'cdk8s-plus-28';
import type { Component, Install } from './install';

const READ = ['get', 'list', 'watch'];
const WRITE = ['create', 'update', 'patch', 'delete'];
const ALL = [...READ, ...WRITE];
const ARGO = 'argoproj.io';
const ARGO_KINDS = ['applications', 'applicationsets', 'appprojects'];

function allow(verbs: string[], group: string, resources: string[], resourceNames?: string[]): k8s.PolicyRule {
  return { apiGroups: [group], resources, resourceNames, verbs };
}

const RECORD_EVENTS = allow(['create', 'list'], '', ['events']);

/** Redis has no account of its own. */
export function addRbac(install: Install): void {
  const { cm, params } = install.values.configs;
  const terminal = cm['exec.enabled'] === 'true' ? [allow(['create'], '', ['pods/exec'])] : [];
  const otherNamespaces = params['application.namespaces'] ? [allow(WRITE, ARGO, ['applications'])] : [];

  addAccount(install, 'repo-server', []);
  addAccount(install, 'redis-secret-init', [
    allow(['get'], '', ['secrets'], ['argocd-redis']),
    allow(['create'], '', ['secrets']),
  ]);
  addAccount(
    install,
    'application-controller',
    [
      allow(READ, '', ['secrets', 'configmaps']),
      allow(ALL, ARGO, ARGO_KINDS),
      RECORD_EVENTS,
      allow(READ, 'apps', ['deployments']),
    ],
    [allow(['*'], '*', ['*']), { nonResourceUrLs: ['*'], verbs: ['*'] }],
  );
  addAccount(
    install,
    'server',
    [allow(ALL, '', ['secrets', 'configmaps']), allow(ALL, ARGO, ARGO_KINDS), RECORD_EVENTS, ...terminal],
    [
      allow(['get', 'patch', 'delete'], '*', ['*']),
      RECORD_EVENTS,
      allow(['get'], '', ['pods', 'pods/log']),
      allow([...READ, 'update'], ARGO, ['applications', 'applicationsets']),
      allow(['create'], 'batch', ['jobs']),
      allow(['create'], ARGO, ['workflows']),
      ...terminal,
      ...otherNamespaces,
    ],
  );
  addAccount(install, 'applicationset-controller', [
    allow(ALL, ARGO, ['applications', 'applicationsets', 'applicationsets/finalizers']),
    allow(['get', 'patch', 'update'], ARGO, ['applicationsets/status']),
    allow(READ, ARGO, ['appprojects']),
    allow([...READ, 'create', 'patch'], '', ['events']),
    allow(READ, '', ['secrets', 'configmaps']),
    // A name cannot be matched at creation.
    allow(['create'], 'coordination.k8s.io', ['leases']),
    allow(['get', 'update'], 'coordination.k8s.io', ['leases'], ['58ac56fa.applicationsets.argoproj.io']),
  ]);
}

function addAccount(
  install: Install,
  component: Component,
  rules: k8s.PolicyRule[],
  clusterRules?: k8s.PolicyRule[],
): void {
  const { k8s, scope, namespace } = install;
  const name = install.nameOf(component);
  const account = install.accountOf(component);
  const metadata = install.metadataOf(component);
  const binding = (kind: string): k8s.KubeRoleBindingProps => ({
    metadata,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name },
    subjects: [{ kind: 'ServiceAccount', name: account, namespace }],
  });

  new k8s.KubeServiceAccount(scope, `${component}-account`, { metadata: { ...metadata, name: account } });
  if (rules.length === 0) return;
  new k8s.KubeRole(scope, `${component}-role`, { metadata, rules });
  new k8s.KubeRoleBinding(scope, `${component}-binding`, binding('Role'));
  if (!clusterRules) return;
  new k8s.KubeClusterRole(scope, `${component}-cluster-role`, { metadata, rules: clusterRules });
  new k8s.KubeClusterRoleBinding(scope, `${component}-cluster-binding`, binding('ClusterRole'));
}
