import { cpSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HelmRelease } from 'argosmith';
import { toYaml } from '../../../src/base/yaml/write';
import { workspaceOf } from '../../../src/constructs/declarations';
import { testApp } from '../../support/app';
import { tempFolder } from '../../support/files';
import { describeWith, upstreamChart } from '../../support/programs';
import { chartFiles, errorsOf, helmTemplate, pathWithHelm, withPath } from './support';

const ARGO_CD = ['argo-cd-7.3.3', 'argo-cd-10.1.1'];
const CHARTS = [...ARGO_CD, 'argo-workflows', 'argo-rollouts', 'argo-events'];
const MONITORING = 'monitoring.coreos.com/v1';

const VARIED = {
  defaults: {},
  ingress: {
    global: { domain: 'cd.example.com' },
    configs: { params: { 'server.insecure': true } },
    server: { ingress: { enabled: true, tls: true, extraHosts: [{ name: 'b.example.com', path: '/' }] } },
  },
  grpc: { server: { ingressGrpc: { enabled: true, annotations: { a: 'b' } }, certificate: { enabled: true } } },
  scaled: {
    controller: { replicas: 2, pdb: { enabled: true } },
    repoServer: { autoscaling: { enabled: true }, resources: { requests: { cpu: '100m' } } },
  },
  monitored: {
    server: {
      metrics: { enabled: true, serviceMonitor: { enabled: true, additionalLabels: { release: 'prometheus' } } },
    },
  },
  'features off': {
    dex: { enabled: false, podAnnotations: { a: 'b' }, containerSecurityContext: { runAsUser: 1001 } },
    notifications: { enabled: false, resources: { limits: { cpu: 1 } } },
  },
  'no CRDs': { crds: { install: false }, createClusterRoles: false },
  'annotated CRDs': { crds: { keep: false, annotations: { note: 'Müller: "yes"' }, additionalLabels: { a: 'b' } } },
  settings: {
    configs: {
      cm: { 'accounts.ci': 'apiKey', 'dex.config': 'connectors: []\n', 'admin.enabled': false },
      rbac: { 'policy.csv': 'g, ci, role:admin\n' },
    },
  },
  secrets: {
    configs: {
      secret: {
        extra: { a: 'b' },
        argocdServerAdminPassword: 'hash',
        argocdServerAdminPasswordMtime: '2026-01-01T00:00:00Z',
      },
      repositories: { one: { url: 'https://git.example.com/a.git' } },
    },
  },
  plugins: {
    configs: { cmp: { create: true, plugins: { one: { generate: { command: ['sh'] } } } } },
    repoServer: { volumes: [{ name: 'a', emptyDir: {} }] },
  },
  templated: {
    team: 'platform',
    extraObjects: [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'extra' }, data: { team: '{{ .Values.team }}' } },
    ],
  },
  removals: { server: { containerSecurityContext: { seccompProfile: null } }, fullnameOverride: 'cd' },
};

/** Upstream's ci/test-values.yaml of argo-events sets a key that appears nowhere else in that chart. */
const TRULY_DEAD = { 'argo-events': ['singleNamespace'] };

/** A checkout of the argo-cd chart lacks its redis-ha dependency, of which the chart itself needs one helper. */
function withDependencies(chart) {
  if (!ARGO_CD.includes(chart) || existsSync(join(upstreamChart(chart), 'charts'))) return upstreamChart(chart);
  const copy = tempFolder(
    chartFiles(
      { 'templates/_names.tpl': '{{ define "redis-ha.fullname" }}redis-ha{{ end }}' },
      { folder: 'charts/redis-ha', name: 'redis-ha' },
    ),
  );
  cpSync(upstreamChart(chart), copy, { recursive: true });
  return copy;
}

function ciFiles(chart) {
  const folder = join(upstreamChart(chart), 'ci');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => join(folder, name));
}

/** But for the listed differences: hooks that are left out, and the namespace. */
function comparable(objects) {
  return objects
    .filter(({ metadata }) => !/^(test|p\w+-delete)/.test(metadata.annotations?.['helm.sh/hook'] ?? ''))
    .map((object) =>
      toYaml({
        ...object,
        metadata: { ...object.metadata, namespace: (object.metadata.namespace ?? 'demo').replace(/^demo$/, '') },
      }),
    );
}

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'upstream charts', () => {
  const { rootDir } = workspaceOf(testApp());
  const objectsOf = (chart, props) =>
    new HelmRelease(testApp({ rootDir, apiVersions: [MONITORING] }), 'demo', {
      chart: { path: upstreamChart(chart) },
      namespace: 'demo',
      ...props,
    }).toJson();

  test.each(ARGO_CD.flatMap((chart) => Object.keys(VARIED).map((name) => [chart, name])))(
    '%s with %s equals helm template',
    (chart, name) => {
      const theirs = helmTemplate(upstreamChart(chart), ['-a', MONITORING], JSON.stringify(VARIED[name]));
      expect(comparable(objectsOf(chart, { values: VARIED[name] }))).toEqual(comparable(theirs));
    },
  );

  test.each(CHARTS)(
    'the ci values of %s raise no alarm and equal helm template',
    (chart) => {
      const path = withDependencies(chart);
      for (const file of ciFiles(chart)) {
        const ours = objectsOf(chart, { chart: { path }, valuesFiles: [file], allowUnusedValues: TRULY_DEAD[chart] });
        expect(comparable(ours)).toEqual(comparable(helmTemplate(path, ['-a', MONITORING], readFileSync(file))));
      }
    },
    600_000,
  );

  test.each(CHARTS)("%s's own values.yaml raises no alarm", (chart) => {
    expect(errorsOf(() => objectsOf(chart, { valuesFiles: [join(upstreamChart(chart), 'values.yaml')] }))).toEqual([]);
  });

  test.each(ARGO_CD)('%s: every dead key and wrong shape is named in one run', (chart) => {
    const values = {
      volumes: [{ name: 'tls', secret: { secretName: 'tls' } }],
      configs: { params: { 'application.instanceLabelKey': 'a', server: { insecure: true } } },
      server: {
        service: { port: 443 },
        ingress: { enabled: true, hosts: ['a.example.com'], tls: [{ secretName: 'tls' }] },
      },
    };
    expect(errorsOf(() => objectsOf(chart, { values }))).toEqual([
      expect.stringMatching(/^values.volumes has no effect.*mean server.volumes/),
      expect.stringMatching(/^values.server.service.port has no effect.*mean server.service.servicePortHttps/),
      expect.stringMatching(/^values.server.ingress.hosts has no effect.*mean server.ingress.hostname/),
      expect.stringMatching(/^values.server.ingress.tls is a list.*use true or false/),
      expect.stringMatching(/^values.configs.params."application.instanceLabelKey" has no effect.*use configs.cm/),
      expect.stringMatching(/^values.configs.params.server is a map.*configs.params."server.insecure"/),
    ]);
  });

  test('the time of the admin password is traced to the value that pins it', () => {
    const values = { configs: { secret: { argocdServerAdminPassword: 'hash' } } };
    expect(errorsOf(() => objectsOf('argo-cd-10.1.1', { values }))).toEqual([
      expect.stringMatching(/admin.passwordMtime.*see configs.secret.argocdServerAdminPasswordMtime/),
    ]);
  });

  describeWith(['ARGOSMITH_HELM3'], 'under Helm 3', () => {
    test.each(CHARTS)('%s gives the same objects', (chart) => {
      expect(withPath(pathWithHelm(process.env.ARGOSMITH_HELM3), () => objectsOf(chart, {}))).toEqual(
        objectsOf(chart, {}),
      );
    });
  });
});
