import { Application } from 'argosmith';
import fc from 'fast-check';
import { componentsOf } from '../../src/layout/components';
import { configMap, secret, synth } from '../support/app';
import { claim, deployment, job, widget, widgetCrd } from '../support/objects';
import { appWith, crdOf, laidOut, podsWith, reading, webhookOf } from './support';

const LAST = 9999;
const ESO = 'external-secrets.io';
const objectOf = (apiVersion, kind, name, fields = {}) => ({ apiVersion, kind, metadata: { name }, ...fields });
const priorityClass = objectOf('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 1000 });
const gadget = (name) => objectOf('example.org/v1', 'Gadget', name);
const gadgetCrd = crdOf('Gadget', 'example.org');
const store = objectOf(`${ESO}/v1`, 'ClusterSecretStore', 'vault', { spec: {} });
const externalSecret = (name) =>
  objectOf(`${ESO}/v1`, 'ExternalSecret', 'maker', {
    spec: { secretStoreRef: { kind: 'ClusterSecretStore', name: 'vault' }, target: { name } },
  });
const eso = (pods = deployment('eso')) => [
  crdOf('ExternalSecret', ESO),
  crdOf('ClusterSecretStore', ESO, 'Cluster'),
  pods,
  ...webhookOf('eso', ESO),
];

/** For each chart, its wave and what the root waits for in it. */
function orderOf(charts, props) {
  const { find, wave } = laidOut(charts, props);
  return Object.keys(charts).map((id) => {
    const awaited = find('Application', id).metadata.annotations['argosmith/await'];
    return [id, wave('Application', id), awaited].filter(Boolean).join(' ');
  });
}

describe('what the objects show', () => {
  test('a CRD comes before its resources, also where addDependency pulls those forward', () => {
    const charts = { crds: [[widgetCrd()]], widgets: [[widget('a')]], web: [[configMap('a')], { needs: ['widgets'] }] };
    expect(orderOf(charts)).toEqual(['crds 1 sync', 'widgets 2', `web ${LAST}`]);
  });

  test.each([
    ['its group', 'example.com', {}, '1 health'],
    ['its group, if it may be skipped', 'example.com', { failurePolicy: 'Ignore' }, LAST],
    ['another group', 'example.org', {}, LAST],
    ['every group', '*', {}, LAST],
  ])('a resource and a webhook for %s', (_title, group, hook, expected) => {
    const operator = [[deployment('operator'), ...webhookOf('operator', group, hook)]];
    expect(orderOf({ operator, crds: [[widgetCrd()]], widgets: [[widget('a')]] })[0]).toBe(`operator ${expected}`);
  });

  const storageClass = objectOf('storage.k8s.io/v1', 'StorageClass', 'fast', { provisioner: 'example.com/disk' });
  storageClass.metadata.annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
  const cronJob = objectOf('batch/v1', 'CronJob', 'nightly', {
    spec: { schedule: '@daily', jobTemplate: { spec: job('a').spec } },
  });
  cronJob.spec.jobTemplate.spec.template.spec.serviceAccountName = 'robot';
  test.each([
    [priorityClass, podsWith('web', { priorityClassName: 'high' })],
    [
      objectOf('node.k8s.io/v1', 'RuntimeClass', 'safe', { handler: 'runsc' }),
      podsWith('web', { runtimeClassName: 'safe' }),
    ],
    [objectOf('v1', 'ServiceAccount', 'robot'), cronJob],
    [configMap('settings'), podsWith('web', { volumes: [{ name: 'a', configMap: { name: 'settings' } }] })],
    [claim('data'), deployment('web', { claim: 'data' })],
    [storageClass, claim('data')],
  ])('$kind comes before what names it', (given, user) => {
    expect(orderOf({ user: [[user]], giver: [[given]] })).toEqual([`user ${LAST}`, 'giver 1 sync']);
  });

  test('an ExternalSecret follows its operator and store, and stands for its Secret', () => {
    const charts = { web: [[reading('web', 'db')]], db: [[externalSecret('db')]], store: [[store]], eso: [eso()] };
    expect(orderOf(charts)).toEqual([`web ${LAST}`, 'db 3 health', 'store 2 health', 'eso 1 health']);
  });

  test('an Application follows its project', () => {
    const spec = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };
    const app = appWith({
      teams: [[objectOf('argoproj.io/v1alpha1', 'AppProject', 'shop', { spec })], { namespace: 'argocd' }],
    });
    new Application(app, 'shop', {
      project: 'shop',
      namespace: 'shop',
      source: { repoURL: 'https://git.example.com/shop.git', path: 'deploy' },
    });
    expect(synth(app).find('Application', 'teams').metadata.annotations['argocd.argoproj.io/sync-wave']).toBe('1');
  });

  test('nothing waits for an optional Secret, an existing one, or one that kubectl applies', () => {
    const giver = (object, web, props) =>
      orderOf({ giver: [[object, configMap('a')]], web: [[web]], eso: [eso()] }, props)[0];
    const token = secret('db', { key: 'abc' });
    expect([
      giver(externalSecret('db'), reading('web', 'db', { optional: true })),
      giver(externalSecret('db'), reading('web', 'db'), {
        existing: [{ kind: 'Secret', namespace: 'demo', name: 'db' }],
      }),
      giver(token, reading('web', 'db')),
      giver(token, reading('web', 'db'), { argocd: { sops: true } }),
    ]).toEqual([`giver ${LAST}`, `giver ${LAST}`, `giver ${LAST}`, 'giver 1 sync']);
  });
});

