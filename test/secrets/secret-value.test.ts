import { inspect } from 'node:util';
import { GitOpsApp, SecretValue } from 'argosmith';
import { Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { REPO_PROPS, chartOf, configMap, decoded, secret, synth, testApp } from '../support/app';
import { tempFolder } from '../support/files';

beforeEach(() => (process.env.TEST_TOKEN = 'tökén $& with\nlines'));
afterEach(() => delete process.env.TEST_TOKEN);

function synthSecrets(rootDir, objects, props = {}) {
  const app = new GitOpsApp({ ...REPO_PROPS, rootDir, ...props });
  chartOf(app, 'demo', objects);
  return synth(app);
}

test('it prints as a mask', () => {
  const value = SecretValue.fromEnv('TEST_TOKEN');
  for (const text of [`${value}`, JSON.stringify(value), inspect({ value })])
    expect(text).toMatch(/<argosmith-secret:[\da-f-]+\\+\/>/);
});

test('it is filled in wherever a Secret holds it, beside bytes that are not text', () => {
  const value = SecretValue.fromEnv('TEST_TOKEN');
  const app = testApp(REPO_PROPS, { 'token.txt': Buffer.from('\ufefffrom a file\r\n', 'utf16le') });
  new kplus.Secret(new Chart(app, 'plus'), 'a', {
    metadata: { name: 'plus' },
    stringData: { url: `db://me:${value}@host` },
  });
  const data = { direct: value, encoded: btoa(`${value}`), binary: '/wD+' };
  chartOf(app, 'raw', [{ ...secret('raw', { file: SecretValue.fromFile('token.txt') }), data }]);
  const { find, tree } = synth(app);
  expect(decoded(find('Secret', 'plus'))).toEqual({ url: `db://me:${process.env.TEST_TOKEN}@host` });
  expect(decoded(find('Secret', 'raw'))).toMatchObject({
    direct: process.env.TEST_TOKEN,
    encoded: process.env.TEST_TOKEN,
    file: 'from a file',
  });
  expect(find('Secret', 'raw').data.binary).toBe('/wD+');
  expect(Object.keys(tree).filter((path) => tree[path].includes('kind: Secret'))).toEqual([
    '30-secret_default_plus.secret.yml',
    '30-secret_raw_raw.secret.yml',
  ]);
});

test.each([
  ['a ConfigMap', (value) => configMap('a', { key: value })],
  ['a ConfigMap, in base64', (value) => configMap('a', { key: btoa(`x${value}`) })],
  [
    "a Secret's annotation",
    (value) => ({ ...secret('a', { key: 'x' }), metadata: { name: 'a', annotations: { note: `${value}` } } }),
  ],
  ['a Secret, encoded once more', (value) => secret('a', { auth: btoa(`me:${value}`) })],
])('it cannot end up in %s', (_name, make) => {
  expect(() => synthSecrets(tempFolder(), [make(SecretValue.generated())])).toThrow(/holds a SecretValue/);
});

test('a generated value survives other secrets, more uses and the loss of its first use', () => {
  const root = tempFolder();
  const valueIn = (result, name) => decoded(result.find('Secret', name)).key;
  const first = valueIn(synthSecrets(root, [secret('m', { key: SecretValue.generated() })]), 'm');
  expect(first).toMatch(/^[A-Za-z0-9]{32}$/);

  const [other, shared] = [SecretValue.generated(), SecretValue.generated()];
  const second = synthSecrets(root, [
    secret('a', { key: shared }),
    secret('b', { key: other }),
    secret('m', { key: shared }),
  ]);
  expect([valueIn(second, 'a'), valueIn(second, 'm')]).toEqual([first, first]);
  expect(valueIn(second, 'b')).not.toBe(first);
  expect(valueIn(synthSecrets(root, [secret('a', { key: SecretValue.generated() })]), 'a')).toBe(first);
});

test('one name cannot stand for two different secrets', () => {
  const objects = [
    secret('a', { one: SecretValue.generated({ name: 'db' }), two: SecretValue.generated({ name: 'db', length: 10 }) }),
  ];
  expect(() => synthSecrets(tempFolder(), objects)).toThrow(/both named db/);
});

test('an unset variable leaves out only the file that needs it, and says so', () => {
  const { objects, warnings } = synthSecrets(tempFolder(), [
    secret('a', { key: SecretValue.fromEnv('TEST_UNSET') }),
    secret('b', { key: SecretValue.generated() }),
  ]);
  expect(objects.filter(({ kind }) => kind === 'Secret').map(({ metadata }) => metadata.name)).toEqual(['b']);
  expect(warnings).toContainEqual(
    expect.stringMatching(/TEST_UNSET is not set.*30-secret_demo_a.secret.yml; set TEST_UNSET/),
  );
});

test('a Secret can be declared to exist, or be committed by name', () => {
  const props = { existing: [{ kind: 'Secret', name: 'theirs' }], cleartextSecrets: ['demo/public'] };
  const { tree } = synthSecrets(tempFolder(), [secret('theirs', { key: 'x' }), secret('public', { key: 'x' })], props);
  expect(Object.keys(tree).filter((path) => path.includes('secret_'))).toEqual([
    'workloads/demo/secret_demo_public.yaml',
  ]);
  expect(() => synthSecrets(tempFolder(), [secret('public', { key: SecretValue.generated() })], props)).toThrow(
    /holds a SecretValue/,
  );
  expect(() => synthSecrets(tempFolder(), [], props)).toThrow(/names demo\/public, but there is no such Secret/);
});
