// Argo CD behind the Gateway API, with a certificate from cert-manager, which Argo CD itself installs.
import { ArgoCd, GitOpsApp, GitOpsChart, HelmRelease, SecretValue } from 'argosmith';
import { ApiObject } from 'cdk8s';

const app = new GitOpsApp({
  repo: { url: 'https://git.example.com/me/cluster.git', revision: 'main' },
});

// A Gateway of this class, an HTTPRoute, and a GRPCRoute on grpc.argocd.example.com for the argocd command.
new ArgoCd(app, 'argocd', {
  hostname: 'argocd.example.com',
  ingress: { controller: 'gateway', className: 'cilium' },
  tls: { issuerRef: { name: 'self-signed' } },
  adminPassword: SecretValue.generated(),
});

const certManager = new HelmRelease(app, 'cert-manager', {
  chart: { repo: 'https://charts.jetstack.io', name: 'cert-manager', version: 'v1.21.1' },
  renderedBy: 'argocd',
  namespace: 'cert-manager',
  values: { crds: { enabled: true } },
});

const issuers = new GitOpsChart(app, 'issuers');
issuers.addDependency(certManager);
new ApiObject(issuers, 'self-signed', {
  apiVersion: 'cert-manager.io/v1',
  kind: 'ClusterIssuer',
  metadata: { name: 'self-signed' },
  spec: { selfSigned: {} }, // or `acme`, for a public certificate
});

app.synth();
