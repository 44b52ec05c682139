import { Cluster, GitOpsChart } from 'argosmith';
import { ApiObject } from 'cdk8s';
import fc from 'fast-check';
import { programOf } from '../../src/constructs/collect';
import { clusterPrefixOf, stemOf } from '../../src/model/paths';
import { render } from '../../src/synth/pipeline';
import { configMap, REPO_PROPS, secret, testApp } from '../support/app';
import { claim, deployment, job, middleware, widget, widgetCrd } from '../support/objects';
import { laidOut } from './support';

/** Argo CD's globs, in which `*` crosses folders. */
const globMatches = (glob, path) =>
  new RegExp(
    `^${glob.replaceAll('.', '\\.').replaceAll('*', '.*').replace('{', '(').replace('}', ')').replaceAll(',', '|')}$`,
  ).test(path);

function followersOf(path, files) {
  const applications = files
    .flatMap(({ resources }) => resources)
    .filter(({ object }) => object.kind === 'Application');
  return applications.flatMap(
    ({
      object: {
        metadata,
        spec: { source },
      },
    }) => {
      const { recurse, include = '*', exclude = '' } = source.directory ?? {};
      const inner = `dist/${path}`.startsWith(`${source.path}/`)
        ? `dist/${path}`.slice(source.path.length + 1)
        : undefined;
      return inner && (recurse || !inner.includes('/')) && globMatches(include, inner) && !globMatches(exclude, inner)
        ? [metadata.name]
        : [];
    },
  );
}

describe('who follows what', () => {
  test('each committed object has the one Application that the layout names, and local Secrets and the seed have none', () => {
    const charts = {
      early: [[middleware('early')], { bootstrap: true }],
      web: [[configMap('settings'), secret('token', { key: 'a-secret-value' })], { needs: ['early'] }],
    };
    const { files, wave } = laidOut(charts, {
      argocd: { hostname: 'argocd.example.com', ingress: { controller: 'traefik' } },
    });
    const manifests = files.filter(({ resources }) => resources.length > 0);
    expect(manifests.map(({ path }) => [path, followersOf(path, files)])).toEqual(
      manifests.map(({ path, owner }) => [path, owner ? [owner] : []]),
    );
    expect([...new Set(manifests.map(({ owner }) => owner))].sort()).toEqual([
      'root',
      'root-prerequisites',
      'root-resources',
      'web',
      undefined,
    ]);
    expect(manifests.filter(({ owner }) => !owner).every(({ path }) => /^99-seed|\.secret\.yml$/.test(path))).toBe(
      true,
    );
    expect([wave('Application', 'root-prerequisites'), wave('Application', 'root-resources')]).toEqual([0, 9999]);
  });

  test('neither delegate can delete an object that is on its way to the other', () => {
    const { files } = laidOut({
      early: [[middleware('early')], { bootstrap: true }],
      web: [[configMap('settings')], { needs: ['early'] }],
    });
    const [prerequisite, delegate] = ['early', 'root-prerequisites'].map(
      (name) => files.flatMap(({ resources }) => resources).find(({ object }) => object.metadata.name === name).object,
    );
    expect(prerequisite.metadata.annotations['argocd.argoproj.io/sync-options']).toContain('Prune=false,Delete=false');
    expect([delegate.metadata.finalizers, delegate.spec.syncPolicy.automated]).toEqual([undefined, { selfHeal: true }]);
  });

  test("a root that still follows the top level finds only the file that stops it, and no cluster's objects", () => {
    const single = laidOut({}).files;
    const app = testApp(REPO_PROPS);
    for (const name of ['prod', 'apps-eu', 'bootstrap2'])
      new ApiObject(new GitOpsChart(new Cluster(app, name), 'web'), 'map', configMap('settings'));
    const { files } = render(programOf(app), { secrets: 'skip' });
    expect(files.map(({ path }) => path).filter((path) => followersOf(path, single).length > 0)).toEqual([
      'moved.jsonnet',
    ]);
    for (const { path, owner } of files.filter((file) => file.owner)) expect(followersOf(path, files)).toEqual([owner]);
  });

  test('without a repository there is no Application and no annotation', () => {
    const { files } = laidOut(
      { web: [[claim('data'), middleware('compress'), deployment('web')]] },
      { repo: undefined },
    );
    expect(files.map(({ content }) => content).join('')).not.toContain('argoproj.io');
  });
});

