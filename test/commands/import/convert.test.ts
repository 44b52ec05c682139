import { convert, manifest, metadata, release, resource, state } from './support';

const map = (name, data = {}, namespace = 'demo') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data,
});

test('nested modules count; deposed objects and data sources do not', () => {
  const inner = {
    resources: [
      resource('module.a.module.b.kubernetes_namespace.n', { metadata: [{ name: 'n', labels: { team: 'web' } }] }),
    ],
  };
  const root_module = {
    resources: [
      resource('data.kubernetes_secret.ca', { metadata: metadata('ca') }),
      release('old', {}, {}, { deposed_key: 'a1' }),
      resource('aws_vpc.main', {}),
    ],
    child_modules: [{ child_modules: [inner] }],
  };
  const { conversion, all } = convert({ format_version: '1.0', values: { root_module } });
  expect([[...conversion.converted], [...conversion.skipped.keys()]]).toEqual([
    ['module.a.module.b.kubernetes_namespace.n'],
    ['aws_vpc.main'],
  ]);
  expect(all('GitOpsApp')).toEqual([
    { namespaces: { n: { labels: { team: 'web' } } }, existing: [{ kind: 'Secret', name: 'ca', namespace: 'demo' }] },
  ]);
});

test('what a plan does not know comes from the state before it, or else is left', () => {
  const [planned, running] = [release('web'), release('web', { values: ['now: true'] })];
  const { all, conversion, warnings } = convert({
    format_version: '1.2',
    planned_values: state(planned, release('new'), release('known', { values: ['a: 7Hq2xLp9'] })).values,
    prior_state: state(running, release('removed')),
    resource_changes: ['web', 'new'].map((name) => ({
      address: `helm_release.${name}`,
      change: { after_unknown: { id: true, values: [true] } },
    })),
    variables: { key: { value: '7Hq2xLp9' } },
    configuration: { root_module: { variables: { key: { sensitive: true } } } },
  });
  expect(all('HelmRelease').map(({ values }) => values)).toEqual([{ now: true }, { a: 'stored:7Hq2xLp9' }]);
  expect(warnings).toContain('imported as it runs now');
  expect([...conversion.skipped]).toEqual([['helm_release.new', 'values is known only after apply']]);
});

test('an Ingress gets the names of the API, without what was never set', () => {
  const backend = [{ resource: [], service: [{ name: 'web', port: [{ name: '', number: 80 }] }] }];
  const spec = [
    {
      ingress_class_name: 'traefik',
      default_backend: [],
      rule: [{ host: '', http: [{ path: [{ path: '/', path_type: 'Prefix', backend }] }] }],
      tls: [{ hosts: ['a'], secret_name: 'tls' }],
    },
  ];
  expect(
    convert(state(resource('kubernetes_ingress_v1.web', { metadata: metadata('web'), spec }))).all('ApiObject')[0].spec,
  ).toEqual({
    ingressClassName: 'traefik',
    rules: [
      {
        http: {
          paths: [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } } }],
        },
      },
    ],
    tls: [{ hosts: ['a'], secretName: 'tls' }],
  });
});

test('a manifest loses what the server wrote, and keeps large integers', () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}' };
  const object = {
    apiVersion: 'example.com/v1',
    kind: 'Thing',
    metadata: { name: 't', uid: 'u', annotations },
    spec: { unset: null, big: 'BIG' },
    status: {},
  };
  expect(
    convert(JSON.stringify(state(manifest('t', object))).replace('"BIG"', '9007199254740993')).all('ApiObject'),
  ).toEqual([
    { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 't' }, spec: { big: 9007199254740993n } },
  ]);
});

test("kubectl_manifest's override_namespace and sensitive_fields hold", () => {
  const values = {
    yaml_body: JSON.stringify(map('m', { a: 'one', b: 'two' })),
    override_namespace: 'other',
    sensitive_fields: ['data.a', 'spec.none'],
  };
  const { all } = convert(state(resource('kubectl_manifest.m', values, { yaml_body: true })));
  expect([all('GitOpsChart')[0].namespace, all('ApiObject')[0].data]).toEqual(['other', { a: 'stored:one', b: 'two' }]);
});

test("a service account's token is left to the cluster", () => {
  const values = {
    metadata: metadata('t'),
    type: 'kubernetes.io/service-account-token',
    data: { token: 'abc', 'ca.crt': 'def', namespace: 'demo' },
  };
  const { all, stash } = convert(state(resource('kubernetes_secret.t', values)));
  expect(all('ApiObject')).toEqual([{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 't' }, type: values.type }]);
  expect(stash.entries.size).toBe(0);
});

test.each([
  [resource('kubernetes_secret.s', { metadata: metadata('s'), binary_data: { jks: '/v4=' } }), 'key jks is binary', 1],
  [resource('kubernetes_secret_v1.s', { metadata: metadata('s'), data_wo_revision: 1 }), 'write-only', 1],
  [resource('kubernetes_namespace.s', { metadata: [{ name: 'kube-system' }] }), 'belongs to Kubernetes', 0],
  [resource('kubectl_manifest.s', { yaml_body: '' }), 'no object', 0],
  [
    manifest('s', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { generateName: 'a' } }),
    'no apiVersion, kind or name',
    0,
  ],
  [manifest('s', map('first')), 'kubernetes_manifest.first has the same name', 0],
])('%j stays with Terraform', (given, reason, existing) => {
  const { conversion } = convert(state(manifest('first', map('first')), given));
  expect([...conversion.skipped]).toEqual([[given.address, expect.stringContaining(reason)]]);
  expect(conversion.existing).toHaveLength(existing);
});

test('no generated Application or project takes the name of an imported one', () => {
  const argo = (kind, name) =>
    manifest(name, { apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name, namespace: 'argocd' } });
  const { made } = convert(
    state(release('web'), argo('Application', 'web'), argo('Application', 'root'), argo('AppProject', 'gitops')),
    { repo: { url: 'https://git.example.com/a.git' } },
  );
  expect(made[0].props).toMatchObject({ project: { name: 'gitops-2' }, rootApplication: { name: 'root-2' } });
  expect(made[1]).toMatchObject({ id: 'web-2', props: { releaseName: 'web' } });
});

test.each([
  ['resource "x" "hunter2" {}', 'not JSON'],
  ['{ "version": 4, "lineage": "a", "resources": [] }', "Terraform's own state file"],
  [
    '{ "format_version": "1.0", "values": { "root_module": { "resources": "hunter2" } } }',
    'neither a state nor a plan',
  ],
  ['{ "format_version": "2.0" }', 'newer than 1.x'],
  [`${'['.repeat(1000)}${']'.repeat(1000)}`, 'deeper than the limit'],
])('input %# is refused', (text, message) => {
  expect(() => convert(text)).toThrow(message);
  expect(() => convert(text)).not.toThrow('hunter2');
});
