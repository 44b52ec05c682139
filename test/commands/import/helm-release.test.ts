import { HASH, convert, release, resource, state } from './support';

const only = (values, sensitive) => convert(state(release('web', values, sensitive)));
const propsOf = (values, sensitive) => only(values, sensitive).all('HelmRelease')[0];
const entry = (name, value, type = '') => ({ name, value, type });

test.each([
  ['2', [{ chart: 'web', version: '1.2.3', values: '{}' }], []],
  ['3', { chart: 'web', version: '1.2.3', values: '{}' }, null],
])('provider %s: values, set, set_list and set_sensitive merge in its order', (_version, metadata, postrender) => {
  const given = {
    version: '^1.2',
    metadata,
    postrender,
    values: ['a: { b: 1, c: 1, d: 1 }\nlist: [x]\ngone: 1\n', '', null, 'a: { c: 2 }\r\ngone: null\r\n'],
    set: [
      entry('a.d', '3'),
      entry('a.e\\.f', 'true'),
      entry('text', '007', 'string'),
      entry('late', '1'),
      entry('rows[0].on', 'false'),
    ],
    set_list: [{ name: 'list', value: ['y', 'z'] }],
    set_sensitive: [entry('late', 'a\\,b')],
  };
  expect(propsOf(given)).toEqual({
    namespace: 'demo',
    chart: { repo: 'https://charts.example.com', name: 'web', version: '1.2.3' },
    values: {
      a: { b: 1, c: 2, 'e.f': true },
      list: ['y', 'z'],
      gone: null,
      text: '007',
      late: 'stored:a,b',
      rows: [{ on: false }],
    },
    set: [{ name: 'a.d', value: 3 }],
  });
});

test("provider 3's literal, and values that a release reuses", () => {
  const given = {
    reuse_values: true,
    metadata: { values: '{"old":1,"key":"(sensitive value)"}' },
    set: [entry('a.b', '[1]', 'literal')],
    set_sensitive: [entry('key', 'k')],
  };
  expect(propsOf(given).values).toEqual({ old: 1, 'a.b': [1], key: 'stored:k' });
});

test.each([
  [
    { repository: 'oci://registry.example.com/charts/' },
    { repo: 'oci://registry.example.com/charts', name: 'web', version: '1.0.0' },
    '',
  ],
  [
    { repository: null, chart: 'oci://registry.example.com:5000/charts/web' },
    { repo: 'oci://registry.example.com:5000/charts', name: 'web', version: '1.0.0' },
    '',
  ],
  [
    { repository: 'https://me:pw@charts.example.com' },
    { repo: 'https://charts.example.com', name: 'web', version: '1.0.0' },
    'credentials are not imported',
  ],
  [{ repository: '', chart: './test/support' }, { path: 'test/support' }, ''],
  [{ repository: null, chart: 'stable/web' }, { path: 'stable/web' }, 'its chart is not in this folder'],
  [
    { repository: null, chart: 'https://example.com/web-1.0.0.tgz?key=k' },
    { path: 'charts/web-1.0.0.tgz' },
    'its chart is not in this folder',
  ],
])('the chart of %j', (given, chart, warning) => {
  const { all, warnings } = only(given);
  expect(all('HelmRelease')[0].chart).toEqual(chart);
  expect(warnings).toMatch(warning || /^$/);
});

test.each([
  [{ set_wo_revision: 1 }, 'write-only'],
  [{ postrender: [{ binary_path: './fix' }] }, 'postrender'],
  [{ values: ['a: [hunter2'] }, /./],
  [{ set_sensitive: [entry('a', 'hunter2,x=y')] }, 'a comma splits'],
  [{ reuse_values: true, metadata: { values: '{"a":"(sensitive value)"}' } }, 'no longer holds'],
])('%j stays with Terraform', (given, reason) => {
  const { conversion, text } = only(given);
  expect(conversion.skipped.get('helm_release.web')).toMatch(reason);
  expect(conversion.skipped.get('helm_release.web') + text).not.toContain('hunter2');
  expect([...conversion.converted]).toEqual([]);
});

test("the argo-cd chart becomes ArgoCd, and its password's time stays in the cluster", () => {
  const values = [
    `configs:\n  secret:\n    argocdServerAdminPassword: ${HASH}\n    argocdServerAdminPasswordMtime: "2024-01-01T00:00:00Z"\nglobal: { domain: cd }\n`,
  ];
  const given = {
    namespace: 'argocd',
    repository: 'https://argoproj.github.io/argo-helm/',
    chart: 'argo-cd',
    version: '7.3.3',
    values,
  };
  const { made } = convert(state(release('cd', given, { values: [true] })));
  expect(made[1]).toEqual({
    name: 'ArgoCd',
    id: 'cd',
    props: {
      chart: { version: '7.3.3' },
      adminPasswordHash: `stored:${HASH}`,
      syncDefaults: false,
      values: { global: { domain: 'cd' } },
    },
  });
});

test('a second Argo CD is a plain release that keeps its password', () => {
  const given = {
    chart: 'argo-cd',
    version: '10.1.1',
    set_sensitive: [entry('configs.secret.argocdServerAdminPassword', HASH)],
  };
  const { all } = convert(state(release('one', given), release('two', given)));
  expect(all('ArgoCd')).toHaveLength(1);
  expect(all('HelmRelease')[0].values).toEqual({
    configs: { secret: { argocdServerAdminPassword: `stored:${HASH}` } },
  });
});

test('releases keep their names and their order, whatever else has those names', () => {
  const { made, text } = convert(
    state(
      resource(
        'module.db["a.b"].helm_release.this[0]',
        { name: 'web', namespace: 'other', chart: 'test' },
        {},
        { type: 'helm_release' },
      ),
      release('web', {}, {}, { depends_on: ['module.db.helm_release.this', 'aws_eks_cluster.main'] }),
    ),
  );
  expect(made.slice(1).map(({ id, props }) => [id, props.releaseName])).toEqual([
    ['web', undefined],
    ['web-2', 'web'],
  ]);
  expect(text).toMatch(
    /const (\w+) = new HelmRelease\(app, 'web',[^]*const (\w+) = new HelmRelease\(app, 'web-2',[^]*\2\.addDependency\(\1\);/,
  );
});
