import { ArgoCd, Cluster, GitOpsApp, GitOpsChart, Manifests } from 'argosmith';
import { ApiObject, App, Chart, Include } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { workspaceOf } from '../../src/constructs/declarations';
import { REPO_PROPS, chartOf, configMap, synth, testApp } from '../support/app';
import { tempFolder } from '../support/files';

const waveOf = (object) => Number(object.metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? 0);

test('a cdk8s-plus chart gets a folder, an Application and its namespace', () => {
  const app = testApp(REPO_PROPS);
  new kplus.Deployment(new Chart(app, 'web', { namespace: 'shop' }), 'web', {
    metadata: { name: 'web' },
    containers: [{ image: 'nginx:1' }],
  });
  const { tree, find } = synth(app);
  expect(Object.keys(tree)).toEqual(
    expect.arrayContaining([
      '00-namespace_shop.yaml',
      'apps/application_argocd_web.yaml',
      'workloads/web/deployment_shop_web.yaml',
    ]),
  );
  expect(find('Application', 'web').spec.source).toEqual({
    repoURL: REPO_PROPS.repo.url,
    targetRevision: 'main',
    path: 'dist/workloads/web',
    directory: { exclude: '*.enc.yaml' },
  });
});

test('adding a chart changes no other file', () => {
  const treeOf = (ids) => {
    const app = testApp(REPO_PROPS);
    for (const id of ids) chartOf(app, id, [configMap('a')]);
    return synth(app).tree;
  };
  expect(treeOf(['one', 'new', 'two'])).toMatchObject(treeOf(['one', 'two']));
});

test('the root Application follows the output of a project in a subfolder of its repository', () => {
  const rootDir = `${tempFolder({ '.git/HEAD': '', 'infra/main.ts': '' })}/infra`;
  const pathOf = (repo) => synth(new GitOpsApp({ repo, rootDir })).find('Application', 'root').spec.source.path;
  expect([pathOf(REPO_PROPS.repo), pathOf({ ...REPO_PROPS.repo, path: './other/dist/' })]).toEqual([
    'infra/dist',
    'other/dist',
  ]);
});

describe('props', () => {
  test.each([
    [
      { repo: { url: 'https://git.example.com/a.git', revison: 'main' } },
      /gitops-app.test.ts:\d+: GitOpsApp: repo.revison is not a prop; did you mean revision\?/,
    ],
    [{ repo: {} }, /repo.url is missing/],
    [{ repo: 'https://git.example.com/a.git' }, /repo cannot be .*; expected Object/],
    [{ repo: { url: 'https://me:hunter2@git.example.com/a.git' } }, /^(?!.*hunter2).*take the credentials out/],
    [{ repo: { ...REPO_PROPS.repo, path: '../dist' } }, /from the root of the repository/],
    [{ ageRecipients: ['AGE-SECRET-KEY-1HUNTER2'] }, /^(?!.*HUNTER2).*age public key/],
    [{ kubernetesVersion: 1.34 }, /kubernetesVersion cannot be 1.34; expected string/],
  ])('%j is refused', (props, message) => {
    expect(() => new GitOpsApp(props)).toThrow(message);
  });

  test('our charts refuse a stock App, and the app refuses a stock Include', () => {
    expect(() => new GitOpsChart(new App(), 'a')).toThrow(/only works in a GitOpsApp/);
    const app = testApp({}, { 'a.yaml': JSON.stringify(configMap('a')) });
    new Include(new Chart(app, 'a'), 'include', { url: `${workspaceOf(app).rootDir}/a.yaml` });
    expect(() => synth(app)).toThrow(/use argosmith's Manifests or HelmRelease/);
  });
});

describe('identity', () => {
  test('the same name in two namespaces is two objects, and twice in one is an error with both places', () => {
    const app = testApp();
    chartOf(app, 'a', [configMap('same')]);
    chartOf(app, 'b', [configMap('same')]);
    expect(synth(app).objects.filter(({ kind }) => kind === 'ConfigMap')).toHaveLength(2);
    chartOf(app, 'c', [configMap('same')], { namespace: 'a' });
    expect(() => synth(app)).toThrow(/ConfigMap a\/same: is defined twice, here and at .*:\d+/);
  });

  test('names that are unsafe on a disk stay data, in files that differ beyond case', () => {
    const names = [
      'admin',
      'Admin',
      'system:admin',
      'a b',
      '"quoted"',
      '`tick`',
      '{{ x }}',
      'line\nbreak',
      '..a',
      'x'.repeat(250),
      'a.enc',
    ];
    const app = testApp();
    chartOf(
      app,
      'roles',
      names.map((name) => ({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name } })),
      {},
    );
    const { tree, objects } = synth(app);
    expect(objects.map(({ metadata }) => metadata.name).sort()).toEqual(names.toSorted());
    for (const path of Object.keys(tree)) expect(path).toMatch(/^[a-z0-9._-]{1,160}$/);
  });

  test('a name with ../ is refused', () => {
    const app = testApp();
    chartOf(app, 'a', [configMap('../../escape')]);
    expect(() => synth(app)).toThrow(/metadata.name/);
  });

  test('generateName is refused rather than given a name', () => {
    const app = testApp();
    chartOf(app, 'a', [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { generateName: 'a-' } }]);
    expect(() => synth(app)).toThrow(/generateName but no name/);
  });
});

