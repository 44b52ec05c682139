import { cpSync } from 'node:fs';
import { as, recipients } from '../secrets/support';
import { decoded } from '../support/app';
import { describeWith } from '../support/programs';
import { imageOf, sealedSecretsImage } from './support/images';
import { WORLD_PROGRAMS, startWorld } from './support/world';

const SHOP = `
const shop = new Chart(app, 'shop', { namespace: 'shop' });
const secret = (name: string, stringData: object) =>
  new ApiObject(shop, name, { apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });
secret('db', { password: SecretValue.generated({ name: 'db' }) });
const labels = { 'app.kubernetes.io/name': 'web' };
const web = {
  name: 'web',
  image: 'example.com/web:1',
  command: ['sh', '-c', 'echo "web started with $password"; exec sleep 9999'],
  envFrom: [{ secretRef: { name: 'db' } }],
};
new ApiObject(shop, 'web', { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' },
  spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [web] } } } });
`;
const SPARE = "secret('spare', { note: 'kept' });";

describeWith([...WORLD_PROGRAMS, 'ARGOSMITH_SEALED_SECRETS'], 'Sealed Secrets', () => {
  let world;
  const start = async () => {
    const controller = sealedSecretsImage(process.env.ARGOSMITH_SEALED_SECRETS);
    world = await startWorld({ images: { 'sealed-secrets-controller': controller, web: imageOf('sh') } });
    Object.assign(world.project.env, as('alice').env);
  };
  const push = (delivery, more = '') =>
    world.push(
      `new ArgoCd(app, 'argocd', { adminPassword: SecretValue.generated(), ${world.access}, ${delivery} }); ${SHOP}${more}`,
      undefined,
      recipients('alice'),
    );
  const live = (name, namespace = 'shop') => world.server.get('secret', name, '-n', namespace);
  const cli = (...args) => {
    const { status, stdout, output } = world.project.cli(args);
    expect(status === 0 || output).toBe(true);
    return stdout.trim();
  };
  const starts = () => world.podLogs().match(/(?<=web started with )\w*/g) ?? [];
  const identities = () =>
    [live('db'), live('argocd-secret', 'argocd')].map(({ metadata, data }) => ({ uid: metadata.uid, data }));
  const unsealed = () =>
    world.until(() => {
      const states = world.server.get('sealedsecrets', '-A').items.map(({ status }) => status.conditions[0].status);
      expect(states).toEqual(['True', 'True', 'True']);
    });
  const SEALED = ['root', 'root-resources', 'shop'];

  beforeAll(start);
  beforeEach(
    () => void process.stderr.write(`${new Date().toISOString().slice(11, 19)} ${expect.getState().currentTestName}\n`),
  );
  afterAll(() => world?.stop());

  test('one kubectl apply starts Argo CD on a private repository, with one local file', async () => {
    push('sealedSecrets: true', SPARE);
    expect(Object.keys(world.project.dist()).filter((path) => path.endsWith('.secret.yml'))).toEqual([
      '30-secret_argocd_sealed-secrets-key.secret.yml',
    ]);
    world.apply();
    await world.synced(SEALED);
    await world.until(() => expect(starts()).toEqual([cli('secret', 'show', 'db')]));
  });

  test("a rotation reaches the Secret and then its pod by a push alone, and Argo CD's own keys stay", async () => {
    const [first, own] = [cli('secret', 'show', 'db'), decoded(live('argocd-secret', 'argocd'))['server.secretkey']];
    expect(own).toBeTruthy();
    cli('secret', 'rotate', 'db', 'admin-password');
    world.commit();
    await world.until(() => expect(starts().sort()).toEqual([first, cli('secret', 'show', 'db')].sort()));
    await world.until(() =>
      expect(decoded(live('argocd-secret', 'argocd'))).toMatchObject({
        'admin.password': cli('secret', 'show', 'admin-password-hash', '--field', 'hash'),
        'server.secretkey': own,
      }),
    );
  });

  test('a Secret that leaves main.ts stays in the cluster', async () => {
    push('sealedSecrets: true');
    await world.synced(SEALED);
    await unsealed();
    expect([decoded(live('spare')), live('spare').metadata.ownerReferences]).toEqual([{ note: 'kept' }, undefined]);
  });

  test.each([
    ['local files', ''],
    ['SOPS', 'sops: true'],
  ])('a move to %s and back changes no value, deletes no Secret and restarts no pod', async (_name, delivery) => {
    const [before, started] = [identities(), starts().length];
    push(delivery);
    world.apply();
    await world.synced(['root', 'shop']);
    await world.until(() => expect(world.server.get('sealedsecrets', '-A').items).toEqual([]));
    expect(identities()).toEqual(before);

    // As in a project that never was sealed.
    for (const namespace of ['shop', 'argocd'])
      world.server.mustKubectl(['annotate', 'secrets', '--all', '-n', namespace, 'sealedsecrets.bitnami.com/managed-']);
    push('sealedSecrets: true');
    expect(cli('apply', '--yes')).toContain('handing over to the Sealed Secrets controller: 3 Secrets');
    await world.synced(SEALED);
    await unsealed();
    expect([identities(), starts().length]).toEqual([before, started]);
  });

  test('a second empty cluster comes back from the repository and one key, with the same values', async () => {
    const values = () => [decoded(live('db')), decoded(live('argocd-secret', 'argocd'))['admin.password']];
    const [before, state] = [values(), world.project.path('argosmith.secrets')];
    await world.stop();
    await start();
    // The second git server has another port, so only the state is taken along.
    cpSync(state, world.project.path('argosmith.secrets'), { recursive: true });
    push('sealedSecrets: true');
    world.apply();
    await world.until(() => expect(starts()).toEqual([before[0].password]), 400);
    expect(values()).toEqual(before);
  });
});
