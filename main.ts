import { ArgoCd, GitOpsApp, SecretValue } from 'argosmith';

const app = new GitOpsApp({
  repo: { url: 'https://git.example.com/me/homelab.git', revision: 'main' },
});

new ArgoCd(app, 'argocd', {
  hostname: 'argocd.example.com',
  ingress: { controller: 'traefik' },
  adminPassword: SecretValue.generated(),
  // chart: { version: '10.1.1' }, version: 'v3.5.13', // the upstream Helm chart in place of the built-in install
});

app.synth();
