// An application platform on Azure, in stages: Istio, then its gateways, Kiali and Argo Workflows.
// Argo CD renders the upstream charts, so this synth needs neither helm nor the network.
import {
  ArgoCd,
  ArgoWorkflows,
  GitOpsApp,
  IstioGateway,
  IstioMesh,
  Kiali,
  NamespaceAdmins,
  SecretValue,
} from 'argosmith';

const domain = 'platform.example.com';
const adminGroups = ['11111111-1111-1111-1111-111111111111']; // Entra ID object IDs

const app = new GitOpsApp({ repo: { url: 'https://git.example.com/me/platform.git', revision: 'main' } });
new ArgoCd(app, 'argocd');

// Mutual TLS is strict by default. To wait for an earlier stage, such as cert-manager: mesh.addDependency(stage).
const mesh = new IstioMesh(app, 'istio', {
  tracing: { zipkinAddress: 'zipkin.istio-system:9411' },
  cni: true,
  autoscaling: { minReplicas: 3, maxReplicas: 5 },
});

// Each gateway has its own pods, internal load balancer and certificate.
const gateway = (name: string, hosts: string[], dnsNames: string[], namespace?: string) =>
  new IstioGateway(app, name, {
    mesh,
    namespace,
    hosts,
    tls: { issuerRef: { name: 'letsencrypt' }, dnsNames, secretName: `${name}-tls` },
    internalSubnet: 'load-balancers',
    autoscaling: { minReplicas: 3, maxReplicas: 5 },
  });

const general = gateway('general', ['*'], [`*.${domain}`], 'ingress-general');
gateway('notebooks', [`notebooks.${domain}`], [`*.${domain}`]);
gateway('authenticated', ['*'], [`*.auth.${domain}`, `*.${domain}`]);
gateway('models', ['*'], [`*.${domain}`]);
gateway('restricted', ['*'], [`*.restricted.${domain}`, `*.${domain}`]);

const kiali = new Kiali(app, 'kiali', {
  mesh,
  gateway: general,
  hostname: `kiali.${domain}`,
  prometheusUrl: 'http://prometheus.monitoring:9090',
  grafana: {
    internalUrl: 'http://grafana.monitoring:80',
    externalUrl: `https://grafana.${domain}`,
    token: SecretValue.fromEnv('GRAFANA_TOKEN'),
  },
  resources: { requests: { cpu: '10m', memory: '128Mi' }, limits: { memory: '1Gi' } },
});

const workflows = new ArgoWorkflows(app, 'workflows', {
  gateway: general,
  hostname: `workflows.${domain}`,
  sso: {
    tenantId: '22222222-2222-2222-2222-222222222222',
    clientId: '33333333-3333-3333-3333-333333333333',
    clientSecret: SecretValue.fromEnv('WORKFLOWS_CLIENT_SECRET'),
    adminGroups,
  },
  azureBlob: { storageAccount: 'exampleworkflows', accountKey: SecretValue.fromEnv('WORKFLOWS_STORAGE_KEY') },
  workflowDefaults: { activeDeadlineSeconds: 8 * 3600, podGC: { strategy: 'OnPodCompletion' } },
});

new NamespaceAdmins(app, 'namespace-admins', {
  groups: adminGroups,
  namespaces: [mesh, general, kiali, workflows],
  apiGroups: ['networking.istio.io', 'security.istio.io', 'cert-manager.io', 'monitoring.coreos.com'],
});

app.synth();