describe('waves', () => {
  test('charts that others wait for come in order, and the rest last', () => {
    const { wave, annotation } = laidOut({
      a: [[claim('data'), widgetCrd()]],
      b: [[configMap('b')], { needs: ['a'] }],
      c: [[claim('own')], { needs: ['a', 'b'] }],
      d: [[configMap('d')]],
    });
    expect(['a', 'b', 'c', 'd', 'root'].map((name) => wave('Application', name))).toEqual([1, 2, 9999, 9999, 9999]);
    const ignored = [
      ['PersistentVolumeClaim', 'data'],
      ['CustomResourceDefinition', 'widgets.example.com'],
      ['Application', 'root'],
      ['PersistentVolumeClaim', 'own'],
    ];
    expect(ignored.map(([kind, name]) => annotation('ignore-healthcheck', kind, name))).toEqual([
      'true',
      'true',
      'true',
      undefined,
    ]);
  });

  test("Argo CD's workloads come first, and its Ingress last", () => {
    const { wave } = laidOut({}, { argocd: { hostname: 'argocd.example.com', ingress: { controller: 'nginx' } } });
    expect([wave('Deployment', 'argocd-repo-server'), wave('Ingress', 'argocd-server')]).toEqual([0, 9999]);
  });

  test('a bootstrap chart is waited for only if a workload depends on it, and then not for a claim that it does not mount', () => {
    const base = [
      [deployment('base', { claim: 'used' }), claim('used'), claim('spare'), configMap('settings')],
      { bootstrap: true },
    ];
    const wavesIn = ({ wave }) => [
      wave('Deployment', 'base'),
      wave('PersistentVolumeClaim', 'used'),
      wave('PersistentVolumeClaim', 'spare'),
      wave('ConfigMap', 'settings'),
    ];
    expect(wavesIn(laidOut({ base }))).toEqual([9999, 9999, 9999, 0]);
    expect(wavesIn(laidOut({ base, web: [[configMap('web')], { needs: ['base'] }] }))).toEqual([0, 0, 9999, 0]);
  });

  test("a bootstrap chart's post-install hooks keep their order, after the chart and before the last wave", () => {
    const hook = (name, type, weight) => job(name, { 'helm.sh/hook': type, 'helm.sh/hook-weight': weight });
    const objects = [
      deployment('base'),
      hook('first', 'post-install', '-5'),
      hook('second', 'pre-upgrade,post-upgrade', '99999'),
      hook('before', 'pre-install', '0'),
    ];
    const { wave, annotation } = laidOut({ base: [objects, { bootstrap: true }] });
    expect([wave('Deployment', 'base'), wave('Job', 'first'), wave('Job', 'second')]).toEqual([0, 4995, 9998]);
    expect(['first', 'second', 'before'].map((name) => annotation('hook', 'Job', name))).toEqual([
      'Sync',
      'PreSync,Sync',
      undefined,
    ]);
  });
});

