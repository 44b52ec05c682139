// Argo CD from the upstream chart, behind Traefik, with a self-signed certificate and a fixed admin password.
import { ArgoCd, GitOpsApp, SecretValue } from 'argosmith';

// A folder of unpacked charts, for working without the network.
const localCharts = process.env.ARGOSMITH_CHARTS;

// Without `repo`, kubectl delivers everything and Argo CD starts out empty.
const app = new GitOpsApp();

new ArgoCd(app, 'argocd', {
  chart: localCharts ? { path: `${localCharts}/argo-cd-10.1.1` } : { version: '10.1.1' },
  version: 'v3.5.13',
  hostname: 'argocd.example.com',
  // subPath: '/argocd', // adds a strip-prefix Middleware and attaches it
  ingress: { controller: 'traefik', name: 'argocd-server-ingress' },
  tls: { secretName: 'argocd-tls', organization: 'Example Lab', validityHours: 365 * 24 },
  adminPassword: SecretValue.generated(), // or SecretValue.fromEnv('ARGOCD_ADMIN_PASSWORD')
});

app.synth();
