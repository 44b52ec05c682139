import { generateKeyPairSync } from 'node:crypto';
import { Cluster, SecretValue } from 'argosmith';
import { hashSync } from 'bcryptjs';
import fc from 'fast-check';
import { leakKnownSecret } from '../../src/checks/leaks/known-secret';
import { REPO_PROPS, chartOf, configMap, secret, testApp } from '../support/app';
import { expectFindings, findingsOf, inApp, lines, lint } from './support';

// Made here, so that the repository holds nothing that a scanner would take for a credential.
const KEY = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
const base64 = (text) => Buffer.from(text).toString('base64');
const urlWith = (password) => `postgres://shop:${password}@db.example.com/shop`;

test.each([
  ['leak-private-key', KEY],
  ['leak-private-key', JSON.stringify({ private_key: KEY })],
  ['leak-private-key', base64(KEY)],
  ['leak-private-key', base64(`a bundle:\n${KEY}`)],
  ['leak-private-key', `AGE-SECRET-KEY-1${'Q'.repeat(58)}`],
  ['leak-url-password', urlWith('hunter2')],
  ['leak-url-password', ['redis://', 'hunter2@cache'].join(':')],
  ['leak-credential', `admin:${hashSync('a', 4)}`],
  ['leak-credential', `ghp_${'a1'.repeat(18)}`],
])('%s, case %#: found in a committed object, and not shown', (rule, value) => {
  for (const findings of [inApp([configMap('a', { value })]), lint([configMap('a', { value })])]) {
    expectFindings(findings, `^error ${rule}: data\\.value holds`);
    expect(JSON.stringify(findings)).not.toContain(value.slice(-20));
  }
  expect(lines(inApp([secret('a', { value })]))).toEqual([]);
});

test.each([
  urlWith('$(PASSWORD)'),
  urlWith('${PASSWORD}'),
  urlWith('{{.password}}'),
  urlWith('<password>'),
  urlWith('%s'),
  urlWith('password'),
  'ssh://git@git.example.com:22/me/a.git',
  'https://example.com:8443/a@b',
  'http://a:80,admin@example.com',
  'oci://example.com:5000/a@sha256:00',
  'starts with -----BEGIN PRIVATE KEY-----',
])('%s is no leak', (value) => expect(lint([configMap('a', { value })])).toEqual([]));

test('lint finds a key in a Secret, and a leak in a comment', () => {
  expectFindings(lint([secret('a', { key: KEY })]), /leak-private-key: stringData\.key/);
  expect(lint(`apiVersion: v1\nkind: ConfigMap\n# ${urlWith('hunter2')}\nmetadata: { name: a }`)).toMatchObject([
    { rule: 'leak-url-password', place: { line: 3 } },
  ]);
});

test('another finding does not quote the password of a URL', () => {
  const findings = lint([{ ...configMap('a'), metadata: { name: 'a', labels: { url: urlWith('hunter2') } } }]);
  expect(findings.map(({ rule }) => rule)).toEqual(['invalid-metadata', 'leak-url-password']);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

test('a Secret that is committed by explicit choice may hold a key', () => {
  expect(lines(inApp([secret('a', { key: KEY })], { cleartextSecrets: ['shop/a'] }))).toEqual([]);
});

describe('a known secret', () => {
  const withValue = (value, data) => {
    process.env.LEAK_TEST_VALUE = value;
    return inApp([secret('db', { value: SecretValue.fromEnv('LEAK_TEST_VALUE') }), configMap('a', data)]);
  };
  afterAll(() => delete process.env.LEAK_TEST_VALUE);

  test.each([
    (text) => text,
    (text) => `--password=${text} --verbose`,
    base64,
    (text) => base64(`user:${text}`),
    (text) => `\t${text}`,
  ])('is found however it is written, case %#', (write) => {
    const value = `s3cr3t"it's\\-0451`;
    expectFindings(
      withValue(value, { copy: write(value) }),
      /^error leak-known-secret: data\.copy holds the value of a secret/,
    );
  });

  test('is not shown even when it is a key', () => {
    const findings = withValue('s3cr3t-0451', { 's3cr3t-0451': 'a' });
    expectFindings(findings, /leak-known-secret: data holds/);
  });

  test.each(['password', 'admin', 'argocd-server', 'https://git.example.com/me/homelab.git'])(
    '%s is too common to count',
    (value) => {
      expect(lines(withValue(value, { copy: value }))).toEqual([]);
    },
  );

  test("may be a plain value of one of the app's Secrets", () => {
    expectFindings(
      inApp([
        secret('db', { password: 'hunter2', user: 'shop2' }),
        configMap('a', { DB_PASSWORD: 'hunter2', DB_USER: 'shop2' }),
      ]),
      /leak-known-secret: data\.DB_PASSWORD/,
    );
  });

  test("is found in another cluster's files", () => {
    const app = testApp(REPO_PROPS);
    chartOf(new Cluster(app, 'prod'), 'shop', [secret('db', { password: 'hunter2' })]);
    chartOf(new Cluster(app, 'staging'), 'shop', [configMap('a', { DB_PASSWORD: 'hunter2' })]);
    expectFindings(findingsOf(app), /leak-known-secret: data\.DB_PASSWORD/);
  });

  test('is found among any number of others', () => {
    const value = fc.stringMatching(/^[a-z]{3}\d{3}[A-Za-z\d]{0,20}$/);
    const property = fc.property(
      fc.array(value, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.nat(),
      (values, index) => {
        const find = leakKnownSecret.finder(values);
        expect(find(`key: ${values[index % values.length]}\n`)).toBe(5);
        expect(find('key: nothing to see here\n')).toBe(-1);
      },
    );
    fc.assert(property, { seed: 3, numRuns: 50 });
  });
});
