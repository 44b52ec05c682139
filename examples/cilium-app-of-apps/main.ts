// Bare metal with Cilium: a load-balancer pool, Argo CD behind Cilium's ingress, and an app of apps from a private
// repository.
import { Application, ArgoCd, CiliumLoadBalancer, GitOpsApp, SecretValue } from 'argosmith';

// A folder of unpacked charts, for working without the network.
const localCharts = process.env.ARGOSMITH_CHARTS;
const appsRepo = 'https://git.example.com/me/apps.git';

// `argosmith apply` goes to this cluster and no other.
const app = new GitOpsApp({ kubeconfig: '~/.kube/homelab', context: 'admin@homelab' });

new CiliumLoadBalancer(app, 'default-pool', {
  ciliumVersion: '1.18.3',
  blocks: [{ start: '192.0.2.100', stop: '192.0.2.120' }, { cidr: '2001:db8:0:1::/112' }],
  l2Announcements: { name: 'default', externalIPs: true },
});

new ArgoCd(app, 'argocd', {
  chart: localCharts ? { path: `${localCharts}/argo-cd-10.1.1` } : { version: '10.1.1' },
  version: 'v3.5.13',
  releaseName: 'argo-cd',
  hostname: 'argocd.example.com',
  ingress: { controller: 'cilium' },
  set: [
    { name: 'configs.cm.timeout\\.reconciliation', value: '60s' },
    { name: 'dex.enabled', value: 'false' },
  ],
  repositories: [
    { name: 'app-of-apps-repo', url: appsRepo, username: 'git', password: SecretValue.fromEnv('GIT_TOKEN') },
    // Other kinds of credentials:
    //   { url: 'git@git.example.com:me/apps.git', sshPrivateKey: SecretValue.fromFile('deploy-key'), knownHosts: '...'
    // },
    //   { urlPrefix: 'https://github.com/me/', githubAppID: 1, githubAppInstallationID: 2, githubAppPrivateKey:
    // SecretValue.fromFile('app.pem') },
  ],
});

// Source and sync policy may be objects, or YAML as here.
new Application(app, 'app-of-apps', {
  namespace: 'argocd',
  cascadeDelete: true,
  source: `
    repoURL: ${appsRepo}
    targetRevision: main
    path: argocd
    directory:
      recurse: true`,
  syncPolicy: `
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - SkipDryRunOnMissingResource=true`,
});

app.synth();
