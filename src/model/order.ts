import { isBuiltIn } from './kinds';
import type { KubeObject } from './object';

/** The stage of what can refuse other objects. */
export const ADMISSION = 80;

/** Each kind comes after the kinds that it may need. Webhooks come last, so that one without pods blocks nothing. */
const STAGES: readonly (readonly [number, string])[] = [
  [0, 'Namespace'],
  [10, 'CustomResourceDefinition'],
  [15, 'ResourceQuota LimitRange PriorityClass RuntimeClass StorageClass IngressClass NetworkPolicy'],
  [20, 'ServiceAccount'],
  [22, 'ClusterRole Role'],
  [24, 'ClusterRoleBinding RoleBinding'],
  [30, 'Secret ConfigMap'],
  [34, 'PersistentVolume'],
  [36, 'PersistentVolumeClaim'],
  [40, 'Service'],
  [50, 'Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Pod'],
  [55, 'Job CronJob'],
  [60, 'Ingress HorizontalPodAutoscaler PodDisruptionBudget'],
  [
    ADMISSION,
    'APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicyBinding MutatingAdmissionPolicyBinding',
  ],
];
const OTHER_BUILT_IN = 70;
const CUSTOM = 90;

const STAGE_OF_KIND = new Map(STAGES.flatMap(([stage, kinds]) => kinds.split(' ').map((kind) => [kind, stage])));

/** Objects are safe to apply in rising order of this number, from 0 to 90. */
export function stageOf(object: KubeObject): number {
  return isBuiltIn(object) ? (STAGE_OF_KIND.get(object.kind) ?? OTHER_BUILT_IN) : CUSTOM;
}
