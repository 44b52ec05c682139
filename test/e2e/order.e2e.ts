import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crdOf, podsWith, webhookOf } from '../layout/support';
import { configMap } from '../support/app';
import { readTree, tempFolder } from '../support/files';
import { chartSource, job, widget, widgetCrd } from '../support/objects';
import { describeWith, mustRun } from '../support/programs';
import { imageOf } from './support/images';
import { WORLD_PROGRAMS, startWorld } from './support/world';

function webhookCertificate() {
  const cwd = tempFolder();
  const subject = ['-subj', '/CN=operator', '-addext', 'subjectAltName=DNS:operator.demo.svc'];
  mustRun(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', 'TLS_KEY', '-out', 'TLS_CERT', ...subject],
    { cwd },
  );
  return readTree(cwd);
}

// Each test goes on from the one before.
describeWith(WORLD_PROGRAMS, 'order and moves', () => {
  let world;
  let charts;
  let argoProps = '';
  const source = () =>
    [
      `new ArgoCd(app, 'argocd', { ${world.access}, ${argoProps} });`,
      ...Object.entries(charts).map(([id, objects]) => chartSource(id, objects)),
    ].join('\n');
  const get = (kind, name, namespace = 'demo') => world.server.get(kind, name, '-n', namespace);
  const list = (kinds) => world.server.get(kinds, '-n', 'demo').items;
  const uids = () =>
    Object.fromEntries(
      list('widgets,configmaps,deployments,services').map(({ kind, metadata }) => [
        `${kind} ${metadata.name}`,
        metadata.uid,
      ]),
    );
  const ownerOf = (...named) => get(...named).metadata.annotations['argocd.argoproj.io/tracking-id'].split(':')[0];
  const head = () => world.project.git('rev-parse', 'HEAD').trim();
  const names = () => ['root', ...Object.keys(charts)];
  const synced = () => world.synced(names());

  /** Pushes, and lets only this Application see the commit, which is the worst order for an object that leaves it. */
  async function pushSeenFirstBy(name) {
    world.push(source(), undefined, '', [name]);
    await world.until(() => {
      const { operation, status } = world.applications()[name];
      expect([operation, status.sync.revision, status.sync.status]).toEqual([undefined, head(), 'Synced']);
    });
  }

  beforeAll(async () => {
    const env = webhookCertificate();
    const entrypoint = ['node', '-e', readFileSync(join(__dirname, 'support/operator.js'), 'utf8')];
    world = await startWorld({ images: { operator: imageOf('node', process.execPath, { entrypoint, env }) } });
    const [service, webhook] = webhookOf('operator', 'example.com');
    webhook.webhooks[0].clientConfig.caBundle = Buffer.from(env.TLS_CERT).toString('base64');
    const container = { image: 'example.com/operator:1', readinessProbe: { httpGet: { path: '/', port: 9440 } } };
    charts = {
      web: [podsWith('web', {}, { envFrom: [{ configMapRef: { name: 'settings' } }] }), widget('own'), job('migrate')],
      widgets: [widget('shared'), configMap('settings'), configMap('spare')],
      operator: [widgetCrd(), podsWith('operator', {}, container), service, webhook],
      // These two need each other.
      gadgets: [
        crdOf('Gadget', 'example.org'),
        { apiVersion: 'example.net/v1', kind: 'Gizmo', metadata: { name: 'a' } },
      ],
      gizmos: [
        crdOf('Gizmo', 'example.net'),
        { apiVersion: 'example.org/v1', kind: 'Gadget', metadata: { name: 'a' } },
      ],
    };
  });
  afterAll(() => world?.stop());

  test('an operator, its custom resources and an app come up in one apply, each at the first try', async () => {
    world.push(source());
    world.apply();
    await synced();
    await world.until(() => expect(get('deployment', 'web').status.readyReplicas).toBe(1));
    const { operator, widgets, web } = world.applications();
    expect([operator, widgets, web].map(({ status }) => status.operationState.retryCount)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    const times = [
      get('deployment', 'operator').status.conditions.find(({ type }) => type === 'Available').lastTransitionTime,
      ...[get('widget', 'shared'), get('deployment', 'web')].map(({ metadata }) => metadata.creationTimestamp),
    ];
    expect(times).toEqual(times.toSorted());
  });

  test('a renamed chart keeps every object, and loses the one that it dropped', async () => {
    const { 'ConfigMap spare': spare, ...before } = uids();
    charts.parts = charts.widgets.slice(0, 2);
    delete charts.widgets;
    await pushSeenFirstBy('root');
    world.refresh();
    await world.until(() => expect([ownerOf('widget', 'shared'), uids()]).toEqual(['parts', before]));
    await world.finishMove(names(), ['widgets']);
    expect([spare, uids()]).toEqual([expect.any(String), before]);
  });

  test('an object that moves to another chart stays, although its old Application syncs first', async () => {
    const before = uids();
    charts.web.push(charts.parts.shift());
    charts.parts.push(configMap('new'));
    await pushSeenFirstBy('parts');
    expect([ownerOf('widget', 'shared'), uids()]).toEqual([
      'parts',
      { ...before, 'ConfigMap new': expect.any(String) },
    ]);
    world.refresh();
    await world.until(() => expect(ownerOf('widget', 'shared')).toBe('web'));
    await world.finishMove(names());
    expect(uids()).toMatchObject(before);
  });

  test('a Job runs again when it changes, and only then', async () => {
    const first = get('job', 'migrate').metadata.uid;
    charts.web.push(configMap('other'));
    world.push(source());
    await synced();
    expect(get('job', 'migrate').metadata.uid).toBe(first);
    charts.web[2].spec.template.spec.containers[0].image = 'example.com/task:2';
    world.push(source());
    await synced();
    expect(get('job', 'migrate').spec.template.spec.containers[0].image).toBe('example.com/task:2');
  });

  test("a class that Argo CD's pods come to need moves to the root through git alone, and stays", async () => {
    charts.classes = [
      { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'high' }, value: 1000 },
    ];
    world.push(source());
    await synced();
    const { uid } = get('priorityclass', 'high').metadata;
    argoProps = "values: { server: { priorityClassName: 'high' } }";
    world.push(source());
    await world.until(() => expect(ownerOf('priorityclass', 'high')).toBe('root'));
    await world.finishMove(
      names().filter((id) => id !== 'classes'),
      ['classes'],
    );
    expect(get('priorityclass', 'high').metadata.uid).toBe(uid);
  });

  test('no program crashed or lacked a permission', () => {
    expect(world.kubeletLog().match(/.*crashed.*/g)).toBeNull();
    expect(world.podLogs().match(/.*forbidden: User.*/g)).toBeNull();
  });
});