describe('Applications', () => {
  const charts = {
    web: [[configMap('a')]],
    own: [[configMap('b')], { application: { syncPolicy: { retry: { limit: 2 } } } }],
  };
  const retries = ({ find }) =>
    ['root', 'web', 'own']
      .map((name) => find('Application', name).spec.syncPolicy.retry)
      .map(({ limit, refresh }) => [limit, refresh]);

  test('retry with the latest commit where the CRD is known to have the field', () => {
    expect(retries(laidOut(charts, { argocd: {} }))).toEqual([
      [30, true],
      [30, true],
      [2, undefined],
    ]);
    expect(retries(laidOut(charts))).toEqual([
      [10, undefined],
      [10, undefined],
      [2, undefined],
    ]);
  });

  test('one without the plugin never reads an encrypted file', () => {
    const sourceOf = (objects) =>
      laidOut({ web: [objects] }, { argocd: { sops: true } }).find('Application', 'web').spec.source;
    expect(sourceOf([configMap('a')])).toEqual({
      ...sourceOf([secret('a', { key: 'a-secret-value' })]),
      plugin: undefined,
      directory: { exclude: '*.enc.yaml' },
    });
  });

  test("the one for custom resources has the root's sync policy", () => {
    const { find } = laidOut(
      { base: [[middleware('a')], { bootstrap: true }] },
      { rootApplication: { name: 'top', spec: { syncPolicy: { automated: null } } } },
    );
    expect(Object.keys(find('Application', 'top-resources').spec.syncPolicy)).toEqual(['retry']);
  });

  test('an object whose deletion would take volume claims with it is protected', () => {
    const database = { ...deployment('db'), kind: 'StatefulSet' };
    database.spec.persistentVolumeClaimRetentionPolicy = { whenDeleted: 'Delete' };
    const { annotation } = laidOut({
      web: [
        [
          widgetCrd(),
          widget('db', { nodes: [{ storage: { size: '1Gi' } }] }),
          widget('note', { text: '{"storage":1}' }),
          database,
        ],
      ],
    });
    const isKept = ([kind, name]) => annotation('sync-options', kind, name).includes('Delete=false');
    expect(
      [
        ['Widget', 'db'],
        ['Widget', 'note'],
        ['StatefulSet', 'db'],
      ].map(isKept),
    ).toEqual([true, false, true]);
  });

  test('only children have a finalizer, and what holds data is protected unless the user says otherwise', () => {
    const disposable = {
      ...claim('cache'),
      metadata: { name: 'cache', annotations: { 'argocd.argoproj.io/sync-options': 'Prune=true' } },
    };
    const { find, annotation } = laidOut({ web: [[claim('data'), disposable, widgetCrd(), configMap('settings')]] });
    expect(['root', 'web'].map((name) => find('Application', name).metadata.finalizers?.length)).toEqual([
      undefined,
      1,
    ]);
    const kept = [
      ['Namespace', 'demo'],
      ['PersistentVolumeClaim', 'data'],
      ['CustomResourceDefinition', 'widgets.example.com'],
      ['Application', 'root'],
      ['AppProject', 'gitops'],
    ];
    for (const [kind, name] of kept)
      expect([annotation('sync-options', kind, name), annotation('compare-options', kind, name)]).toEqual([
        'Prune=false,Delete=false',
        'IgnoreExtraneous',
      ]);
    expect([
      annotation('sync-options', 'PersistentVolumeClaim', 'cache'),
      annotation('sync-options', 'ConfigMap', 'settings'),
    ]).toEqual(['Prune=true,Delete=false', undefined]);
  });
});

test("the seed Job's name follows its content, and it may patch only what it seeds", () => {
  const seedOf = (name) =>
    laidOut({ base: [[middleware(name)], { bootstrap: true }] })
      .files.find(({ path }) => path === '99-seed.yaml')
      .resources.map(({ object }) => object);
  const jobName = (name) => seedOf(name).at(-1).metadata.name;
  expect([jobName('a') === jobName('a'), jobName('a') === jobName('b')]).toEqual([true, false]);
  expect(seedOf('a').find(({ kind, metadata }) => kind === 'Role' && metadata.namespace === 'demo').rules).toEqual([
    { apiGroups: ['traefik.io'], resources: ['middlewares'], verbs: ['create'] },
    { apiGroups: ['traefik.io'], resources: ['middlewares'], resourceNames: ['a'], verbs: ['get', 'patch'] },
  ]);
});

describe('paths', () => {
  test('two names never share a file, on any disk, and none leaves its folder or breaks a glob', () => {
    const name = fc.string({ unit: fc.constantFrom(...'aA./_-:,{*ü'), minLength: 1, maxLength: 4 });
    const stem = (text) =>
      stemOf({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: text } });
    const check = (a, b) =>
      expect([stem(a), stem(a) === stem(b)]).toEqual([expect.stringMatching(/^[a-z0-9._-]+$/), a === b]);
    fc.assert(fc.property(name, name, check), { seed: 4, numRuns: 2000 });
  });

  test("a cluster's folder is told from the layout's own", () => {
    expect(['00-a.yaml', 'apps/a.yaml', 'workloads/web/a.yaml', 'prod/apps/a.yaml'].map(clusterPrefixOf)).toEqual([
      '',
      '',
      '',
      'prod/',
    ]);
  });
});