describe('cycles', () => {
  const [a, b] = [
    [widgetCrd(), gadget('a')],
    [gadgetCrd, widget('b')],
  ];

  test('charts that need each other start together, before those that wait for one of them', () => {
    expect(orderOf({ a: [a], b: [b] })).toEqual([`a ${LAST}`, `b ${LAST}`]);
    expect(orderOf({ a: [a], b: [b], web: [[configMap('a')], { needs: ['a'] }] })).toEqual([
      'a 1',
      'b 1 sync',
      `web ${LAST}`,
    ]);
  });

  test('an addDependency on a chart that needs the waiting one is an error that names the objects', () => {
    expect(() => orderOf({ a: [a], b: [b, { needs: ['a'] }] })).toThrow(
      'b waits for a (addDependency), and a waits for b (Gadget demo/a needs CustomResourceDefinition gadgets.example.org)',
    );
  });

  test('a need that can be met later gives way to addDependency', () => {
    const charts = { a: [a], widgets: [[widget('b')]], b: [[gadgetCrd], { needs: ['widgets'] }] };
    expect(orderOf(charts)).toEqual(['a 1 sync', 'widgets 2', `b ${LAST}`]);
  });

  test("a chart's ServiceMonitor gives way to the monitoring chart's addDependency, which then waits for its pods only", () => {
    const monitor = objectOf('monitoring.coreos.com/v1', 'ServiceMonitor', 'disks', { spec: {} });
    const monitoring = [[crdOf('ServiceMonitor', 'monitoring.coreos.com')], { needs: ['disks'] }];
    expect(orderOf({ disks: [[deployment('disks'), monitor]], monitoring })).toEqual([
      'disks 1 health',
      `monitoring ${LAST}`,
    ]);
  });

  test("an operator's pods may name the pull secret that it makes", () => {
    const pods = podsWith('eso', { imagePullSecrets: [{ name: 'pull' }] });
    const charts = { eso: [eso(pods)], pull: [[store, externalSecret('pull')], { needs: ['eso'] }] };
    expect(orderOf(charts)).toEqual(['eso 1 health', `pull ${LAST}`]);
  });

  test('objects that need each other are an error, which its fix removes', () => {
    const chartsWith = (more) => ({ eso: [[...eso(reading('eso', 'key', more)), store, externalSecret('key')]] });
    expect(() => orderOf(chartsWith())).toThrow(
      /dependency cycle: .*Deployment demo\/eso.* needs ExternalSecret demo\/maker/,
    );
    expect(orderOf(chartsWith({ optional: true }))).toEqual([`eso ${LAST}`]);
  });

  test('two nodes share a group just if each reaches the other, and no group comes before one that it needs', () => {
    const nodes = [0, 1, 2, 3, 4, 5];
    const edge = fc.record({ from: fc.nat(5), to: fc.nat(5) });
    const check = (edges) => {
      const reaches = (start, end) => {
        const seen = new Set([start]);
        for (const node of seen) for (const { from, to } of edges) if (from === node) seen.add(to);
        return seen.has(end);
      };
      const groups = componentsOf(nodes, edges);
      const at = (node) => groups.findIndex((group) => group.includes(node));
      for (const x of nodes) for (const y of nodes) expect(at(x) === at(y)).toBe(reaches(x, y) && reaches(y, x));
      for (const { from, to } of edges) expect(at(to)).toBeLessThanOrEqual(at(from));
    };
    fc.assert(fc.property(fc.array(edge), check), { seed: 4, numRuns: 200 });
  });
});

