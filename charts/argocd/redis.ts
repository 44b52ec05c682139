import { getPath, type Data, type GitOpsChart } from 'argosmith/kit';

interface EnvVar {
  readonly name: string;
  readonly valueFrom?: { readonly secretKeyRef?: { optional?: boolean } };
}

/**
 * helm runs the chart's password Job before the pods. kubectl starts both at once, and a pod that
 * takes the password as optional would then run without it. A required one makes the pod wait.
 */
export function requireRedisPassword(chart: GitOpsChart, values: Data): void {
  const isExternal = getPath(values, ['redis', 'enabled']) === false && !getPath(values, ['redis-ha', 'enabled']);
  if (isExternal || getPath(values, ['redisSecretInit', 'enabled']) === false) return;
  const isControllerStateful = !getPath(values, ['controller', 'dynamicClusterDistribution']);
  for (const kind of isControllerStateful ? ['Deployment', 'StatefulSet'] : ['Deployment']) {
    chart.patch({ kind }, ({ spec }) => {
      const variables = (spec.template.spec.containers as { env?: EnvVar[] }[]).flatMap(({ env }) => env ?? []);
      for (const { name, valueFrom } of variables) {
        if (name === 'REDIS_PASSWORD' && valueFrom?.secretKeyRef?.optional) valueFrom.secretKeyRef.optional = false;
      }
    });
  }
}
