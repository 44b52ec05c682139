import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ArgoCd, SecretValue } from 'argosmith';
import { builtInValues } from '../../../../charts/argocd/built-in/values';
import { decoded, synth, testApp } from '../../../support/app';
import { REPO } from '../../../support/files';
import { builtIn, named } from './support';

const podOf = (objects, name) =>
  objects.find((object) => object.spec?.template && object.metadata.name === name).spec.template;

test.each([
  [
    { 'redis-ha': { enabled: true } },
    'values.redis-ha.enabled has no effect in the built-in install; this key needs `chart`',
  ],
  [{ server: { metrics: { enabled: true } } }, 'values.yaml:3: argocd: values.server.metrics.enabled has no effect'],
  [{ crds: { install: false } }, 'this key needs `chart`'],
  [{ redis: { enabled: false } }, 'this key needs `chart`'],
  [{ applicationSet: { enabled: true } }, 'and the chart has no such key either; remove it'],
  [{ server: { metric: { enabled: false } } }, 'did you mean metrics?'],
  [
    { repoServer: { extraContainers: [{ image: '{{ .Values.a }}' }] } },
    'extraContainers[0].image holds a Helm template',
  ],
  [{ server: { replica: 2 } }, 'did you mean replicas?'],
  [{ applicationSet: { env: [] } }, 'did you mean extraEnv?'],
  [{ dex: { enabled: true } }, 'turning it on needs `chart`'],
  [{ server: { ingress: { enabled: true } } }, 'turning it on needs `chart`'],
  [{ configs: { cm: { 'dex.config': 'connectors: []' } } }, 'Dex needs `chart`'],
  [{ configs: { cm: { create: false } } }, 'this key needs `chart`'],
  [{ configs: { params: { 'dexserver.log.level': 'debug' } } }, 'no container reads this key'],
  [{ configs: { params: { 'application.instanceLabelKey': 'a' } } }, 'use configs.cm."application.instanceLabelKey"'],
  [{ configs: { params: { server: { insecure: true } } } }, 'use one key with dots'],
  [{ controller: { replicas: '2' } }, 'values.controller.replicas cannot be this text; use a whole number'],
  [{ server: { env: { A: 'b' } } }, 'values.server.env cannot be this object; use a list'],
  [{ server: [] }, 'values.server cannot be this list; use an object'],
])('%j is refused', (values, message) => {
  expect(() => builtIn(values)).toThrow(message);
});

test('every unknown key is named in one run, and a value never is', () => {
  const attempt = () =>
    builtIn({ volumes: [], server: { service: { port: 443 }, pdb: true }, configs: { secret: { extra: 'hunter2' } } });
  for (const key of ['volumes', 'server.service.port', 'server.pdb', 'configs.secret.extra'])
    expect(attempt).toThrow(`values.${key} `);
  expect(attempt).not.toThrow('hunter2');
});

test('values that ask for what it does anyway change nothing', () => {
  const values = {
    crds: { install: true },
    configs: { cm: { create: true, annotations: {} }, secret: { createSecret: true } },
    'redis-ha': { enabled: false, replicas: 5 },
    dex: { enabled: false, resources: { requests: { cpu: 1 } } },
    server: { metrics: { enabled: false }, serviceAccount: { create: true }, topologySpreadConstraints: [] },
  };
  expect(builtIn(values)).toEqual(builtIn());
});

test('allowUnusedValues lets a key pass', () => {
  const app = testApp();
  new ArgoCd(app, 'argocd', {
    values: { server: { metrics: { enabled: true }, replicas: 2 } },
    allowUnusedValues: ['server.metrics'],
  });
  expect(synth(app).find('Deployment', 'argocd-server').spec.replicas).toBe(2);
});

test('null removes a default, and a key of any name is kept', () => {
  const { data } = named(
    builtIn({ server: null, configs: { cm: { 'resource.exclusions': null, constructor: 1 } } }, 'argocd', [
      'configs.cm.constructor',
    ]),
    'ConfigMap',
    'argocd-cm',
  );
  expect(Object.keys(data)).toContain('constructor');
  expect(Object.keys(data)).not.toContain('resource.exclusions');
});

test('a change of settings restarts the pods that read them, and no others', () => {
  const restarted = (configs) =>
    ['server', 'repo-server', 'application-controller', 'applicationset-controller', 'redis'].filter(
      (name) =>
        JSON.stringify(podOf(builtIn(), `argocd-${name}`)) !==
        JSON.stringify(podOf(builtIn({ configs }), `argocd-${name}`)),
    );
  expect(restarted({ params: { 'server.insecure': true } })).toEqual([
    'server',
    'repo-server',
    'application-controller',
    'applicationset-controller',
  ]);
  expect(restarted({ cm: { 'timeout.reconciliation': '1s' } })).toEqual([
    'server',
    'repo-server',
    'application-controller',
  ]);
  expect(restarted({ cmp: { create: true } })).toEqual(['repo-server']);
  expect(restarted({ rbac: { 'policy.default': 'role:readonly' } })).toEqual([]);
});

test("no pod starts without Redis's password, which the output never holds", () => {
  const objects = builtIn();
  const references = objects
    .flatMap(({ spec }) => spec?.template?.spec.containers[0].env ?? [])
    .filter(({ name }) => name === 'REDIS_PASSWORD');
  expect(references.map(({ valueFrom }) => valueFrom)).toEqual(
    Array(4).fill({ secretKeyRef: { name: 'argocd-redis', key: 'auth' } }),
  );
  expect(objects.filter(({ kind }) => kind === 'Secret').map(({ metadata }) => metadata.name)).toEqual([
    'argocd-secret',
  ]);
});

test('a SecretValue reaches argocd-secret, and is refused anywhere else', () => {
  const withValues = (values) => {
    const app = testApp({}, { token: 'from-a-file' });
    new ArgoCd(app, 'argocd', { values });
    return synth(app);
  };
  expect(
    decoded(
      withValues({ configs: { secret: { extra: { token: SecretValue.fromFile('token') } } } }).find(
        'Secret',
        'argocd-secret',
      ),
    ),
  ).toEqual({ token: 'from-a-file' });
  expect(() => withValues({ server: { env: [{ name: 'TOKEN', value: SecretValue.fromFile('token') }] } })).toThrow(
    "may only end up in a Secret's data",
  );
});

test('the docs name every value', () => {
  const keysOf = (schema) => Object.entries(schema.known ?? {}).flatMap(([key, inner]) => [key, ...keysOf(inner)]);
  const documented = new Set(
    readFileSync(join(REPO, 'docs/built-in.md'), 'utf8')
      .match(/`[^`\n]+`/g)
      .flatMap((code) => code.match(/\w+/g) ?? []),
  );
  expect(keysOf(builtInValues).length).toBeGreaterThan(100);
  expect(keysOf(builtInValues).filter((key) => !documented.has(key))).toEqual([]);
});
