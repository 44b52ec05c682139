// A whole platform in two clusters, each with its own Argo CD. An app comes from Kustomize overlays, the teams'
// namespaces from a Helm chart, and the policies from plain YAML.

import { ArgoCd, Cluster, GitOpsApp, GitOpsChart, HelmRelease, Kustomization, Manifests, SecretValue } from 'argosmith';
import { ApiObject } from 'cdk8s';

const app = new GitOpsApp({ repo: { url: 'https://git.example.com/me/platform.git', revision: 'main' } });

/** All that differs, besides the overlays. To promote a release, copy staging's tag to prod. */
const environments = {
  staging: { domain: 'staging.example.com', shopTag: '1.5.0', pods: 20 },
  prod: { domain: 'example.com', shopTag: '1.4.2', pods: 100 },
};

for (const [name, { domain, shopTag, pods }] of Object.entries(environments)) {
  const cluster = new Cluster(app, name, { context: name });

  new ArgoCd(cluster, 'argocd', {
    hostname: `argocd.${domain}`,
    ingress: { controller: 'traefik' },
    adminPassword: SecretValue.generated(),
    sealedSecrets: true,
  });

  new Manifests(cluster, 'policies', { path: 'policies' });

  for (const team of ['shop', 'search']) {
    new HelmRelease(cluster, `tenant-${team}`, {
      chart: { path: 'charts/tenant' },
      namespace: team,
      namespaceLabels: { 'pod-security.kubernetes.io/enforce': 'baseline' },
      values: { group: `${team}-developers`, pods },
    });
  }

  const shop = new Kustomization(cluster, 'shop', {
    path: `apps/shop/overlays/${name}`,
    namespace: 'shop',
    edit: { images: [{ name: 'registry.example.com/shop', newTag: shopTag }] },
    // In prod, a person starts each sync.
    application: name === 'prod' ? { syncPolicy: { automated: null } } : undefined,
  });

  // Each cluster gets a key of its own, which is committed sealed.
  new ApiObject(new GitOpsChart(shop, 'secrets', { inParent: true }), 'session', {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'session' },
    stringData: { SESSION_KEY: SecretValue.generated() },
  });
}

app.synth();
