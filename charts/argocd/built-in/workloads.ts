import type { k8s } from 'cdk8s-plus-28';
import type { Checksums } from './config';
import { nameLabel, type Component, type Install } from './install';
import { podTemplate, type Pod } from './pod';
import { applicationSetPod, controllerPod, repoServerPod, serverPod } from './programs';
import { redisPasswordPod, redisPod } from './redis';
import type { Values } from './values';

type Autoscaling = Values['server']['autoscaling'];

export function addWorkloads(install: Install, checksums: Checksums): void {
  const { k8s, scope, values } = install;
  addDeployment(install, serverPod(install, checksums), values.server);
  addDeployment(install, repoServerPod(install, checksums), values.repoServer);
  addDeployment(install, applicationSetPod(install, checksums), values.applicationSet);
  addDeployment(install, redisPod(install), { replicas: 1 });

  new k8s.KubeStatefulSet(scope, 'application-controller', {
    metadata: install.metadataOf('application-controller'),
    spec: {
      replicas: values.controller.replicas,
      revisionHistoryLimit: 5,
      serviceName: install.nameOf('application-controller'),
      selector: { matchLabels: install.selectorOf('application-controller') },
      template: podTemplate(install, controllerPod(install, checksums)),
    },
  });
  new k8s.KubeJob(scope, 'redis-secret-init', {
    metadata: install.metadataOf('redis-secret-init'),
    spec: { ttlSecondsAfterFinished: 60, template: podTemplate(install, redisPasswordPod(install)) },
  });
}

function addDeployment(
  install: Install,
  pod: Pod,
  { replicas, autoscaling }: { replicas: number; autoscaling?: Autoscaling },
): void {
  const { component } = pod;
  // A selector cannot change, and the chart's for Redis has no instance label.
  const matchLabels = component === 'redis' ? nameLabel(component) : install.selectorOf(component);
  new install.k8s.KubeDeployment(install.scope, component, {
    metadata: install.metadataOf(component),
    spec: {
      replicas: autoscaling?.enabled ? undefined : replicas,
      revisionHistoryLimit: 3,
      selector: { matchLabels },
      template: podTemplate(install, pod),
    },
  });
  if (autoscaling?.enabled) addAutoscaler(install, component, autoscaling);
}

function addAutoscaler(install: Install, component: Component, autoscaling: Autoscaling): void {
  const metric = (name: string, averageUtilization: number | null): k8s.MetricSpecV2[] =>
    averageUtilization
      ? [{ type: 'Resource', resource: { name, target: { type: 'Utilization', averageUtilization } } }]
      : [];
  new install.k8s.KubeHorizontalPodAutoscalerV2(install.scope, `${component}-autoscaler`, {
    metadata: install.metadataOf(component),
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: install.nameOf(component) },
      minReplicas: autoscaling.minReplicas,
      maxReplicas: autoscaling.maxReplicas,
      metrics: [
        ...metric('memory', autoscaling.targetMemoryUtilizationPercentage),
        ...metric('cpu', autoscaling.targetCPUUtilizationPercentage),
      ],
    },
  });
}
