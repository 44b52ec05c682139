// The main.ts of the platform.

import { GIT_URL } from './site.mts';

/** What differs between runs. */
export interface Variation {
  /** @default one, directly in the app */
  readonly clusters?: number;
  /** A number in the manifest. */
  readonly edit?: number;
  /** A number in kube-prometheus-stack's values. */
  readonly retention?: number;
  /** main.ts makes a custom resource with the class that `argosmith types` wrote. */
  readonly isTyped?: boolean;
  /** Four of the charts have a later version. */
  readonly isBumped?: boolean;
}

export interface Release {
  readonly name: string;
  readonly version: string;
  readonly values: object;
}

/** Ends a host name in the values, and stands for each cluster's own domain. */
export const DOMAIN = 'DOMAIN';

const TYPED_IMPORTS = `import { Chart } from 'cdk8s';
import { ServiceMonitor } from './imports/crds/monitoring.coreos.com';`;
const TYPED_OBJECT = `new ServiceMonitor(new Chart(app, 'monitor', { namespace: 'shop' }), 'shop', {
  spec: { selector: {}, endpoints: [{ port: 'http' }] },
});`;

/** The first release is Argo CD's. */
export function platformMain(repo: string, releases: readonly Release[], { clusters, isTyped }: Variation): string {
  const chartOf = ({ name, version }: Release): string => JSON.stringify({ repo, name, version });
  const valuesOf = ({ values }: Release): string =>
    JSON.stringify(values).replace(new RegExp(`"([\\w.]*)${DOMAIN}"`, 'g'), "'$1' + domain");
  const others = releases.slice(1).map(
    (release) => `  new HelmRelease(scope, '${release.name}', {
    chart: ${chartOf(release)},
    namespace: '${release.name}',
    values: ${valuesOf(release)},
  });`,
  );
  const calls = clusters
    ? `for (let i = 0; i < ${clusters}; i++) platform(new Cluster(app, 'c' + i), 'c' + i + '.example.com');`
    : "platform(app, 'c0.example.com');";
  return `import type { Construct } from 'constructs';
import { ArgoCd, Cluster, GitOpsApp, HelmRelease, Manifests, SecretValue } from 'argosmith';
${isTyped ? TYPED_IMPORTS : ''}

const app = new GitOpsApp({
  repo: { url: '${GIT_URL}' },
  existing: [{ kind: 'Secret', namespace: 'kube-prometheus-stack', name: 'grafana-admin' }],
});

function platform(scope: Construct, domain: string): void {
  new ArgoCd(scope, 'argocd', {
    chart: ${chartOf(releases[0])},
    version: 'v3.4.19',
    hostname: 'argocd.' + domain,
    ingress: { controller: 'traefik' },
    adminPassword: SecretValue.generated(),
  });
${others.join('\n')}
  new Manifests(scope, 'shop', { path: 'shop.yaml' });
}

${calls}
${isTyped ? TYPED_OBJECT : ''}
app.synth();
`;
}
