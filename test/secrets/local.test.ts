// Local files stay out of git, git knows of each, and a stale one is never applied.

import { existsSync } from 'node:fs';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { decoded } from '../support/app';
import { tempFolder } from '../support/files';
import { describeWith } from '../support/programs';
import { as, cloneOf, deploymentUsing, failure, program, projectOf, recipients, repositoryOf } from './support';

const DB = "secret('db', { password: SecretValue.generated({ name: 'db' }) });";
const LINK = 'dist/30-secret_shop_db.secret.yml';
const envFromOf = (project, name = 'web') =>
  project.objects().find((object) => object.kind === 'Deployment' && object.metadata.name === name).spec.template.spec
    .containers[0].envFrom;

describeWith(['git'], 'in a repository', () => {
  test.each([
    ['a switch to a branch without the project', (project) => project.git('checkout', '-q', 'empty')],
    ['git rm', (project) => project.git('rm', '-rq', 'dist')],
    ['a revert of the first commit', (project) => project.git('revert', '--no-edit', 'HEAD')],
    [
      'a stash of a new Secret',
      (project) => {
        project.write(program(`${DB} secret('copy', { password: SecretValue.generated({ name: 'db' }) });`));
        project.synth();
        project.git('stash', '-u');
      },
    ],
    [
      'another outdir',
      (project) => {
        project.write(program(DB, "outdir: 'out'"));
        project.synth();
        project.git('rm', '-rq', 'dist');
      },
    ],
  ])('git add -A takes no Secret after %s', (_what, act) => {
    const project = repositoryOf({});
    project.commit();
    project.git('branch', 'empty');
    project.write(program(DB));
    project.synth();
    const { password } = project.local('db');
    project.commit();
    act(project);
    project.commit();
    expect(existsSync(project.path('dist/#local'))).toBe(true);
    expect(project.git('cat-file', '--batch-all-objects', '--batch')).not.toContain(btoa(password));
  });

  test('check and diff see a changed Secret without the key', () => {
    const routes = (receiver) => program(`secret('alerts', { routes: 'receiver: ${receiver}' }); ${DB}`);
    const project = repositoryOf(routes('pager'));
    project.synth();
    const clone = cloneOf(project);
    expect(['check', 'diff'].map((command) => clone.cli([command]).status)).toEqual([0, 0]);
    clone.write(routes('nobody'));
    expect(clone.cli(['check'])).toMatchObject(failure(1, 'secret_shop_alerts.jsonl'));
    expect(clone.cli(['diff']).stdout).toContain('~ Secret shop/alerts\n    ~ data.routes: *** -> ***');
  });

  test("a teammate's outdated variable does not put a replaced value back", () => {
    const first = repositoryOf(program("secret('api', { token: SecretValue.fromEnv('TOKEN') });", recipients('alice')));
    const [old, fresh] = ['old-t0ken', 'new-t0ken'].map((TOKEN) => as('alice', { TOKEN }));
    for (const env of [old, fresh]) first.synth([], env);
    const second = cloneOf(first);
    expect(second.cli(['synth'], old)).toMatchObject(failure(1, 'bring TOKEN up to date on this machine'));
    second.secret('rotate api/token', old);
    first.synth([], old);
    expect([first, second].map((clone) => clone.local('api').token)).toEqual(['old-t0ken', 'old-t0ken']);
  });

  test("a credential in a local Secret's metadata does not reach its record", () => {
    const metadata = "{ name: 'db', annotations: { url: ['postgres://app', 'hunter2@db'].join(':') } }";
    const project = repositoryOf(
      program(
        `object('db', { apiVersion: 'v1', kind: 'Secret', metadata: ${metadata}, stringData: { user: 'app' } });`,
      ),
    );
    expect(project.cli(['synth'])).toMatchObject(failure(1, '[leak-url-password]'));
  });

  test('check fails without the key once a certificate has expired', () => {
    const project = repositoryOf(program("new ArgoCd(app, 'argocd', { hostname: 'cd.example.com' });"));
    project.synth();
    const later = tempFolder({ 'later.js': 'const { now } = Date; Date.now = () => now() + 4000 * 864e5;' });
    const env = { NODE_OPTIONS: `--require ${later}/later.js` };
    expect(cloneOf(project).cli(['check'], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/error .*the TLS certificate expired on .*\s+.*secret rotate argocd\/tls/),
    });
  });

  test('a checkout without links passes check, and its synth makes them', () => {
    const project = repositoryOf(program(DB, recipients('alice')));
    project.synth([], as('alice'));
    const clone = cloneOf(project);
    clone.git('rm', '-q', LINK);
    clone.git('-c', 'core.symlinks=false', 'checkout', 'HEAD', LINK);
    expect([clone.cli(['check']).status, clone.local('db')]).toEqual([0, undefined]);
    clone.synth([], as('alice'));
    expect(clone.local('db')).toEqual(project.local('db'));
  });
});

