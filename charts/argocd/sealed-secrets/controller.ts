// The Sealed Secrets controller, under the names that kubeseal looks for.

import { SEALED_SECRETS_IMAGE, getPath, type Data } from 'argosmith/kit';
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { addObject, grantClusterRole } from '../../shared/objects';

export const KEY_SECRET = 'sealed-secrets-key';

const NAME = 'sealed-secrets-controller';
const GROUP = 'bitnami.com';
const PORT = 8080;

/** It runs wherever Argo CD does, by the `global` part of its values. */
export function addController(scope: Construct, namespace: string, values: Data, image = SEALED_SECRETS_IMAGE): void {
  const labels = { 'app.kubernetes.io/name': NAME };
  const metadata = { name: NAME, labels };
  addCrd(scope);
  addObject(scope, 'ServiceAccount', metadata);
  new ApiObject(scope, `ClusterRole ${NAME}`, {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata,
    rules: [
      { apiGroups: [GROUP], resources: ['sealedsecrets'], verbs: ['get', 'list', 'watch'] },
      { apiGroups: [GROUP], resources: ['sealedsecrets/status'], verbs: ['update'] },
      { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list', 'watch', 'create', 'update'] },
      { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
    ],
  });
  grantClusterRole(scope, metadata, NAME, [{ kind: 'ServiceAccount', name: NAME, namespace }]);
  new ApiObject(scope, `Service ${NAME}`, {
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { selector: labels, ports: [{ name: 'http', port: PORT, targetPort: 'http' }] },
  });

  const probe = { httpGet: { path: '/healthz', port: 'http' } };
  const container = {
    name: 'controller',
    image,
    // A key that it made itself would be in no state, and so be lost with the cluster. The retries span about an hour.
    args: ['--key-renew-period=0', '--max-unseal-retries=20'],
    ports: [{ name: 'http', containerPort: PORT }],
    readinessProbe: probe,
    livenessProbe: probe,
    resources: { requests: { cpu: '10m', memory: '64Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'certificate', mountPath: '/etc/sealing', readOnly: true }],
  };
  const global = (key: string): unknown => getPath(values, ['global', key]);
  const isOpenShift = getPath(values, ['openshift', 'enabled']) === true;
  const pod = {
    serviceAccountName: NAME,
    imagePullSecrets: global('imagePullSecrets'),
    nodeSelector: global('nodeSelector') ?? { 'kubernetes.io/os': 'linux' },
    tolerations: global('tolerations'),
    priorityClassName: global('priorityClassName'),
    securityContext: {
      runAsNonRoot: true,
      runAsUser: isOpenShift ? undefined : 1001,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [container],
    // It reads its key through the API, once. The volume makes it wait for that key, and restart with a new one.
    volumes: [
      { name: 'certificate', secret: { secretName: KEY_SECRET, items: [{ key: 'tls.crt', path: 'tls.crt' }] } },
    ],
  };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
  addObject(scope, 'Deployment', metadata, { spec });
}

function addCrd(scope: Construct): void {
  const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const encryptedData = { type: 'object', additionalProperties: { type: 'string' } };
  const spec = { type: 'object', required: ['encryptedData'], properties: { encryptedData, template: anything } };
  const version = {
    name: 'v1alpha1',
    served: true,
    storage: true,
    subresources: { status: {} },
    schema: { openAPIV3Schema: { type: 'object', required: ['spec'], properties: { spec, status: anything } } },
    additionalPrinterColumns: [
      { name: 'Synced', type: 'string', jsonPath: '.status.conditions[0].status' },
      { name: 'Status', type: 'string', jsonPath: '.status.conditions[0].message' },
    ],
  };
  new ApiObject(scope, 'CustomResourceDefinition sealedsecrets', {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `sealedsecrets.${GROUP}` },
    spec: {
      group: GROUP,
      names: { kind: 'SealedSecret', listKind: 'SealedSecretList', plural: 'sealedsecrets', singular: 'sealedsecret' },
      scope: 'Namespaced',
      versions: [version],
    },
  });
}