describe('dependencies', () => {
  test('a long chain of charts gives rising waves', () => {
    const app = testApp(REPO_PROPS);
    const charts = Array.from({ length: 200 }, (_, index) => chartOf(app, `c${index}`, [configMap(`c${index}`)], {}));
    charts.slice(1).forEach((chart, index) => chart.addDependency(charts[index]));
    const { find } = synth(app);
    const waves = charts.map((chart) => waveOf(find('Application', chart.node.id)));
    expect(waves).toEqual([...new Set(waves)].sort((a, b) => a - b));
  });

  test('a dependency between objects orders their charts, or their waves within one chart', () => {
    const app = testApp(REPO_PROPS);
    const [a, b] = [
      chartOf(app, 'a', [configMap('first'), configMap('second')]),
      chartOf(app, 'b', [configMap('other')]),
    ];
    a.apiObjects[0].addDependency(b.apiObjects[0]);
    a.apiObjects[1].addDependency(a.apiObjects[0]);
    const { find } = synth(app);
    expect(waveOf(find('Application', 'a'))).toBeGreaterThan(waveOf(find('Application', 'b')));
    expect(waveOf(find('ConfigMap', 'second'))).toBeGreaterThan(waveOf(find('ConfigMap', 'first')));
  });

  test('what a bootstrap chart depends on is applied by kubectl too', () => {
    const app = testApp(REPO_PROPS);
    new GitOpsChart(app, 'early', { bootstrap: true }).addDependency(chartOf(app, 'needed', [configMap('a')]));
    expect(Object.keys(synth(app).tree)).toContain('30-configmap_needed_a.yaml');
  });

  test('cycles are named, an object that depends on itself too', () => {
    const app = testApp();
    const [a, b] = [chartOf(app, 'a', []), chartOf(app, 'b', [])];
    a.addDependency(b);
    b.addDependency(a);
    expect(() => synth(app)).toThrow(/dependency cycle: a -> b -> a/);
    const other = testApp();
    const [object] = chartOf(other, 'a', [configMap('a')]).apiObjects;
    object.addDependency(object);
    expect(() => synth(other)).toThrow(/dependency cycle: a\/object-0 -> a\/object-0/);
  });
});

describe('Manifests', () => {
  const files = {
    'k8s/list.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [configMap('listed')] }),
    'k8s/deep/two.yml':
      'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: role, namespace: idle}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: own, namespace: other}\n',
    'k8s/README.md': 'not YAML: [',
  };
  const names = (path) => {
    const app = testApp({}, files);
    new Manifests(app, 'raw', { path, namespace: 'demo' });
    return synth(app)
      .objects.filter(({ kind }) => kind !== 'Namespace')
      .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)
      .sort();
  };

  test('reads a folder, a glob or a file, and sets the namespace on namespaced kinds only', () => {
    expect(names('k8s')).toEqual(['demo/listed', 'other/own', 'undefined/role']);
    expect(names('k8s/**/*.yml')).toEqual(['other/own', 'undefined/role']);
    expect(names(['k8s/list.json', 'k8s/*.json'])).toEqual(['demo/listed']);
  });

  test('a path that matches nothing is an error', () => {
    expect(() => names('k9s/*.yaml')).toThrow(/gitops-app.test.ts:\d+: raw: no file matches k9s/);
  });

  test('objects can be found and patched, and a patch must match', () => {
    const app = testApp({}, files);
    const raw = new Manifests(app, 'raw', { path: 'k8s' }).patch(
      { kind: 'ConfigMap', name: 'listed' },
      (object) => (object.data.key = 'patched'),
    );
    expect(raw.find({ kind: 'ConfigMap', name: 'listed' }).data).toEqual({ key: 'patched' });
    expect(Object.isFrozen(raw.find({ kind: 'ClusterRole' }).metadata)).toBe(true);
    expect(synth(app).find('ConfigMap', 'listed').data).toEqual({ key: 'patched' });
    raw.patch({ kind: 'ConfigMap', name: 'listd' }, () => {});
    expect(() => synth(app)).toThrow(/matches no object; did you mean listed\?/);
  });
});

describe('Cluster', () => {
  const build = (rootDir, value) => {
    const app = new GitOpsApp({ ...REPO_PROPS, rootDir });
    for (const name of ['prod', 'test'])
      new ApiObject(
        new Chart(new Cluster(app, name, { repo: { revision: name } }), 'web'),
        'a',
        configMap('a', { value }),
      );
    return app;
  };

  test('each has its own folder and root, and one can be written alone', () => {
    const { rootDir } = workspaceOf(testApp());
    const before = synth(build(rootDir, 'old'));
    const roots = before.objects
      .filter(({ metadata }) => metadata.name === 'root')
      .map(({ spec }) => [spec.source.path, spec.source.targetRevision]);
    expect(roots).toEqual([
      ['dist/prod', 'prod'],
      ['dist/test', 'test'],
    ]);
    const after = synth(build(rootDir, 'new'), { cluster: 'test' }).tree;
    expect(Object.keys(before.tree).filter((path) => before.tree[path] !== after[path])).toEqual([
      'test/workloads/web/configmap_default_a.yaml',
    ]);
  });

  test('a chart that is left outside when Argo CD moves into a cluster is an error', () => {
    const app = testApp(REPO_PROPS);
    new ArgoCd(new Cluster(app, 'prod'), 'argocd');
    chartOf(app, 'left', [configMap('a')]);
    expect(() => synth(app)).toThrow(/left: stands outside every Cluster/);
  });

  test.each(['apps', '10-prod', '../up'])('cannot be named %s', (name) => {
    expect(() => new Cluster(testApp(), name)).toThrow(/id cannot be/);
  });
});
