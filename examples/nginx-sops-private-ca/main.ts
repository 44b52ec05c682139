// A home lab: Argo CD behind nginx, following a git server with a private CA, and Secrets committed with SOPS.
// ingress-nginx is retired and gets no patches. For a new cluster, start from the Traefik or Gateway API example.
import { ArgoCd, GitOpsApp, GitOpsChart, SecretValue } from 'argosmith';
import { ApiObject } from 'cdk8s';

// A folder of unpacked charts, for working without the network.
const localCharts = process.env.ARGOSMITH_CHARTS;
const domain = 'lab.example.com';

const app = new GitOpsApp({
  // This project lives in the repository's folder k8s/argocd.
  repo: { url: `https://git.${domain}/me/homelab.git`, revision: 'main', path: 'k8s/argocd/dist' },
  project: {
    name: 'homelab',
    sourceRepos: [`https://git.${domain}/me/*`, 'https://charts.example.com'],
    destinations: [{ server: 'https://kubernetes.default.svc', namespace: '*' }],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  },
  // Prune and self-heal are on by default.
  rootApplication: { name: 'homelab-root', spec: { syncPolicy: { syncOptions: ['CreateNamespace=true'] } } },
});

new ArgoCd(app, 'argocd', {
  chart: localCharts ? { path: `${localCharts}/argo-cd-10.1.1` } : { version: '10.1.1' },
  version: 'v3.5.13',
  namespaceLabels: {
    'pod-security.kubernetes.io/enforce': 'baseline',
    'pod-security.kubernetes.io/enforce-version': 'latest',
  },
  hostname: `argocd.${domain}`,
  ingress: { controller: 'nginx' }, // TLS goes all the way to the server
  tls: { issuerRef: { name: 'lab-ca' } },
  rbac: { defaultRole: 'role:readonly' },
  settings: { 'application.instanceLabelKey': 'argocd.argoproj.io/instance' },
  replicas: { controller: 2 },
  repoServerAutoscaling: { minReplicas: 2 },
  // The certificate alone, without its key:
  //   kubectl -n cert-manager get secret lab-ca -o jsonpath='{.data.tls\.crt}' | base64 -d > lab-ca.crt
  certificateAuthorities: { [`git.${domain}`]: 'lab-ca.crt' },
  sops: true,
});

// With `sops`, a workload's Secret is committed, encrypted to the cluster's own key.
const wiki = new GitOpsChart(app, 'wiki', { namespace: 'wiki' });
new ApiObject(wiki, 'database', {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'database' },
  stringData: { password: SecretValue.generated() },
});

app.synth();
