import { ArgoCd, GitOpsApp } from 'argosmith';
import fc from 'fast-check';
import { REPO_PROPS, chartOf, decoded, synth } from '../support/app';
import { tempFolder } from '../support/files';
import { describeWith, mustRun, testWith } from '../support/programs';
import { cloneOf, deploymentUsing, failure, program, projectOf, repositoryOf } from './support';

const KEY_FILE = '30-secret_argocd_sealed-secrets-key.secret.yml';
const argocd = (props = 'sealedSecrets: true') =>
  `new ArgoCd(app, 'argocd', { adminPassword: SecretValue.generated(), ${props} });`;
const db = (user = 'app', label = 'v1') =>
  `object('db', { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db', labels: { chart: '${label}' } },
    stringData: { user: '${user}', password: SecretValue.generated({ name: 'db' }), token: SecretValue.fromEnv('TOKEN') } });`;
const TOKEN = { env: { TOKEN: 'first-t0ken' } };
const sealedOf = (project, name = 'db') =>
  project.objects().find(({ kind, metadata }) => kind === 'SealedSecret' && metadata.name === name);

function unseal(sealed, key) {
  const file = `${tempFolder({ 'key.pem': key })}/key.pem`;
  const args = ['--recovery-unseal', `--recovery-private-key=${file}`];
  return JSON.parse(mustRun('kubeseal', args, { input: JSON.stringify(sealed), env: { KUBECONFIG: `${file}.none` } }));
}

testWith(['kubeseal'], 'kubeseal opens whatever we seal', () => {
  const rootDir = tempFolder();
  const name = fc.stringMatching(/^[a-z][a-z0-9-]{0,20}[a-z0-9]$/);
  const value = fc.oneof(fc.uint8Array({ maxLength: 300, size: 'max' }), fc.string({ unit: 'grapheme' }));
  const content = fc.dictionary(fc.stringMatching(/^\w[\w.-]{0,12}$/), value, { minKeys: 1, noNullPrototype: true });
  const property = fc.property(name, name, content, (namespace, secretName, values) => {
    const app = new GitOpsApp({ ...REPO_PROPS, rootDir });
    new ArgoCd(app, 'argocd', { sealedSecrets: true });
    const data = Object.fromEntries(
      Object.entries(values).map(([key, each]) => [key, Buffer.from(each).toString('base64')]),
    );
    chartOf(app, 'demo', [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: secretName }, data }], { namespace });
    const { find } = synth(app);
    const opened = unseal(find('SealedSecret', secretName), decoded(find('Secret', 'sealed-secrets-key'))['tls.key']);
    expect(opened.metadata).toMatchObject({ name: secretName, namespace });
    expect(
      Object.entries(opened.data)
        .map(([key, each]) => [key, each ?? ''])
        .sort(),
    ).toEqual(Object.entries(data).sort());
  });
  const largest = Uint8Array.from({ length: 1024 * 1024 }, (_byte, index) => (index * 7) % 256);
  const examples = [{ empty: '', binary: Uint8Array.of(0, 255, 128) }, { a: largest }].map((each) => [
    'shop',
    'db',
    each,
  ]);
  fc.assert(property, { seed: 1, numRuns: 15, examples });
});

