// Redis's password is made in the cluster, once, so no apply from any clone changes it.

import type { k8s } from 'cdk8s-plus-28';
import type { Install } from './install';
import { LOCKED_DOWN, NON_ROOT, type Pod } from './pod';

/** Not optional, so that a pod waits for the Job instead of starting without a password. */
export const REDIS_PASSWORD: k8s.EnvVar = {
  name: 'REDIS_PASSWORD',
  valueFrom: { secretKeyRef: { name: 'argocd-redis', key: 'auth' } },
};

export function redisPod({ values: { redis, global } }: Install): Pod {
  return {
    component: 'redis',
    values: { ...redis, extraArgs: [] },
    container: {
      image: `${redis.image.repository}:${redis.image.tag}`,
      imagePullPolicy: redis.image.imagePullPolicy || global.image.imagePullPolicy || 'IfNotPresent',
      args: [...redis.extraArgs, '--save', '', '--appendonly', 'no', '--requirepass $(REDIS_PASSWORD)'],
      ports: [{ name: 'redis', containerPort: 6379 }],
      env: [REDIS_PASSWORD],
      securityContext: LOCKED_DOWN,
    },
    spec: { serviceAccountName: 'default', securityContext: { ...NON_ROOT, runAsUser: 999 } },
  };
}

/** Creates the Secret argocd-redis unless it exists. */
export function redisPasswordPod({ values }: Install): Pod {
  return {
    component: 'redis-secret-init',
    values: values.redisSecretInit,
    container: { name: 'secret-init', command: ['argocd', 'admin', 'redis-initial-password'] },
    spec: { restartPolicy: 'OnFailure' },
  };
}
