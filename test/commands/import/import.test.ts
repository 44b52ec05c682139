import { existsSync } from 'node:fs';
import { decoded } from '../../support/app';
import { readTree, tempFolder } from '../../support/files';
import { testWith } from '../../support/programs';
import { createProject } from '../../support/project';
import { IMPORT, imported, manifest, metadata, resource, state } from './support';

const KEY = `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEowIB'.repeat(8)}\n-----END RSA PRIVATE KEY-----\n`;
const CERTIFICATE = `-----BEGIN CERTIFICATE-----\n${'MIIBhTCC'.repeat(8)}\n-----END CERTIFICATE-----\n`;
const HOSTILE = '\'; process.exit(7); `${process.exit(7)}` */ \\ \u2028\r\n"';

const map = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'demo' }, data });
const secret = (token) => resource('kubernetes_secret.api', { metadata: metadata('api'), data: { token } });
const find = (project, kind) => project.objects().find((object) => object.kind === kind);

const SITE = state(
  resource(
    'kubernetes_secret.tls',
    { metadata: metadata('tls'), type: 'kubernetes.io/tls', data: { 'tls.crt': CERTIFICATE, 'tls.key': KEY } },
    { data: true },
  ),
  resource('tls_private_key.site', { private_key_pem: KEY }, { private_key_pem: true }),
  resource('tls_self_signed_cert.site', { private_key_pem: KEY, cert_pem: CERTIFICATE }, { private_key_pem: true }),
  resource('kubectl_manifest.strip', {
    yaml_body:
      'apiVersion: traefik.io/v1alpha1\nkind: Middleware\nmetadata: { name: strip, namespace: kube-system }\nspec: { stripPrefix: { prefixes: [/a] } }\n',
  }),
  resource(`kubernetes_manifest.map[${JSON.stringify(HOSTILE)}]`, {
    manifest: map('map', { ['__proto__']: HOSTILE, lines: `a\n${HOSTILE}\nb` }),
  }),
  resource('null_resource.wait', {}),
);

testWith(['git'], 'keys and certificates go into the state, text stays text, and git gets no secret', () => {
  const project = imported(SITE, { 'terraform.tfstate': KEY });
  project.synth();
  project.git('add', '-A');

  expect(decoded(find(project, 'Secret'))).toEqual({ 'tls.crt': CERTIFICATE, 'tls.key': KEY });
  expect(Object.entries(project.objects().find(({ metadata }) => metadata.name === 'map').data)).toEqual([
    ['__proto__', HOSTILE],
    ['lines', `a\n${HOSTILE}\nb`],
  ]);
  expect(find(project, 'Middleware').metadata.namespace).toBe('kube-system');
  expect(project.read('main.ts')).toContain("'tls.key': SecretValue.stored('tls_private_key.site')");
  expect(project.git('diff', '--cached') + project.result.output).not.toMatch(/MIIEowIB|MIIBhTCC/);
  expect(project.result.stdout).toMatch(
    /not converted.*\n {2}null_resource\.wait\n[^]*terraform state rm \\\n +tls_private_key\.site \\\n/,
  );
  expect(project.result.stdout.split('state rm')[1]).not.toContain('null_resource');
});

testWith(['git'], 'many objects go into a YAML file, which replaces no other', () => {
  const maps = Array.from({ length: 200 }, (_, index) => manifest(`m${index}`, map(`m${index}`, { on: 'yes' })));
  const project = imported(state(...maps, secret('t0ken-value')), { 'manifests/demo-objects.yaml': 'mine' });
  project.synth();
  expect(project.read('main.ts').split('\n').length).toBeLessThan(30);
  expect(project.read('manifests/demo-objects.yaml')).toBe('mine');
  expect(project.objects().filter(({ data }) => data?.on === 'yes')).toHaveLength(200);
  expect(decoded(find(project, 'Secret'))).toEqual({ token: 't0ken-value' });
});

testWith(['git'], 'a second import needs --force, and loses neither the old program nor a stored value', () => {
  const project = imported(state(secret('first-t0ken')));
  const first = project.read('main.ts');
  const again = (...flags) =>
    project.cli([...IMPORT, '-', ...flags], {
      input: Buffer.from(`\uFEFF${JSON.stringify(state(secret('second-t0ken')))}\r\n`, 'utf16le'),
    });
  expect(again()).toMatchObject({ status: 1, stderr: expect.stringContaining('--force') });
  expect(project.read('main.ts')).toBe(first);

  expect(again('--force')).toMatchObject({ status: 0 });
  project.synth();
  expect(project.read('main.ts.bak')).toBe(first);
  expect(decoded(find(project, 'Secret'))).toEqual({ token: 'second-t0ken' });
  expect(project.cli(['secret', 'show', 'demo/api/token']).stdout.trim()).toBe('first-t0ken');
});

testWith(['git'], 'without the key of an existing state, nothing is written', () => {
  const project = imported(state(secret('first-t0ken')));
  const before = [project.read('main.ts'), readTree(project.path('argosmith.secrets'))];
  expect(project.cli([...IMPORT, 'show.json', '--force'], { env: { XDG_CONFIG_HOME: tempFolder() } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no age key'),
  });
  expect([project.read('main.ts'), readTree(project.path('argosmith.secrets'))]).toEqual(before);
  expect(existsSync(project.path('main.ts.bak'))).toBe(false);
});

test.each([
  [{ format_version: '1.0' }, [], 'holds no resource'],
  [state(resource('aws_vpc.main', {})), [], 'no Helm release'],
  [SITE, ['--repo', 'nowhere'], 'use a URL'],
])('input %# is refused, and nothing is written', (show, flags, message) => {
  const [project, cwd] = [createProject(), tempFolder()];
  expect(project.cli([...IMPORT, '-', ...flags], { cwd, input: JSON.stringify(show) })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
  expect({ ...readTree(cwd), ...readTree(project.env.HOME) }).toEqual({});
});