describe('the bootstrap', () => {
  test("takes the class of Argo CD's pods", () => {
    const argocd = { values: { global: { priorityClassName: 'high' } } };
    expect(laidOut({ classes: [[priorityClass]] }, { argocd }).fileOf('PriorityClass', 'high').path).toMatch(/^15-/);
  });

  test("says so when that leaves the chart's `application` without effect", () => {
    const argocd = { values: { global: { priorityClassName: 'high' } } };
    expect(() =>
      laidOut({ classes: [[priorityClass], { application: { revisionHistoryLimit: 1 } }] }, { argocd }),
    ).toThrow(/is in the bootstrap: .* needs PriorityClass high/);
  });

  test('takes all that makes the Secret of a pod, into the first wave if that pod is', () => {
    const { fileOf, wave } = laidOut({
      eso: [eso()],
      secrets: [[store, externalSecret('key'), deployment('unrelated')]],
      base: [[reading('base', 'key')], { bootstrap: true }],
      web: [[configMap('a')], { needs: ['base'] }],
    });
    const owners = [
      fileOf('Deployment', 'eso'),
      fileOf('ExternalSecret', 'maker'),
      fileOf('ClusterSecretStore', 'vault'),
    ];
    expect(owners.map(({ owner }) => owner)).toEqual(['root', 'root-prerequisites', 'root-prerequisites']);
    expect([wave('Deployment', 'eso'), wave('Deployment', 'unrelated')]).toEqual([0, LAST]);
  });

  test("leaves a custom resource's CRD to Argo CD, and the root does not stop for that", () => {
    const { find, wave } = laidOut({
      crds: [[widgetCrd()]],
      base: [[widget('a')], { bootstrap: true }],
      web: [[configMap('a')], { needs: ['base'] }],
    });
    expect(wave('Application', 'crds')).toBe(1);
    expect(find('Application', 'root-prerequisites').metadata.annotations['argosmith/await']).toBe('health');
  });
});

test('a namespace that only starts like those of Kubernetes is made', () => {
  const chartIn = (namespace) => [[configMap('a')], { namespace }];
  const { find } = laidOut({ a: chartIn('kube-prometheus-stack'), b: chartIn('kube-system') });
  expect([find('Namespace', 'kube-prometheus-stack')?.kind, find('Namespace', 'kube-system')]).toEqual([
    'Namespace',
    undefined,
  ]);
});

test('a changed Job is made anew: under another name by kubectl, and by force by Argo CD', () => {
  const jobIn = (props, image = 'example.com/task:1') => {
    const made = job('migrate');
    made.spec.template.spec.containers[0].image = image;
    return laidOut({ setup: [[made], props] }).find('Job', 'migrate').metadata;
  };
  for (const props of [{ bootstrap: true }, { application: { syncPolicy: { syncOptions: ['ServerSideApply=true'] } } }])
    expect(new Set([jobIn(props), jobIn(props), jobIn(props, 'example.com/task:2')].map(({ name }) => name)).size).toBe(
      2,
    );
  expect(jobIn({})).toMatchObject({
    name: 'migrate',
    annotations: { 'argocd.argoproj.io/sync-options': 'Force=true' },
  });
});