test('without a variable, a file stays while it is current and goes once it is not', () => {
  const withUser = (user) => program(`secret('db', { user: '${user}', token: SecretValue.fromEnv('TOKEN') });`);
  const project = projectOf(withUser('old'));
  project.synth([], { env: { TOKEN: 'a-t0ken-value' } });
  project.synth();
  expect(project.local('db')).toEqual({ user: 'old', token: 'a-t0ken-value' });
  project.write(withUser('new'));
  expect(project.cli(['synth'])).toMatchObject(failure(0, 'TOKEN is not set'));
  expect(project.local('db')).toBeUndefined();
});

test('a change restarts only the pods of that Secret, which wait for a ConfigMap that comes with it', () => {
  const api = "secret('api', { token: SecretValue.fromEnv('TOKEN') });";
  const project = projectOf(program(DB + api + deploymentUsing('db') + deploymentUsing('api', 'worker')));
  project.synth([], { env: { TOKEN: 'first-t0ken' } });
  expect([envFromOf(project), envFromOf(project, 'worker')].map(({ length }) => length)).toEqual([1, 1]);
  const names = [1, 2].map(() => {
    project.secret('rotate db');
    const { name } = envFromOf(project)[1].configMapRef;
    const files = Object.entries(project.dist()).filter(([, text]) =>
      text.includes('kind: ConfigMap\nmetadata:\n  name: db-'),
    );
    expect(files).toEqual([[LINK.slice(5), expect.stringMatching(new RegExp(`kind: Secret[^]*name: ${name}`))]]);
    return name;
  });
  expect([new Set(names).size, envFromOf(project, 'worker').length]).toEqual([2, 1]);
  project.synth([], { env: { TOKEN: 'second-t0ken' } });
  expect(envFromOf(project, 'worker')).toHaveLength(2);
});

describeWith(['git', ...API_SERVER_PROGRAMS], 'in a cluster', () => {
  let server;
  beforeAll(async () => (server = await startApiServer()));
  afterAll(() => server?.stop());
  const live = (name) => decoded(server.get('secret', name, '-n', 'shop'));
  const kubectlApply = (project) => server.kubectl(['apply', '-f', project.path('dist')]);
  const withoutRepo = (body) => ({
    'main.ts': program(body, recipients('alice'))['main.ts'].replace(/repo: \{.*?\},/, ''),
  });

  test('kubectl cannot put a revoked password back after a pull', () => {
    const first = repositoryOf(withoutRepo(DB));
    first.synth([], as('alice'));
    const second = cloneOf(first);
    second.synth([], as('alice'));
    first.secret('rotate db', as('alice'));
    first.commit();
    expect(kubectlApply(first).status).toBe(0);
    second.git('pull', '-q', 'origin', 'main');
    expect(kubectlApply(second)).toMatchObject(failure(1, '30-secret_shop_db.secret.yml'));
    second.synth();
    expect([kubectlApply(second).status, live('db')]).toEqual([0, first.local('db')]);
  });

  test('argosmith apply delivers each change, and holds back only a value that it does not know', () => {
    const content = "session: SecretValue.generated({ name: 'session' }), token: SecretValue.fromEnv('TOKEN')";
    const project = projectOf(withoutRepo(`secret('app', { ${content} });`));
    const run = (TOKEN, ...args) => {
      const result = project.cli(args, as('alice', { TOKEN, KUBECONFIG: server.kubeconfig }));
      expect(result).toMatchObject({ status: 0 });
      return result;
    };
    const deliver = (token, ...flags) => run(token, 'synth') && run(token, 'apply', '--yes', ...flags);
    deliver('first-t0ken');
    run('second-t0ken', 'secret', 'rotate', 'session');
    expect(deliver('second-t0ken').stderr).not.toContain('never had');
    expect(live('app')).toEqual(project.local('app'));

    server.mustKubectl(['patch', 'secret', 'app', '-n', 'shop', '-p', '{"stringData":{"session":"by-hand"}}']);
    expect(deliver('third-t0ken').stderr).toContain('a value of session that the secret state never had');
    expect(live('app')).toEqual({ session: 'by-hand', token: 'third-t0ken' });
    deliver(undefined, '--replace-secrets');
    expect(live('app')).toEqual({ ...project.local('app'), token: 'third-t0ken' });
  });
});