describeWith(['git', 'kubeseal'], 'a sealed project', () => {
  let project;
  const open = (clone, name = 'db') =>
    decoded(unseal(sealedOf(clone, name), project.local('sealed-secrets-key')['tls.key']));
  const changedKeys = (act, clone = project) => {
    const before = sealedOf(clone).spec.encryptedData;
    act();
    const after = sealedOf(clone).spec.encryptedData;
    return Object.keys(after).filter((key) => after[key] !== before[key]);
  };
  beforeAll(() => {
    project = repositoryOf(program(argocd() + db() + deploymentUsing('db')));
    project.synth([], TOKEN);
  });

  test('has one local file, and seeds the Secret that Argo CD starts with', () => {
    const dist = project.dist();
    expect(Object.keys(dist).filter((path) => path.endsWith('.secret.yml'))).toEqual([KEY_FILE]);
    expect(dist['99-seed.yaml']).toContain(sealedOf(project, 'argocd-secret').spec.encryptedData['admin.password']);
    expect(sealedOf(project, 'argocd-secret').spec.template.metadata.annotations).toMatchObject({
      'sealedsecrets.bitnami.com/patch': 'true',
      'sealedsecrets.bitnami.com/skip-set-owner-references': 'true',
    });
  });

  test('a bot without the key or the variables carries a new label, seals what it knows, and passes check', () => {
    const bot = cloneOf(project);
    bot.write(program(argocd() + db('other', 'v2') + deploymentUsing('db')));
    expect(changedKeys(() => bot.synth(), bot)).toEqual(['user']);
    expect(sealedOf(bot).spec.template.metadata.labels).toEqual({ chart: 'v2' });
    expect(open(bot)).toEqual({ ...open(project), user: 'other' });
    expect(bot.cli(['check'])).toMatchObject({ status: 0 });
  });

  test('without the key, a variable is sealed anew when asked, and then whenever it changes', () => {
    const clone = cloneOf(project);
    const env = (value) => ({ env: { TOKEN: value } });
    expect(clone.cli(['synth'], env('second-t0ken'))).toMatchObject(failure(0, 'secret rotate shop/db/token'));
    expect(changedKeys(() => clone.secret('rotate shop/db/token', env('second-t0ken')), clone)).toEqual(['token']);
    expect(changedKeys(() => clone.synth([], env('second-t0ken')), clone)).toEqual([]);
    clone.synth([], env('third-t0ken'));
    expect(open(clone).token).toBe('third-t0ken');
  });

  test("a key's ciphertext changes only with its value, and pods follow in a later wave", () => {
    expect(changedKeys(() => project.synth([], TOKEN))).toEqual([]);
    expect(changedKeys(() => project.secret('rotate db'))).toEqual(['password']);
    expect(changedKeys(() => project.synth([], { env: { TOKEN: 'second-t0ken' } }))).toEqual(['token']);
    const signal = project.objects().find(({ metadata }) => metadata.name.startsWith('db-changed-'));
    const waveOf = ({ metadata }) => Number(metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? 0);
    expect(waveOf(signal)).toBeGreaterThan(waveOf(sealedOf(project)));
    expect(project.dist()['workloads/web/deployment_shop_web.yaml']).toContain(signal.metadata.name);
  });

  test("the controller's key is rotated only when every value is at hand", () => {
    const before = open(project);
    expect(project.secret('rotate sealed-secrets-key')).toMatchObject(failure(1, 'TOKEN is not set, so nothing was'));
    const rotate = () => project.secret('rotate sealed-secrets-key', { env: { TOKEN: before.token } });
    expect([changedKeys(rotate), open(project)]).toEqual([['password', 'token', 'user'], before]);
  });

  test('a certificate seals for a controller that runs already, and a move from local files names the handover', () => {
    const other = projectOf({
      ...program(argocd('') + db()),
      'sealing.pem': project.local('sealed-secrets-key')['tls.crt'],
    });
    other.synth([], TOKEN);
    const before = other.local('db');
    other.write(program(argocd("sealedSecrets: { certificate: 'sealing.pem' }") + db()));
    expect(other.synth([], TOKEN)).toContain('argosmith apply   # hands the live Secrets over');
    expect(open(other)).toEqual(before);
    expect(Object.keys(other.dist()).filter((path) => /secret\.yml|sealed-secrets/.test(path))).toEqual([]);
    other.write({ 'sealing.pem': 'none' });
    expect(other.cli(['synth'])).toMatchObject(failure(1, 'kubeseal --fetch-cert > sealing.pem'));
  });
});

test('what the controller pulls its image with stays a local file', () => {
  const values = "values: { global: { imagePullSecrets: [{ name: 'pull' }] } }";
  const pull = "secret('pull', { config: SecretValue.generated() }, app, 'argocd');";
  const project = projectOf(program(argocd(`sealedSecrets: true, ${values}`) + pull));
  project.synth();
  expect(project.local('pull')).toEqual({ config: expect.any(String) });
});

testWith(['ARGOSMITH_ARGOCD'], 'Argo CD waits until the controller has opened the last change', () => {
  const project = projectOf(program(argocd()));
  project.synth();
  const healthOf = (observedGeneration, status) => {
    const sealed = sealedOf(project, 'argocd-secret');
    const state = { observedGeneration, conditions: [{ type: 'Synced', status }] };
    project.write({
      'live.yaml': JSON.stringify({ ...sealed, metadata: { ...sealed.metadata, generation: 2 }, status: state }),
    });
    const args = ['admin', 'settings', 'resource-overrides', 'health', 'live.yaml'];
    const settings = '--argocd-cm-path=dist/30-configmap_argocd_argocd-cm.yaml';
    return /STATUS: (\w+)/.exec(
      mustRun(process.env.ARGOSMITH_ARGOCD, [...args, settings], { cwd: project.dir, env: project.env }),
    )[1];
  };
  expect([healthOf(1, 'True'), healthOf(2, 'True'), healthOf(2, 'False')]).toEqual([
    'Progressing',
    'Healthy',
    'Degraded',
  ]);
});

describeWith(['git'], 'a Secret from a git-ignored file', () => {
  const manifest = (kind, data) => JSON.stringify({ apiVersion: 'v1', kind, metadata: { name: 'pay' }, data });

  test.each(['', 'sealedSecrets: true'])('stays in a clone without the file, and is not in git: %s', (delivery) => {
    const project = repositoryOf({
      ...program(
        `${argocd(delivery)} new Manifests(app, 'm', { path: 'm', namespace: 'shop' }); ${deploymentUsing('pay')}`,
      ),
      '.gitignore': 'node_modules\nm/private.yaml\n',
      'm/public.yaml': manifest('ConfigMap', {}),
    });
    for (const text of ['first text', 'second text']) {
      project.write({ 'm/private.yaml': manifest('Secret', { note: btoa(text) }) });
      project.synth();
    }
    const bot = cloneOf(project);
    expect(bot.git('log', '-p')).not.toContain(btoa('second text'));
    expect(bot.cli(['synth'])).toMatchObject(failure(0, 'the git-ignored m/private.yaml is not here'));
    expect([bot.git('status', '--porcelain'), bot.cli(['check']).status]).toEqual(['', 0]);
    expect(bot.dist()['workloads/web/deployment_shop_web.yaml']).toContain('pay-changed-');
  });
});
