// Ten public charts and a manifest, written for argosmith, flate and helmfile.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { execute, remove, write, type Files, type Subject } from './measure.mts';
import { GIT_URL, REPO, emptyCache, type Site } from './site.mts';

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

interface Release {
  readonly name: string;
  readonly version: string;
  readonly values: object;
}

/** As folders of ARGOSMITH_CHARTS. */
const CHARTS = [
  'argo-cd-10.1.1',
  'cert-manager',
  'cilium',
  'cloudnative-pg',
  'external-secrets',
  'kube-prometheus-stack',
  'longhorn',
  'metrics-server',
  'reloader',
  'traefik',
];
const BUMPED = ['cert-manager', 'external-secrets', 'kube-prometheus-stack', 'traefik'];
const LATER = '999.0.0';
const FLATE_LIMIT_SECONDS = 10;
const TYPED = {
  imports: "import { Chart } from 'cdk8s';\nimport { ServiceMonitor } from './imports/crds/monitoring.coreos.com';",
  object:
    "new ServiceMonitor(new Chart(app, 'monitor', { namespace: 'shop' }), 'shop', { spec: { selector: {}, endpoints: [{ port: 'http' }] } });",
};
const json = JSON.stringify;

export class Platform {
  private constructor(
    private readonly site: Site,
    private readonly archives: string,
    private readonly url: string,
    private readonly versions: ReadonlyMap<string, string>,
  ) {}

  /** Packs the charts, and serves them on loopback. */
  static async start(site: Site): Promise<Platform> {
    const archives = write(join(site.folder, 'archives'), {});
    const versions = CHARTS.map((folder): [string, string] => {
      const [name, chart] = [folder.replace(/-[\d.]+$/, ''), join(site.charts, folder)];
      const saved = execute(['helm', 'package', chart], archives);
      if (BUMPED.includes(name)) execute(['helm', 'package', chart, `--version=${LATER}`], archives);
      return [name, saved.slice(saved.lastIndexOf(`${name}-`) + name.length + 1, -'.tgz'.length)];
    });
    execute(['helm', 'repo', 'index', '.'], archives);
    const server = spawn(process.execPath, ['--import', 'tsx', 'bench/chart-server.mts', archives], { cwd: REPO });
    const [url] = (await once(server.stdout, 'data')) as [Buffer];
    return new Platform(site, archives, url.toString().trim(), new Map(versions));
  }

  describe(): string {
    return [...this.versions].map(([name, version]) => `${name} ${version}`).join(', ');
  }

  /** Each renders what `variationOf` gives for the round. With `isCold`, all caches but the downloads are emptied. */
  subjects(
    name: string,
    variationOf: (round: number) => Variation,
    isCold = false,
  ): Record<'ours' | 'flate' | 'helmfile', Subject> {
    const { site } = this;
    const subject = (
      cwd: string,
      command: readonly string[],
      filesOf: (variation: Variation) => Files,
      empty?: () => void,
    ): Subject => ({
      cwd,
      command,
      before: (round) => {
        write(cwd, filesOf(variationOf(round)));
        if (isCold) empty?.();
      },
    });
    const [ours, cache] = [site.project(name, {}), join(site.folder, 'flate-cache')];
    const flags = [
      '--path=cluster',
      `--cache-dir=${join(cache, name)}`,
      '--skip-crds=false',
      '--skip-secrets=false',
      '--no-progress',
    ];
    return {
      ours: subject(
        ours,
        site.argosmith(ours, 'synth').command,
        (variation) => this.forUs(variation),
        () => emptyCache(ours),
      ),
      flate: {
        ...subject(
          site.repository(`${name}-flate`, {}),
          ['flate', 'build', 'all', ...flags],
          (variation) => this.forFlate(variation),
          () => remove(cache, name, 'render'),
        ),
        limitSeconds: FLATE_LIMIT_SECONDS * (variationOf(0).clusters ?? 1),
      },
      helmfile: subject(
        site.repository(`${name}-helmfile`, {}),
        ['helmfile', 'template', '--skip-deps', '--include-crds'],
        (variation) => this.forHelmfile(variation),
      ),
    };
  }

