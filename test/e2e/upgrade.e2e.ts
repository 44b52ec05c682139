import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ARGOCD_VERSION } from '../../src/model/versions';
import { configMap, secret } from '../support/app';
import { REPO } from '../support/files';
import { chartSource, claim, deployment } from '../support/objects';
import { describeWith, mustRun } from '../support/programs';
import { browserFor } from './support/browser';
import { argoCdImage } from './support/images';
import { ADMIN_PASSWORD, WORLD_PROGRAMS, startWorld } from './support/world';

// A built checkout of the last release, and the program of the Argo CD that it installs.
const { ARGOSMITH_PREVIOUS_RELEASE: PREVIOUS, ARGOSMITH_PREVIOUS_ARGOCD: PREVIOUS_ARGOCD } = process.env;
const APPLICATIONS = ['db', 'root', 'web'];

const versionOf = (program) => /v[\d.]+/.exec(mustRun(program, ['version', '--client', '--short']))[0];

describeWith([...WORLD_PROGRAMS, 'ARGOSMITH_PREVIOUS_RELEASE', 'ARGOSMITH_PREVIOUS_ARGOCD'], 'an upgrade', () => {
  let world;
  let browser;
  let before;
  const installArgosmith = (folder) => {
    for (const name of ['argosmith', 'cdk8s', 'constructs']) {
      const link = world.project.path('node_modules', name);
      rmSync(link);
      symlinkSync(name === 'argosmith' ? folder : join(folder, 'node_modules', name), link);
    }
  };
  const logIn = (person) => person.api('v1/session', { username: 'admin', password: ADMIN_PASSWORD }).status;
  const inArgoCd = (kinds) => world.server.get(kinds, '-n', 'argocd').items;
  const lasting = () => ({
    uids: [
      ...inArgoCd('applications,appprojects,secrets'),
      ...world.server.get('deployments,pods,pvc,secrets', '-n', 'demo').items,
    ].map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.uid}`),
    secrets: inArgoCd('secrets').map(({ metadata, data }) => [metadata.name, data]),
  });
  const healthy = () =>
    world.until(() =>
      expect(Object.values(world.applications()).map(({ status }) => status.health.status)).toEqual(
        APPLICATIONS.map(() => 'Healthy'),
      ),
    );
  const mainTs = (data) => `import { ApiObject } from 'cdk8s';
    import { ArgoCd, GitOpsApp, GitOpsChart, SecretValue } from 'argosmith';
    const app = new GitOpsApp({ repo: { url: '${world.git.url}', revision: 'main' } });
    new ArgoCd(app, 'argocd', { hostname: 'argocd.example.com', adminPassword: SecretValue.fromEnv('ADMIN_PASSWORD'), ${world.access} });
    ${chartSource('db', [claim('data'), deployment('db', { claim: 'data' })])}
    ${chartSource('web', [deployment('web'), configMap('settings', data), secret('token', { token: 'GENERATED' })], { needs: ['db'] }).replace('"GENERATED"', 'SecretValue.generated()')}
    app.synth();`;

  beforeAll(async () => {
    const images = { [`argocd:${versionOf(PREVIOUS_ARGOCD)}`]: argoCdImage(PREVIOUS_ARGOCD) };
    world = await startWorld({ images });
  });
  afterAll(() => world?.stop());

  test('starts from a live install of the last release', async () => {
    installArgosmith(PREVIOUS);
    world.project.write({ 'main.ts': mainTs({ key: 'old' }) });
    const { dir: cwd, env } = world.project;
    mustRun(process.execPath, [join(PREVIOUS, 'bin/argosmith.js'), 'synth'], { cwd, env });
    world.commit();
    world.apply();
    await world.synced(APPLICATIONS);
    await healthy();
    browser = browserFor(world);
    await world.until(() => expect(logIn(browser)).toBe(200));
    expect(browser.api('version').Version).toContain(versionOf(PREVIOUS_ARGOCD));
    before = lasting();
  });

  test('reaches the new default through git alone, with the same main.ts', async () => {
    expect(before).toBeDefined();
    installArgosmith(REPO);
    world.project.synth();
    world.commit();
    await world.until(() => {
      const images = inArgoCd('pods').flatMap(({ spec }) => spec.containers.map(({ image }) => image));
      expect(new Set(images.filter((image) => image.includes('/argocd:')))).toEqual(
        new Set([`quay.io/argoproj/argocd:${ARGOCD_VERSION}`]),
      );
      expect(browser.api('version').Version).toContain(versionOf(process.env.ARGOSMITH_ARGOCD));
    }, 400);
    await world.synced(APPLICATIONS);
    await healthy();
    expect(JSON.stringify(world.server.get('crd', 'appprojects.argoproj.io'))).toContain('sourceIntegrity');
  });

  test('keeps the session, the password, every Application and what they run', () => {
    expect(browser.api('v1/session/userinfo')).toMatchObject({ loggedIn: true, username: 'admin' });
    expect(logIn(browserFor(world))).toBe(200);
    expect(lasting()).toEqual(before);
  });

  test('goes on following the repository', async () => {
    expect(before).toBeDefined();
    world.project.write({ 'main.ts': mainTs({ key: 'new' }) });
    world.project.synth();
    world.commit();
    await world.until(() => expect(world.server.get('configmap', 'settings', '-n', 'demo').data.key).toBe('new'));
  });
});
