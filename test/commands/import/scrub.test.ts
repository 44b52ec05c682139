import fc from 'fast-check';
import { HASH, convert, manifest, metadata, release, resource, state } from './support';

const KEY = `-----BEGIN EC PRIVATE KEY-----\n${'MHcCAQEE'.repeat(8)}\n-----END EC PRIVATE KEY-----\n`;
const CERTIFICATE = `-----BEGIN CERTIFICATE-----\n${'MIIBhTCC'.repeat(8)}\n-----END CERTIFICATE-----\n`;
const base64 = (text) => Buffer.from(text).toString('base64');

const withValues = (values, isMarked, ...others) =>
  convert(state(release('web', { values: [JSON.stringify(values)] }, { values: [isMarked] }), ...others));
const valuesOf = (...args) => withValues(...args).all('HelmRelease')[0].values;

test.each([
  [{ auth: { rootPassword: 'hunter' } }, 'hunter'],
  [{ auth: { password: 123456 } }, '123456'],
  [{ users: [{ htpasswd: 'x' }, { line: `me:${HASH}` }] }, HASH],
  [{ anything: KEY }, 'MHcCAQEE'],
  [{ anything: base64(KEY) }, base64(KEY)],
  [{ tls: { crt: CERTIFICATE, key: KEY } }, 'MIIBhTCC'],
  [{ env: [{ name: 'DB_PASSWORD', value: 'hunter' }] }, 'hunter'],
  [{ args: ['--api-key', 'hunter'] }, 'hunter'],
  [{ args: ['--token=hunter'] }, 'hunter'],
  [{ url: 'postgres://me:hunter@db/app' }, 'hunter'],
  [{ config: 'issuer: https://example.com\nclientSecret: hunter\n' }, 'hunter'],
  [{ configs: { secret: { extra: { anything: 'hunter' } } } }, 'hunter'],
  [{ minio: { secretKey: 'aB3dE5fG7h' } }, 'aB3dE5fG7h'],
  [
    { extraObjects: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, data: { a: base64('hunter') } }] },
    base64('hunter'),
  ],
  [{ extraObjects: ['kind: Secret\nstringData:\n  a: hunter\n'] }, 'hunter'],
])('%j holds a secret, though Terraform does not say so', (values, secret) => {
  const { text } = withValues(values, false);
  expect(text).not.toContain(secret);
  expect(text).toContain('SecretValue.stored(');
});

test('what only names or refers to a secret stays', () => {
  const values = {
    auth: {
      existingSecret: 'db-7f9c8b6d',
      existingSecretPasswordKey: 'password',
      usePassword: true,
      password: '',
      passwordFile: '/run/secrets/db',
      secret: 'db-auth',
    },
    volumes: [{ name: 'tls', secret: { secretName: 'tls', defaultMode: 420, items: [{ key: 'tls.crt', path: 'a' }] } }],
    env: [
      { name: 'TOKEN', value: '$(FROM_SECRET)' },
      { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'DB_PASSWORD' } } },
    ],
    tolerations: [{ key: 'node.k8s.io/arm64' }],
    imagePullSecrets: [{ name: 'registry' }],
    annotations: { 'checksum/secret': '0f1e2d3c4b5a', 'nginx.ingress.kubernetes.io/auth-secret': 'basic-auth' },
    'oidc.config': 'clientSecret: $oidc.okta.clientSecret\n',
    certificates: { 'git.example.com': CERTIFICATE },
    template: { password: '{{ .password }}' },
    clusterId: 'a1b2c3d4',
  };
  expect(valuesOf(values, false)).toEqual(values);
});

test('a secret of another resource is known again, plain or encoded', () => {
  const random = resource('random_password.db', { result: 'qW3rTy9uIoP', length: 11 }, { result: true });
  expect(valuesOf({ a: 'x qW3rTy9uIoP', b: base64('qW3rTy9uIoP'), c: 'other' }, false, random)).toEqual({
    a: 'stored:x qW3rTy9uIoP',
    b: `stored:${base64('qW3rTy9uIoP')}`,
    c: 'other',
  });
});

test('under a mark on a whole document, what looks random is secret; if nothing does, so is any text that could be', () => {
  const plain = { image: { tag: '1.2' }, cpu: '100m', args: ['--insecure'], peer: 'db.example.com' };
  expect(valuesOf({ ...plain, greeting: 'hello', seed: 'x9Kq2LmZ' }, true)).toEqual({
    ...plain,
    greeting: 'hello',
    seed: 'stored:x9Kq2LmZ',
  });
  expect(valuesOf({ ...plain, word: 'hello' }, true)).toEqual({ ...plain, word: 'stored:hello' });
  expect(withValues(plain, true).warnings).toContain('without saying which part');
});

test('each marked document has a secret of its own, and a plain word that is a secret elsewhere is one here', () => {
  const twice = release('web', { values: ['password: first', 'word: second'] }, { values: [true, true] });
  expect(convert(state(twice)).all('HelmRelease')[0].values).toEqual({
    password: 'stored:first',
    word: 'stored:second',
  });
  const elsewhere = resource('kubernetes_secret.s', { metadata: metadata('s'), data: { pin: 'second' } });
  expect(valuesOf({ password: 'first', word: 'second', other: 'third' }, true, elsewhere)).toEqual({
    password: 'stored:first',
    word: 'stored:second',
    other: 'third',
  });
});

test('a marked field of an object is stored, with the next step', () => {
  const { all, warnings } = convert(
    state(
      manifest(
        'map',
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'map' }, data: { a: 'one', b: 'two' } },
        { data: { a: true } },
      ),
    ),
  );
  expect(all('ApiObject')[0].data).toEqual({ a: 'stored:one', b: 'two' });
  expect(warnings).toContain('data.a looks like a secret');
});

test('a Secret keeps in the clear only what describes it and is public anyway', () => {
  const labels = { 'argocd.argoproj.io/secret-type': 'repository' };
  const { all } = withValues(
    { peer: 'https://db-1.example.com/app' },
    false,
    resource('kubernetes_secret.db', {
      metadata: metadata('db'),
      data: { host: 'db-1.example.com', user: 'me', password: 'app' },
    }),
    resource('kubernetes_secret.repo', {
      metadata: metadata('repo', 'demo', { labels }),
      data: { url: 'https://git.example.com/a.git', password: 'p' },
    }),
  );
  expect(all('ApiObject').map(({ stringData }) => stringData)).toEqual([
    { host: 'db-1.example.com', user: 'stored:me', password: 'stored:app' },
    { url: 'https://git.example.com/a.git', password: 'stored:p' },
  ]);
});

test('any content of a Secret is stored exactly, however Terraform holds it', () => {
  const content = fc.string({ unit: 'grapheme', minLength: 1 }).map((text) => `§${text}`);
  fc.assert(
    fc.property(content, fc.constantFrom('key', '__proto__', '.a', 'constructor'), (value, key) => {
      const secret = (name, field) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...field });
      const { all, text } = convert(
        state(
          resource('kubernetes_secret_v1.a', { metadata: metadata('a'), data: { [key]: value } }),
          manifest('b', secret('b', { data: { [key]: base64(value) } })),
          resource(
            'kubectl_manifest.c',
            { yaml_body: JSON.stringify(secret('c', { stringData: { [key]: value } })) },
            { yaml_body: true },
          ),
        ),
      );
      expect(all('ApiObject').map(({ stringData }) => Object.entries(stringData))).toEqual(
        Array(3).fill([[key, `stored:${value}`]]),
      );
      expect(text).not.toContain('§');
    }),
    { seed: 3, numRuns: 60 },
  );
});