  forUs(variation: Variation): Files {
    const { clusters, isTyped, edit = 0 } = variation;
    const [argoCd, ...others] = this.releases(variation, 'DOMAIN');
    const chartOf = ({ name, version }: Release): string => json({ repo: this.url, name, version });
    const valuesOf = ({ values }: Release): string => json(values).replace(/"([\w.]*)DOMAIN"/g, '`$1${domain}`');
    const main = `import type { Construct } from 'constructs';
import { ArgoCd, Cluster, GitOpsApp, HelmRelease, Manifests, SecretValue } from 'argosmith';
${isTyped ? TYPED.imports : ''}

const app = new GitOpsApp({
  repo: { url: '${GIT_URL}' },
  existing: [{ kind: 'Secret', namespace: 'kube-prometheus-stack', name: 'grafana-admin' }],
});

function platform(scope: Construct, domain: string): void {
  new ArgoCd(scope, 'argocd', { chart: ${chartOf(argoCd)}, version: 'v3.4.19', hostname: \`argocd.\${domain}\`, ingress: { controller: 'traefik' }, adminPassword: SecretValue.generated() });
${others.map((release) => `  new HelmRelease(scope, '${release.name}', { chart: ${chartOf(release)}, namespace: '${release.name}', values: ${valuesOf(release)} });`).join('\n')}
  new Manifests(scope, 'shop', { path: 'shop.yaml' });
}

${clusters ? `for (let i = 0; i < ${clusters}; i++) platform(new Cluster(app, \`c\${i}\`), \`c\${i}.example.com\`);` : "platform(app, 'c0.example.com');"}
${isTyped ? TYPED.object : ''}
app.synth();
`;
    return { 'main.ts': main, 'shop.yaml': manifest(edit) };
  }

  private forFlate(variation: Variation): Files {
    const sourceRef = { kind: 'HelmRepository', name: 'charts', namespace: 'flux-system' };
    const repository = {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: sourceRef.kind,
      metadata: { name: sourceRef.name, namespace: sourceRef.namespace },
      spec: { url: this.url, interval: '1h' },
    };
    const releases = this.everyRelease(variation).map(({ name, version, values, namespace }) => ({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name, namespace },
      spec: { interval: '1h', chart: { spec: { chart: name, version, sourceRef } }, values },
    }));
    return {
      'cluster/releases.yaml': [repository, ...releases].map((object) => json(object)).join('\n---\n'),
      'cluster/shop.yaml': manifest(variation.edit ?? 0),
    };
  }

  /** helmfile keeps no downloads, so it gets the archives as files. It has no plain manifests to render. */
  private forHelmfile(variation: Variation): Files {
    const releases = this.everyRelease(variation).map(({ name, version, values, namespace }) => ({
      name,
      namespace,
      chart: join(this.archives, `${name}-${version}.tgz`),
      values: [values],
    }));
    return { 'helmfile.yaml': `releases:\n${releases.map((release) => `  - ${json(release)}\n`).join('')}` };
  }

  /** The peers know no clusters, so there each gets namespaces of its own. */
  private everyRelease(variation: Variation): (Release & { readonly namespace: string })[] {
    return Array.from({ length: variation.clusters ?? 1 }, (_, index) =>
      this.releases(variation, `c${index}.example.com`).map((release) => ({
        ...release,
        namespace: `${release.name}-${index}`,
      })),
    ).flat();
  }

  private releases({ retention = 0, isBumped }: Variation, domain: string): Release[] {
    const values: Record<string, object> = {
      'argo-cd': { global: { domain: `argocd.${domain}` }, server: { ingress: { enabled: true } } },
      'cert-manager': { crds: { enabled: true } },
      cilium: { hubble: { tls: { auto: { method: 'cronJob' } } } },
      'kube-prometheus-stack': {
        grafana: {
          admin: { existingSecret: 'grafana-admin' },
          ingress: { enabled: true, hosts: [`grafana.${domain}`] },
        },
        prometheus: { prometheusSpec: { retention: `${retention + 7}d` } },
      },
    };
    return [...this.versions].map(([name, version]) => ({
      name,
      version: isBumped && BUMPED.includes(name) ? LATER : version,
      values: values[name] ?? {},
    }));
  }
}

function manifest(edit: number): string {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: shop, namespace: shop }\ndata: { edit: '${edit}' }\n`;
}
