import {
  parseOwnProps,
  deepMerge,
  settingsAround,
  GitOpsChart,
  chartPropsOf,
  badProps,
  type Data,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import { addObject, grantClusterRole } from '../shared/objects';
import { nameOrId } from '../shared/props';
import { harnessDelegateProps, type Delegate, type HarnessDelegateProps } from './props';
import { addUpgrader, leavingImagesToUpgrader } from './upgrader';

export type { HarnessDelegateProps };

const STATUS_PORT = 3460;
const RESOURCES = { requests: { cpu: '500m', memory: '2Gi' }, limits: { memory: '2Gi' } };

/** The agent through which Harness runs pipelines in this cluster. */
export class HarnessDelegate extends GitOpsChart {
  constructor(scope: Construct, id: string, given: HarnessDelegateProps) {
    const props = parseOwnProps(harnessDelegateProps, given, id, new.target !== HarnessDelegate);
    const delegate: Delegate = { ...props, name: nameOrId(props.name, id) };
    const isHealed = delegate.upgrader && settingsAround(scope, id).repo;
    if (isHealed && props.bootstrap)
      badProps(
        id,
        'in the bootstrap, the root Application would undo every upgrade',
        'remove bootstrap, or set upgrader: false',
      );
    if (props.replicas && props.autoscaling)
      badProps(id, 'replicas has no effect with autoscaling', 'remove one of them');
    super(scope, id, {
      ...chartPropsOf(props),
      application: isHealed ? leavingImagesToUpgrader(delegate) : props.application,
    });

    const { name, namespace, clusterRole, autoscaling, upgrader } = delegate;
    addObject(this, 'ServiceAccount', { name });
    const binding = clusterRole
      ? { name: `${namespace}-${name}-${clusterRole}` }
      : { name: `${name}-admin`, namespace };
    grantClusterRole(this, binding, clusterRole ?? 'admin', [{ kind: 'ServiceAccount', name, namespace }]);
    addObject(this, 'Secret', { name: `${name}-account-token` }, { stringData: { DELEGATE_TOKEN: delegate.token } });
    addObject(this, 'Deployment', { name, labels: labelsOf(name) }, { spec: deploymentSpec(delegate) });
    if (autoscaling) {
      const metrics = ['cpu', 'memory'].map((resource) => ({
        type: 'Resource',
        resource: { name: resource, target: { type: 'Utilization', averageUtilization: 70 } },
      }));
      addObject(
        this,
        'HorizontalPodAutoscaler',
        { name },
        { spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, ...autoscaling, metrics } },
      );
    }
    if (upgrader) addUpgrader(this, delegate, upgrader);
  }
}

function labelsOf(name: string): Record<string, string> {
  return { 'harness.io/name': name };
}

function deploymentSpec(delegate: Delegate): Data {
  const { name, autoscaling, replicas = 1 } = delegate;
  const probe = (initialDelaySeconds: number, failureThreshold: number): Data => ({
    httpGet: { path: '/api/health', port: STATUS_PORT },
    initialDelaySeconds,
    periodSeconds: 10,
    failureThreshold,
  });
  const container = {
    name: 'delegate',
    image: delegate.image,
    securityContext: { allowPrivilegeEscalation: false, runAsUser: 0 },
    ports: [{ containerPort: 8080 }],
    resources: deepMerge(RESOURCES, delegate.resources),
    startupProbe: probe(30, 15),
    livenessProbe: probe(10, 3),
    envFrom: [{ secretRef: { name: `${name}-account-token` } }],
    env: environmentOf(delegate),
  };
  const annotations = {
    'prometheus.io/scrape': 'true',
    'prometheus.io/port': String(STATUS_PORT),
    'prometheus.io/path': '/api/metrics',
  };
  return {
    replicas: autoscaling ? undefined : replicas,
    minReadySeconds: 120,
    selector: { matchLabels: labelsOf(name) },
    template: {
      metadata: { labels: labelsOf(name), annotations },
      spec: { serviceAccountName: name, terminationGracePeriodSeconds: 600, containers: [container] },
    },
  };
}

function environmentOf({
  accountId,
  managerEndpoint,
  name,
  namespace,
  tags,
  description,
  initScript,
  env,
}: Delegate): Data[] {
  const variables = {
    ACCOUNT_ID: accountId,
    MANAGER_HOST_AND_PORT: managerEndpoint,
    LOG_STREAMING_SERVICE_URL: `${managerEndpoint}/log-service/`,
    DELEGATE_NAME: name,
    DELEGATE_NAMESPACE: namespace,
    DELEGATE_TAGS: tags.join(','),
    DELEGATE_DESCRIPTION: description,
    INIT_SCRIPT: initScript,
    DEPLOY_MODE: 'KUBERNETES',
    DELEGATE_TYPE: 'KUBERNETES',
    NEXT_GEN: 'true',
    CLIENT_TOOLS_DOWNLOAD_DISABLED: 'true',
    DYNAMIC_REQUEST_HANDLING: 'false',
    JAVA_OPTS: '-Xms64M',
    ...env,
  };
  // The kubelet would expand $(NAME) and halve $$, both of which mean something else in a script.
  return Object.entries(variables).map(([key, value]) => ({
    name: key,
    value: value.replace(/\$(?=[$(])/g, '$$$$') || undefined,
  }));
}
