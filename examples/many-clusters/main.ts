// Two environments with an Argo CD each, in dist/staging and dist/prod. Production also deploys to two edge clusters.
import { Application, ApplicationSet, ArgoCd, Cluster, GitOpsApp, RemoteCluster, SecretValue } from 'argosmith';

const appsRepo = 'https://git.example.com/me/apps.git';

const app = new GitOpsApp({
  repo: { url: 'https://git.example.com/me/fleet.git', revision: 'main' },
});

const staging = new Cluster(app, 'staging', { context: 'admin@staging', kubernetesVersion: '1.34' });
const prod = new Cluster(app, 'prod', { context: 'admin@prod', kubernetesVersion: '1.33' });

for (const cluster of [staging, prod]) {
  const name = cluster.node.id;

  // Each cluster gets its own password and certificate.
  new ArgoCd(cluster, 'argocd', {
    hostname: `argocd.${name}.example.com`,
    ingress: { controller: 'traefik' },
    adminPassword: SecretValue.generated(),
    replicas: { server: cluster === prod ? 2 : 1 },
  });

  // Two sources: a chart, and its values from git.
  new Application(cluster, 'shop', {
    namespace: 'shop',
    sources: [
      {
        repoURL: 'https://charts.example.com',
        chart: 'shop',
        targetRevision: '2.4.0',
        helm: { valueFiles: [`$values/shop/${name}.yaml`] },
      },
      { repoURL: appsRepo, targetRevision: 'main', ref: 'values' },
    ],
  });
}

for (const site of ['east', 'west']) {
  new RemoteCluster(prod, `edge-${site}`, {
    server: `https://${site}.edge.example.com:6443`,
    token: SecretValue.fromEnv(`EDGE_${site.toUpperCase()}_TOKEN`),
    labels: { tier: 'edge' },
  });
}

new ApplicationSet(prod, 'kiosk', {
  generators: [{ clusters: { selector: { matchLabels: { tier: 'edge' } } } }],
  applicationName: 'kiosk-{{ .name }}',
  cluster: { server: '{{ .server }}' },
  namespace: 'kiosk',
  source: { repoURL: appsRepo, targetRevision: 'main', path: 'kiosk' },
});

app.synth();
