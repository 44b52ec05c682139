import { getPath } from '../../base/data';
import { groupKindOf, type KubeObject } from '../../model/object';
import type { FieldChange } from './fields';

const SELECTOR = /^spec\.selector\./;
const ROLE_REF = /^roleRef\./;

/** The fields that the API server refuses to change, as patterns over a path with a dot after each key. */
const IMMUTABLE: Readonly<Record<string, RegExp>> = {
  'ClusterRoleBinding.rbac.authorization.k8s.io': ROLE_REF,
  'CustomResourceDefinition.apiextensions.k8s.io': /^spec\.(group|scope|names\.(kind|plural))\./,
  'DaemonSet.apps': SELECTOR,
  'Deployment.apps': SELECTOR,
  'IngressClass.networking.k8s.io': /^spec\.controller\./,
  'Job.batch':
    /^spec\.(selector|template|completions|completionMode|podFailurePolicy|successPolicy|backoffLimitPerIndex|managedBy)\./,
  PersistentVolume: /^spec\.(csi|nfs|hostPath|local|iscsi|fc|volumeMode)\./,
  PersistentVolumeClaim: /^spec\.(?!resources\.requests\.|volumeAttributesClassName\.)/,
  Pod: /^spec\.(?!(containers|initContainers)\.image\.|(activeDeadlineSeconds|tolerations|schedulingGates)\.)/,
  'PriorityClass.scheduling.k8s.io': /^(value|preemptionPolicy)\./,
  'ReplicaSet.apps': SELECTOR,
  'RoleBinding.rbac.authorization.k8s.io': ROLE_REF,
  'RuntimeClass.node.k8s.io': /^handler\./,
  Secret: /^type\./,
  Service: /^spec\.(clusterIP|clusterIPs|loadBalancerClass)\./,
  'StatefulSet.apps': /^spec\.(selector|serviceName|podManagementPolicy|volumeClaimTemplates)\./,
  'StorageClass.storage.k8s.io': /^(provisioner|parameters|reclaimPolicy|volumeBindingMode)\./,
};
const FROZEN_CONTENT = /^(data|stringData|binaryData|immutable)\./;

/** Whether the cluster, holding `before`, would refuse this change. */
export function isImmutable(before: KubeObject, { path }: FieldChange): boolean {
  const keys = path.map((step) => (typeof step === 'string' ? `${step}.` : '')).join('');
  const groupKind = groupKindOf(before);
  const isFrozen = (groupKind === 'Secret' || groupKind === 'ConfigMap') && before.immutable === true;
  return (
    (isFrozen && FROZEN_CONTENT.test(keys)) ||
    ((getPath(IMMUTABLE, [groupKind]) as RegExp | undefined)?.test(keys) ?? false)
  );
}
