// Ten public charts and a manifest, written for argosmith, flate and helmfile.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { execute, remove, write, type Files, type Subject } from './measure.mts';
import { DOMAIN, platformMain, type Release, type Variation } from './platform-main.mts';
import { REPO, emptyCache, type Site } from './site.mts';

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

  /** Argo CD is left out, since its versions would be looked up in a registry. */
  get otherCharts(): string[] {
    return [...this.versions.keys()].slice(1);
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
    const main = platformMain(this.url, this.releases(variation, DOMAIN), variation);
    return { 'main.ts': main, 'shop.yaml': manifest(variation.edit ?? 0) };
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
