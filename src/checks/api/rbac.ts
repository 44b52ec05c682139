import type { ApiRule } from '../rule';
import { among, at, forbids, has, is, needs, when } from './constraints';
import { pathSegment, subdomain } from './formats';

export const RBAC = 'rbac.authorization.k8s.io';

const subjects = at(
  'subjects[]',
  at('kind', among('ServiceAccount', 'User', 'Group')),
  when(is('kind', 'ServiceAccount'), at('name', subdomain), forbids('apiGroup', 'for a ServiceAccount')),
  when(is('kind', 'User', 'Group'), at('apiGroup', among(RBAC))),
);

export const invalidRbac: ApiRule = {
  name: 'invalid-rbac',
  types: {
    PolicyRule: [
      when(has('nonResourceURLs'), forbids('apiGroups resources resourceNames', 'beside nonResourceURLs in one rule')),
      when(
        (rule) => rule.get('nonResourceURLs').isBlank,
        needs('apiGroups', 'list the groups; the core group is ""'),
        needs('resources'),
      ),
    ],
    Role: [forbids('rules[].nonResourceURLs', 'in a Role, only in a ClusterRole')],
    AggregationRule: [needs('clusterRoleSelectors')],
    RoleRef: [at('apiGroup', among(RBAC)), at('name', pathSegment)],
    RoleBinding: [subjects, at('roleRef.kind', among('Role', 'ClusterRole'))],
    ClusterRoleBinding: [
      subjects,
      at('roleRef.kind', among('ClusterRole')),
      at('subjects[]', when(is('kind', 'ServiceAccount'), needs('namespace'))),
    ],
  },
};
