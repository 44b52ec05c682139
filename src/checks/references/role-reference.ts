import { RBAC } from '../api/rbac';
import type { Rule } from '../rule';
import { podsOf } from './pods';
import { isFromHelm, resolve } from './resolve';

/** A binding to a role that does not exist is accepted, and grants nothing. */
export const roleReference: Rule = {
  name: 'role-reference',
  check(inventory, report) {
    const namespacesWithPods = new Set(inventory.shared(podsOf).map((pod) => inventory.namespaceOf(pod)));
    for (const binding of inventory.all(`RoleBinding.${RBAC}`, `ClusterRoleBinding.${RBAC}`)) {
      const kind = binding.get('roleRef.kind').text;
      const role = {
        from: binding.get('roleRef.name'),
        groupKind: `${kind}.${RBAC}`,
        namespace: kind === 'Role' ? undefined : '',
        isWeak: isFromHelm(binding),
      };
      if (kind === 'Role' || kind === 'ClusterRole') resolve(inventory, report, role);
      for (const subject of binding.select('subjects[]')) {
        const namespace = subject.get('namespace').text || inventory.namespaceOf(binding);
        // An account in a namespace where nothing of ours runs is someone else's.
        if (subject.get('kind').text === 'ServiceAccount' && namespacesWithPods.has(namespace))
          resolve(inventory, report, {
            from: subject.get('name'),
            groupKind: 'ServiceAccount',
            namespace,
            isWeak: true,
          });
      }
    }
  },
};
