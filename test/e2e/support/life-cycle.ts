import { setTimeout as sleep } from 'node:timers/promises';
import { configMap, decoded, secret } from '../../support/app';
import { tempFolder } from '../../support/files';
import { chartSource, claim, deployment, job, middleware, widget, widgetCrd } from '../../support/objects';
import { run } from '../../support/programs';
import { objectsIn } from '../../support/project';
import { startTraefik, traefikObjects } from '../../support/traefik';
import { ADMIN_PASSWORD, startWorld } from './world';

const TRACKING = 'argocd.argoproj.io/tracking-id';
const STUCK = 'example.com/app:stuck';
const WITH_PASSWORD = "adminPassword: SecretValue.fromEnv('ADMIN_PASSWORD')";

/** The life of one install, from an empty cluster on. Each test goes on from the one before. `install` holds props of ArgoCd. */
export function lifeCycle(install) {
  let world;
  let traefik;
  let argoProps = [WITH_PASSWORD];
  const charts = {
    storage: [[claim('data'), widgetCrd()]],
    db: [[deployment('db', { image: STUCK, claim: 'data' })], { needs: ['storage'] }],
    web: [
      [deployment('web'), configMap('settings'), configMap('old'), secret('token', { token: 'a-local-secret-value' })],
      { needs: ['db'] },
    ],
  };
  /** A value such as '$NAME' becomes the secret in that variable. */
  const source = (scope = 'app') =>
    [
      `new ArgoCd(${scope}, 'argocd', { hostname: 'argocd.example.com', ingress: { controller: 'traefik' }, ${[world.access, install, ...argoProps].filter(Boolean)} });`,
      ...Object.entries(charts).map(([id, [objects, props]]) => chartSource(id, objects, { ...props, scope })),
    ]
      .join('\n')
      .replace(/"\$(\w+)"/g, (_text, name) => `\`\${SecretValue.fromEnv('${name}')}\``);
  const push = () => world.push(source());
  const names = () => ['root', 'root-resources', ...Object.keys(charts).filter((id) => !charts[id][1]?.bootstrap)];
  const synced = (...more) => world.synced([...names(), ...more]);
  const get = (kind, name, namespace = 'demo') => world.server.get(kind, name, '-n', namespace);
  const exists = (kind, name, namespace = 'demo') =>
    world.server.mustKubectl(['get', kind, name, '-n', namespace, '--ignore-not-found']) !== '';
  const uids = (kinds) =>
    world.server
      .get(kinds, '-A')
      .items.map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.uid} ${metadata.deletionTimestamp}`);
  const operationOf = (name) => world.applications()[name].status.operationState;
  const cli = (...args) => world.project.cli(args);
  const succeeds = ({ status, output }) => expect(status === 0 || output).toBe(true);

  const argocd = (home, args, isTrusted = true) => {
    const ca = tempFolder({ 'ca.pem': isTrusted ? decoded(get('secret', 'argocd-tls', 'argocd'))['tls.crt'] : '' });
    return run(process.env.ARGOSMITH_ARGOCD, args, {
      input: 'n\n',
      timeout: 60_000,
      env: { HOME: home, XDG_CONFIG_HOME: home, SSL_CERT_FILE: `${ca}/ca.pem`, SSL_CERT_DIR: ca },
    });
  };
  const login = (password, flags = [], home = tempFolder(), isTrusted = true) =>
    argocd(
      home,
      ['login', `argocd.example.com:${traefik.httpsPort}`, '--username=admin', `--password=${password}`, ...flags],
      isTrusted,
    );
  const loggedIn = (...args) =>
    world.until(
      () =>
        expect(login(...args)).toMatchObject({ status: 0, output: expect.stringContaining('logged in successfully') }),
      90,
    );

  beforeAll(async () => (world = await startWorld({ applicationSets: true })));
  beforeEach(
    () => void process.stderr.write(`${new Date().toISOString().slice(11, 19)} ${expect.getState().currentTestName}\n`),
  );
  afterAll(() => Promise.all([traefik?.stop(), world?.stop()]));

  test('one kubectl apply starts Argo CD on a private repository, and a chart waits for the one it depends on', async () => {
    push();
    world.apply();
    await world.until(
      () => expect(operationOf('root').message).toMatch(/waiting for healthy state of .*Application\/db/),
      400,
    );
    await world.until(() => expect(exists('deployment', 'db')).toBe(true));
    await sleep(10_000);
    expect(Object.keys(world.applications()).sort()).toEqual(['db', 'root', 'storage']);

    charts.db[0] = [deployment('db', { claim: 'data' })];
    push();
    await world.until(() => expect(exists('deployment', 'web')).toBe(true));
  });

  test("without Traefik's CRDs the root is synced, and they may arrive through Argo CD, in a push during the retries", async () => {
    await world.until(() =>
      expect(world.applications().root).toMatchObject({
        status: { sync: { status: 'Synced' }, operationState: { phase: 'Succeeded' } },
      }),
    );
    await world.until(() => expect(operationOf('root-resources').retryCount).toBeGreaterThan(0));
    const { startedAt } = operationOf('root-resources');
    // It would otherwise do the work that is under test.
    world.server.mustKubectl(['delete', 'jobs', '-n', 'argocd', '-l', 'app.kubernetes.io/name=argosmith-seed']);

    charts.traefik = [traefikObjects()];
    charts.routes = [[middleware('compress')], { bootstrap: true }];
    push();
    await synced();
    expect(world.applications()['root-resources'].status.history[0]).toMatchObject({
      deployStartedAt: startedAt,
      revision: world.project.git('rev-parse', 'HEAD').trim(),
    });
    expect(get('middleware', 'compress').metadata.annotations[TRACKING]).toMatch(/^root-resources:/);
  });

  test('everything stays synced over refreshes, and each committed object has one Application', async () => {
    const operations = () => Object.values(world.applications()).map(({ status }) => status.operationState.startedAt);
    const before = operations();
    for (let round = 0; round < 3; round++) {
      world.refresh();
      await world.until(() => expect(JSON.stringify(world.applications())).not.toContain('argocd.argoproj.io/refresh'));
      await synced();
    }
    expect(operations()).toEqual(before);

    const followed = Object.entries(world.project.dist()).filter(([path]) => !/99-seed|\.secret\.yml$/.test(path));
    const wanted = objectsIn(Object.fromEntries(followed)).filter(
      ({ metadata }) => !metadata.annotations?.['helm.sh/hook'],
    );
    const tracked = Object.values(world.applications())
      .flatMap(({ status }) => status.resources)
      .filter(({ hook }) => !hook);
    expect(tracked.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual(
      wanted.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort(),
    );
    expect(cli('diff', '--live')).toMatchObject({ status: 0, stdout: expect.stringContaining('no differences') });
  });

  test('a change arrives, a removed object is pruned as diff foretold, a hand edit is healed, and a local Secret stays', async () => {
    charts.web[0] = [
      deployment('web'),
      configMap('settings', { key: 'new' }),
      secret('token', { token: 'a-local-secret-value' }),
    ];
    argoProps.push("settings: { 'timeout.reconciliation': '170s' }");
    world.push(source(), () => expect(cli('diff', '--live').stdout).toContain('- ConfigMap demo/old  PRUNED'));
    await synced();
    expect([get('configmap', 'settings').data.key, exists('configmap', 'old')]).toEqual(['new', false]);
    expect(get('configmap', 'argocd-cm', 'argocd').data['timeout.reconciliation']).toBe('170s');

    world.server.mustKubectl(['patch', 'configmap', 'settings', '-n', 'demo', '-p', '{"data":{"key":"by hand"}}']);
    world.server.mustKubectl([
      'patch',
      'application',
      'root',
      '-n',
      'argocd',
      '--type=merge',
      '-p',
      '{"spec":{"syncPolicy":{"retry":{"limit":1}}}}',
    ]);
    await world.until(() =>
      expect([get('configmap', 'settings').data.key, world.applications().root.spec.syncPolicy.retry.limit]).toEqual([
        'new',
        30,
      ]),
    );
    expect(decoded(get('secret', 'token'))).toEqual({ token: 'a-local-secret-value' });
  });

  test('argocd login works through Traefik by gRPC and gRPC-web, and its token survives further applies', async () => {
    traefik = await startTraefik(world.server);
    const [grpc, web] = [tempFolder(), tempFolder()];
    await loggedIn(ADMIN_PASSWORD, [], grpc);
    await loggedIn(ADMIN_PASSWORD, ['--grpc-web'], web);
    // The client falls back on gRPC-web, with a warning.
    expect(login(ADMIN_PASSWORD).output).not.toMatch(/grpc-web|warning/i);
    expect(login('another password').status).not.toBe(0);
    expect(login(ADMIN_PASSWORD, [], tempFolder(), false).output).toContain('unknown authority');

    const before = uids('pods').filter((pod) => !/seed|secret-init/.test(pod));
    const redis = get('secret', 'argocd-redis', 'argocd').data;
    push();
    world.apply();
    expect(cli('apply', '--yes')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('URL       https://argocd.example.com'),
    });
    await synced();
    for (const home of [grpc, web]) expect(argocd(home, ['app', 'list']).stdout).toContain('argocd/root ');
    expect(uids('pods')).toEqual(expect.arrayContaining(before));
    expect(get('secret', 'argocd-redis', 'argocd').data).toEqual(redis);
  });

  test('removing and adding adminPassword loses nothing', async () => {
    const signingKey = () => get('secret', 'argocd-secret', 'argocd').data['server.secretkey'];
    const [key, before] = [signingKey(), uids('secrets,deployments,applications')];
    argoProps = argoProps.filter((prop) => prop !== WITH_PASSWORD);
    push();
    world.apply();
    await synced();
    await loggedIn(ADMIN_PASSWORD);

    argoProps.push('adminPassword: SecretValue.generated()');
    push();
    succeeds(cli('apply', '--yes', '--replace-secrets'));
    await synced();
    await loggedIn(cli('secret', 'show', 'argocd/admin-password').stdout.trim());
    expect([signingKey(), uids('secrets,deployments,applications')]).toEqual([key, expect.arrayContaining(before)]);
  });

  test("a bootstrap chart's pending claim, stuck pod and post-install hook hold nothing up", async () => {
    charts.idle = [[claim('spare'), deployment('idle', { image: STUCK })], { bootstrap: true }];
    charts.hooked = [
      [claim('backups'), deployment('hooked'), job('finish', { 'helm.sh/hook': 'post-install,post-upgrade' })],
      { bootstrap: true },
    ];
    push();
    await synced();
    const hook = operationOf('root').syncResult.resources.find(({ name }) => name.startsWith('finish-'));
    expect([hook.hookPhase, get('pvc', 'spare').status.phase, get('pvc', 'backups').status.phase]).toEqual([
      'Succeeded',
      'Pending',
      'Pending',
    ]);
  });

  test("a workload waits for a bootstrap chart's custom resource, which outlives that dependency's coming and going", async () => {
    const pushWith = (widgets, needs) =>
      world.push(
        [
          source(),
          chartSource(
            'base',
            widgets.map((name) => widget(name)),
            { bootstrap: true },
          ),
          chartSource('needy', [configMap('needy')], { needs }),
        ].join('\n'),
      );
    const owners = () =>
      world.server
        .get('widgets', '-n', 'demo')
        .items.map(({ metadata }) => metadata.annotations[TRACKING].split(':')[0]);
    world.push([source(), chartSource('base', [widget('old')], { bootstrap: true })].join('\n'));
    await synced();
    const [old] = uids('widgets');

    pushWith(['new', 'old'], ['base']);
    await synced('root-prerequisites', 'needy');
    expect(
      get('widget', 'new').metadata.creationTimestamp <=
        get('application', 'needy', 'argocd').metadata.creationTimestamp,
    ).toBe(true);
    const both = uids('widgets');
    expect([owners(), both[1]]).toEqual([['root-prerequisites', 'root-prerequisites'], old]);

    pushWith(['new', 'old'], []);
    await synced('needy');
    expect([owners(), uids('widgets')]).toEqual([['root-resources', 'root-resources'], both]);
  });

  test('a root that waits for a child that never gets healthy still takes the commit that removes it', async () => {
    charts.broken = [[deployment('broken', { image: STUCK })]];
    charts.later = [[configMap('later')], { needs: ['broken'] }];
    push();
    await world.until(() =>
      expect([exists('deployment', 'broken'), world.applications().broken.status.health.status]).toEqual([
        true,
        'Progressing',
      ]),
    );
    await world.until(() =>
      expect(operationOf('root').message).toMatch(/waiting for healthy state of .*Application\/broken/),
    );
    delete charts.broken;
    charts.later = [[configMap('later')]];
    push();
    // In place of ten minutes of waiting.
    const longAgo = JSON.stringify({ status: { health: { lastTransitionTime: '2020-01-01T00:00:00Z' } } });
    await world.until(() => {
      world.server.kubectl(['patch', 'application', 'broken', '-n', 'argocd', '--type=merge', '-p', longAgo]);
      expect(exists('configmap', 'later')).toBe(true);
    });
    await synced();
    expect(exists('deployment', 'broken')).toBe(false);
  });

  test("what controllers write is no drift: a ServiceAccount's token, and the image that a delegate's upgrader sets", async () => {
    const more = `new ServiceAccountToken(app, 'deployer', { namespace: 'demo', secretName: 'deployer-token', clusterRole: 'view' });
      new HarnessDelegate(app, 'delegate', { namespace: 'demo', accountId: 'ExampleAccountId123456', token: SecretValue.fromEnv('GIT_TOKEN') });`;
    const withMore = async () => {
      world.push(`${source()}\n${more}`);
      await synced('deployer', 'delegate');
    };
    await withMore();
    world.server.mustKubectl(['set', 'image', 'deployment/delegate', 'delegate=example.com/upgraded:2', '-n', 'demo']);
    world.server.mustKubectl(['delete', 'cronjobs', '--all', '-n', 'demo']);
    await withMore();
    await world.until(() => expect(world.server.get('cronjobs', '-n', 'demo').items).toHaveLength(1));
    expect(get('deployment', 'delegate').spec.template.spec.containers[0].image).toBe('example.com/upgraded:2');
    expect(decoded(get('secret', 'deployer-token')).token).toMatch(/^ey/);
  });

  test('with sops, a Secret that is encrypted in git becomes the right Secret', async () => {
    argoProps.push('sops: true');
    charts.later = [[configMap('later'), secret('sealed', { password: '$SEALED' })]];
    world.project.env.SEALED = 'only the cluster reads this: "ü"';
    push();
    expect(world.project.dist()['workloads/later/secret_demo_sealed.enc.yaml']).toMatch(/password: ENC\[/);
    succeeds(cli('apply', '--yes'));
    await world.until(
      () => world.refresh() && expect(decoded(get('secret', 'sealed'))).toEqual({ password: world.project.env.SEALED }),
    );
    await synced();
    expect(decoded(get('secret', 'token'))).toEqual({ token: 'a-local-secret-value' });
    expect(cli('diff', '--live').stdout).toContain('no differences');
  });

  test('renaming a chart deletes nothing, and removing one no Namespace, volume claim, CRD or Secret', async () => {
    charts.other = [[claim('files'), deployment('other', { claim: 'files' })], { namespace: 'other' }];
    push();
    await synced();
    const before = uids('namespaces,pvc,crds,secrets');
    const renamed = uids('deployments').filter((line) => / (db|web) /.test(line));
    const { storage, db, web } = charts;
    for (const id of ['storage', 'db', 'web', 'other', 'idle', 'hooked']) delete charts[id];
    Object.assign(charts, { volumes: storage, database: [db[0], { needs: ['volumes'] }], site: [web[0]] });
    push();
    await world.finishMove(names(), ['storage', 'db', 'web']);
    expect(uids('namespaces,pvc,crds,secrets')).toEqual(before);
    expect(uids('deployments')).toEqual(expect.arrayContaining(renamed));
    expect([exists('deployment', 'other', 'other'), exists('deployment', 'idle')]).toEqual([false, false]);
    expect(
      [get('pvc', 'data'), get('deployment', 'db'), get('deployment', 'web')].map(
        ({ metadata }) => metadata.annotations[TRACKING].split(':')[0],
      ),
    ).toEqual(['volumes', 'database', 'site']);
  });

  test("a move to several clusters loses nothing and picks up nothing of the other's", async () => {
    const kinds = 'namespaces,pvc,crds,secrets,deployments,statefulsets,applications,middlewares,ingresses';
    const before = uids(kinds);
    const moved = `const prod = new Cluster(app, 'prod');\n${source('prod')}\nconst staging = new Cluster(app, 'staging');\nnew ArgoCd(staging, 'argocd');
      ${chartSource('theirs', [configMap('theirs')], { scope: 'staging', namespace: 'theirs' })}`;
    world.push(moved, () => succeeds(cli('secret', 'adopt', '--cluster', 'prod')));
    await world.until(
      () =>
        world.refresh() &&
        expect(world.applications().root.status.conditions[0].message).toContain(
          'Each cluster now has a folder of its own',
        ),
    );
    // A sync that was retrying, or that someone starts by hand, has no guard against an empty source.
    world.server.mustKubectl([
      'patch',
      'application',
      'root',
      '-n',
      'argocd',
      '--type=merge',
      '-p',
      '{"operation":{"sync":{"prune":true}}}',
    ]);
    await world.until(() => expect(operationOf('root').phase).toBe('Error'));
    expect(uids(kinds)).toEqual(before);

    world.apply('dist/prod');
    await synced();
    expect(Object.values(world.applications()).filter(({ spec }) => !spec.source.path.startsWith('dist/prod'))).toEqual(
      [],
    );
    expect(uids(kinds)).toEqual(before);
    expect(cli('apply', '--cluster', 'staging', '--context', 'test', '--yes')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already follows dist/prod'),
    });
  });

  test('deleting the root Application leaves Argo CD running', async () => {
    const before = uids('namespaces,deployments,statefulsets,appprojects');
    world.server.mustKubectl(['delete', 'application', 'root', '-n', 'argocd']);
    world.server.mustKubectl(['delete', 'configmap', 'later', '-n', 'demo']);
    await world.until(() => expect(exists('configmap', 'later')).toBe(true));
    expect(uids('namespaces,deployments,statefulsets,appprojects')).toEqual(before);
  });

  test('no program crashed or lacked a permission', () => {
    expect(world.kubeletLog().match(/.*crashed.*/g)).toBeNull();
    expect(world.podLogs().match(/.*forbidden: User.*/g)).toBeNull();
  });
}
