// What an object may do that it could not before: RBAC, access to the host, and admission webhooks.

import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../base/data';
import { groupKindOf, type KubeObject } from '../../../model/object';
import { select, text, texts } from './select';

const POD_SPECS = ['spec', 'spec.template.spec', 'spec.jobTemplate.spec.template.spec'];

/** A line for each new privilege. */
export function newPrivileges(before: KubeObject | undefined, after: KubeObject): string[] {
  const groupKind = groupKindOf(after);
  if (/^(Cluster)?Role\.rbac\.authorization\.k8s\.io$/.test(groupKind))
    return [...newAccess(before, after, 'verbs'), ...gained(aggregations, before, after)];
  if (/^(Cluster)?RoleBinding\.rbac\.authorization\.k8s\.io$/.test(groupKind)) return gained(bindings, before, after);
  if (groupKind.endsWith('WebhookConfiguration.admissionregistration.k8s.io')) return newWebhooks(before, after);
  return gained(groupKind === 'Namespace' ? podSecurity : hostAccess, before, after);
}

/** The facts that hold after, and did not before. */
export function gained<T>(factsOf: (value: T) => string[], before: T | undefined, after: T): string[] {
  const old = new Set(before === undefined ? [] : factsOf(before));
  return [...new Set(factsOf(after))].filter((fact) => !old.has(fact));
}

/** What the `rules` of a role or webhook cover that the old ones did not, however they are split and ordered. */
function newAccess(before: unknown, after: unknown, verbsKey: 'verbs' | 'operations'): string[] {
  const oldRules = select(before, 'rules');
  if (isDeepStrictEqual(oldRules, select(after, 'rules'))) return [];
  const covers = (rule: unknown, key: string, value: string): boolean =>
    texts(rule, key).some((own) => own === value || own === '*' || own === '*/*');
  const targets = select(after, 'rules').flatMap((rule) => {
    const names = texts(rule, 'resourceNames');
    const coversNames = (old: unknown): boolean => {
      const own = texts(old, 'resourceNames');
      return own.length === 0 || (names.length > 0 && names.every((name) => own.includes(name)));
    };
    const target = (name: string, isCovered: (old: unknown) => boolean): { name: string; verbs: string } => {
      const rules = oldRules.filter((old) => isCovered(old) && coversNames(old));
      const verbs = texts(rule, verbsKey).filter((verb) => !rules.some((old) => covers(old, verbsKey, verb)));
      return { name: names.length > 0 ? `${name} named ${names.join(' or ')}` : name, verbs: verbs.join(', ') };
    };
    return [
      ...texts(rule, 'nonResourceURLs').map((url) => target(url, (old) => covers(old, 'nonResourceURLs', url))),
      ...texts(rule, 'apiGroups').flatMap((group) =>
        texts(rule, 'resources').map((resource) =>
          target(
            group ? `${resource}.${group}` : resource,
            (old) => covers(old, 'apiGroups', group) && covers(old, 'resources', resource),
          ),
        ),
      ),
    ];
  });
  return [...groupBy(targets, ({ verbs }) => verbs)]
    .filter(([verbs]) => verbs)
    .map(([verbs, same]) => `${verbs} on ${[...new Set(same.map(({ name }) => name))].join(', ')}`);
}

function aggregations(role: KubeObject): string[] {
  const labels = Object.entries(role.metadata.labels ?? {});
  return [
    ...labels.flatMap(([key, value]) => (key.includes('/aggregate-to-') && value === 'true' ? `has ${key}` : [])),
    ...select(role, 'aggregationRule.clusterRoleSelectors').map((by) => `takes the rules of ${JSON.stringify(by)}`),
  ];
}

function bindings(binding: KubeObject): string[] {
  return select(binding, 'subjects').map((subject) => {
    const name = [...texts(subject, 'namespace'), ...texts(subject, 'name')].join('/');
    return `${text(subject, 'kind')} ${name} gets ${text(binding, 'roleRef.kind')} ${text(binding, 'roleRef.name')}`;
  });
}

function newWebhooks(before: KubeObject | undefined, after: KubeObject): string[] {
  const reach = (hook: unknown): string[] => [
    ...(text(hook, 'failurePolicy') === 'Ignore' ? [] : ['refuses requests while it is down']),
    ...['namespaceSelector', 'objectSelector', 'matchConditions'].map(
      (key) => `has ${key} ${JSON.stringify(select(hook, key))}`,
    ),
  ];
  return select(after, 'webhooks').flatMap((hook) => {
    const name = text(hook, 'name');
    const old = select(before, 'webhooks').find((other) => text(other, 'name') === name);
    const facts = [
      ...newAccess(old, hook, 'operations').map((access) => `sees ${access}`),
      ...gained(reach, old, hook).filter((fact) => old || !fact.endsWith(' []')),
    ];
    return facts.map((fact) => `${name} ${fact}`);
  });
}

function podSecurity({ metadata }: KubeObject): string[] {
  return metadata.labels?.['pod-security.kubernetes.io/enforce'] === 'privileged' ? ['admits privileged pods'] : [];
}

function hostAccess(object: KubeObject): string[] {
  const ofContainer = (container: unknown): string[] =>
    [
      ...['privileged', 'allowPrivilegeEscalation'].flatMap((key) =>
        text(container, `securityContext.${key}`) === 'true' ? key : [],
      ),
      ...(text(container, 'securityContext.runAsUser') === '0' ? ['runs as root'] : []),
      ...texts(container, 'securityContext.capabilities.add').map((name) => `capability ${name}`),
      ...texts(container, 'ports.hostPort').map((port) => `hostPort ${port}`),
    ].map((fact) => `container ${text(container, 'name')}: ${fact}`);
  return POD_SPECS.flatMap((path) => select(object, path)).flatMap((pod) => [
    ...['hostNetwork', 'hostPID', 'hostIPC'].filter((key) => text(pod, key) === 'true'),
    ...(text(pod, 'securityContext.runAsUser') === '0' ? ['runs as root'] : []),
    ...texts(pod, 'volumes.hostPath.path').map((path) => `hostPath ${path}`),
    ...[...select(pod, 'initContainers'), ...select(pod, 'containers')].flatMap(ofContainer),
  ]);
}
