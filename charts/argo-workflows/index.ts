import {
  parseOwnProps,
  deepMerge,
  GitOpsChart,
  badProps,
  ARGO_WORKFLOWS_CHART,
  ARGO_WORKFLOWS_VERSION,
  type Data,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import { HelmRelease } from '../helm-release';
import { publish } from '../istio/publish';
import { addObject } from '../shared/objects';
import { createsNamespace } from '../shared/surroundings';
import { releaseOf, sourceOf } from '../shared/upstream';
import { argoWorkflowsProps, type ArgoWorkflowsProps, type AzureBlob } from './props';
import { addSso } from './sso';

export type { ArgoWorkflowsProps };

const RELEASE = 'argo-workflows';
const SERVER_PORT = 2746;
const WORKFLOW_ACCOUNT = 'argo-workflow';
const ARTIFACT_KEY = { name: 'argo-workflows-azure-blob', key: 'account-key' };
const FIXED_VALUES = [
  'nameOverride',
  'fullnameOverride',
  'namespaceOverride',
  'createAggregateRoles',
  'controller.workflowNamespaces',
  'workflow.serviceAccount.name',
  'server.name',
  'server.servicePort',
  'server.secure',
];

/**
 * Argo Workflows in stages: its Secrets, accounts and route, and then the upstream chart, whose server needs them to
 * start.
 */
export class ArgoWorkflows extends GitOpsChart {
  constructor(scope: Construct, id: string, given: ArgoWorkflowsProps = {}) {
    const props = parseOwnProps(argoWorkflowsProps, given, id, new.target !== ArgoWorkflows);
    const { namespace, gateway, hostname, sso, azureBlob } = props;
    // With sidecars, the gateway reaches the server over mutual TLS. Only a namespace that the app creates can be
    // labelled for that.
    const joinsMesh = gateway && createsNamespace(scope, namespace);
    super(scope, id, {
      namespace,
      namespaceLabels: joinsMesh ? { 'istio-injection': 'enabled', ...props.namespaceLabels } : props.namespaceLabels,
    });
    const subject = this.node.path;
    if (hostname && !gateway && !sso)
      badProps(subject, 'hostname has no effect without gateway or sso', 'set one of them');
    const namespaces = [...new Set([namespace, ...props.workflowNamespaces])];

    const config = new GitOpsChart(this, 'config', { namespace });
    publish(config, props, `${RELEASE}-server`, SERVER_PORT);
    const signIn =
      sso &&
      addSso(config, sso, {
        release: RELEASE,
        namespace,
        namespaces,
        hostname: hostname ?? badProps(subject, 'sso needs hostname for its redirect URL', 'set hostname'),
        artifactSecret: azureBlob && ARTIFACT_KEY.name,
      });

    const source = sourceOf(props, ARGO_WORKFLOWS_CHART);
    const isPinnedChart = 'version' in source.chart && source.chart.version === ARGO_WORKFLOWS_CHART.version;
    const values = {
      images: { tag: props.version ?? (isPinnedChart ? ARGO_WORKFLOWS_VERSION : undefined) },
      // The full CRDs come from a hook that downloads them from GitHub at every sync.
      crds: { full: false },
      workflow: { serviceAccount: { create: true, name: WORKFLOW_ACCOUNT } },
      controller: {
        workflowNamespaces: namespaces,
        workflowDefaults: { spec: deepMerge({ serviceAccountName: WORKFLOW_ACCOUNT }, props.workflowDefaults) },
      },
      // Istio takes a port's protocol from its name.
      server: { servicePortName: 'http', ...signIn },
      artifactRepository: azureBlob && addAzureBlob(config, azureBlob, namespaces),
    };
    const release = releaseOf(subject, props, values, {
      fixed: props.version ? [...FIXED_VALUES, 'images.tag'] : FIXED_VALUES,
      joined: ['server.extraEnv'],
    });
    new HelmRelease(this, RELEASE, { namespace, ...source, ...release }).addDependency(config);
  }
}

/**
 * A step's own pod uploads its artifacts, so every workflow namespace needs the key. Returns the chart's
 * `artifactRepository`.
 */
function addAzureBlob(config: Construct, store: AzureBlob, namespaces: readonly string[]): Data {
  const {
    storageAccount,
    accountKey,
    container,
    archiveLogs,
    endpoint = `https://${storageAccount}.blob.core.windows.net`,
  } = store;
  // Argo signs its requests for the account that it finds in the endpoint.
  if (!endpoint.split(/[./]/).includes(storageAccount))
    badProps(config.node.path, `azureBlob.endpoint is not that of account ${storageAccount}`, 'correct one of them');
  for (const namespace of namespaces)
    addObject(
      config,
      'Secret',
      { name: ARTIFACT_KEY.name, namespace },
      { stringData: { [ARTIFACT_KEY.key]: accountKey } },
    );
  return { archiveLogs, azure: { endpoint: endpoint.replace(/\/+$/, ''), container, accountKeySecret: ARTIFACT_KEY } };
}
