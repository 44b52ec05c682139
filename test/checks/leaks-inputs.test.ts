import { ArgoCd, HelmRelease, Manifests, SecretValue } from 'argosmith';
import { toYaml } from '../../src/base/yaml/write';
import { workspaceOf } from '../../src/constructs/declarations';
import { chartFiles } from '../sources/helm/support';
import { REPO_PROPS, chartOf, configMap, decoded, secret, synth, testApp } from '../support/app';
import { describeWith, mustRun } from '../support/programs';
import { createProject, mainTs } from '../support/project';
import { expectFindings, findingsOf as allFindingsOf, inApp, lines } from './support';

const VALUE = ['S3cr3t', 'Passw0rd', '99xyz'].join('');
const base64 = (text) => Buffer.from(text).toString('base64');
const findingsOf = (app) => allFindingsOf(app).filter(({ severity }) => severity === 'error');

function inRepository(files, props = {}) {
  const app = testApp({ ...REPO_PROPS, ...props }, { '.gitignore': 'private*\n', ...files });
  const git = (...args) => mustRun('git', args, { cwd: workspaceOf(app).rootDir });
  git('init', '--quiet');
  const committed = () => (git('add', '-A'), git('diff', '--cached', '--text'));
  return { app, git, committed };
}

function withManifest(file, object, props) {
  const repository = inRepository({ [file]: toYaml(object) }, props);
  new Manifests(repository.app, 'm', { path: file, namespace: 'shop' });
  return repository;
}

describeWith(['git'], 'a Secret in a file that git would take', () => {
  test.each([
    { password: VALUE },
    { DB_PASSWORD: 'supersecret' },
    { anything: VALUE },
    { 'alertmanager.yaml': `global:\n  smtp_auth_password: ${VALUE}\n` },
    { url: `postgres://app:${VALUE}@db/app` },
  ])('stops the synth, case %#', (content) => {
    const data = Object.fromEntries(Object.entries(content).map(([key, text]) => [key, base64(text)]));
    for (const object of [secret('db', content), { ...secret('db'), data }]) {
      const findings = findingsOf(withManifest('db.yaml', object).app);
      expectFindings(findings, /^error leak-plain-secret: .* git would take; add db.yaml to .gitignore/);
      expect(JSON.stringify(findings)).not.toContain(VALUE);
    }
  });

  test.each([
    { 'routes.yaml': 'route:\n  receiver: pager\n  repeat_interval: 12h\n' },
    { username: 'shop', host: 'db-1.example.com', url: 'https://git.example.com/me/a.git', type: 'git' },
    { 'config.yaml': 'password_file: /etc/secrets/password\ntoken: ${TOKEN}\n' },
    { clientId: '33333333-3333-4333-8333-3333333333ab' },
  ])('may hold plain configuration, case %#', (content) => {
    expect(lines(findingsOf(withManifest('db.yaml', secret('db', content)).app))).toEqual([]);
  });

  test('is one that is tracked although .gitignore lists it', () => {
    const { app, git } = withManifest('private.yaml', secret('db', { password: VALUE }));
    git('add', '--force', 'private.yaml');
    expectFindings(findingsOf(app), /leak-plain-secret/);
  });

  test('is one in TypeScript, unless it holds a SecretValue or is waived', () => {
    const findingsWith = (password, props) => {
      const { app } = inRepository({}, props);
      chartOf(app, 'shop', [secret('db', { password })]);
      return findingsOf(app);
    };
    expectFindings(findingsWith(VALUE), /stringData.password holds a credential as plain text; use SecretValue/);
    expectFindings(findingsWith(`${SecretValue.generated()}`));
    expectFindings(findingsWith(VALUE, { waive: [{ rule: 'leak-plain-secret', name: 'db' }] }));
  });
});

describeWith(['git'], 'a manifest that git ignores', () => {
  test('gives a Secret, without what the server added', () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': `{"data":{"K":"${base64(VALUE)}"}}` };
    const metadata = { name: 'pay', uid: '1', resourceVersion: '2', annotations, ownerReferences: [{ uid: '3' }] };
    const { app, committed } = withManifest('private/pay.yaml', {
      ...secret('pay'),
      metadata,
      data: { K: base64(VALUE) },
    });
    const written = synth(app).find('Secret', 'pay');
    expect(decoded(written)).toEqual({ K: VALUE });
    expect(JSON.stringify(written.metadata)).not.toMatch(/last-applied|uid|resourceVersion/);
    expect(committed()).not.toContain(base64(VALUE));
  });

  test('gives no committed object', () => {
    expectFindings(findingsOf(withManifest('private.yaml', configMap('a')).app), /leak-ignored-input/);
    const cleartext = withManifest('private.yaml', secret('a', { a: 'b' }), { cleartextSecrets: ['shop/a'] });
    expectFindings(findingsOf(cleartext.app), /leak-ignored-input/);
    const waived = withManifest('private.yaml', configMap('a'), { waive: [{ rule: 'leak-ignored-input' }] });
    expectFindings(findingsOf(waived.app));
  });
});

describeWith(['git'], 'an ignored file that main.ts reads itself', () => {
  const synthWith = (fields) => {
    const project = createProject({
      '.gitignore': 'node_modules\nprivate*\n',
      'private.conf': 'upstream backend-7.corp.example.com:8443;\nlisten 80;\n',
      'private.json': JSON.stringify({ id: VALUE, tier: 'gold' }),
      'main.ts': mainTs(`const conf = require('node:fs').readFileSync('private.conf', 'utf8');
const json = require('./private.json');
new ApiObject(new Chart(app, 'a'), 'a', { apiVersion: 'v1', metadata: { name: 'a' }, ${fields} });`),
    });
    project.git('init', '--quiet');
    return project.cli(['synth']);
  };

  test.each(['conf', '`--id=${json.id}`'])('gives no text to a committed object: %s', (text) => {
    const result = synthWith(`kind: 'ConfigMap', data: { a: ${text} }`);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('[leak-ignored-input]') });
    expect(result.output).not.toMatch(/backend-7|S3cr3t/);
  });

  test('may give it to a Secret', () => {
    expect(synthWith("kind: 'Secret', stringData: { conf, id: json.id }")).toMatchObject({ status: 0 });
  });
});

test('a saved Service loses the address that the server gave it, and its status', () => {
  const specOf = (clusterIP) => {
    const metadata = { name: 'a', uid: '1', creationTimestamp: '2027-01-01T00:00:00Z' };
    const spec = { clusterIP, clusterIPs: [clusterIP], ports: [{ port: 80 }] };
    const app = testApp({}, { 'a.yaml': toYaml({ apiVersion: 'v1', kind: 'Service', metadata, spec, status: {} }) });
    const { spec: kept, ...rest } = new Manifests(app, 'm', { path: 'a.yaml' }).find({ kind: 'Service' });
    expect(rest).toEqual({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'a', namespace: 'default' } });
    return kept;
  };
  expect(specOf('192.0.2.1')).toEqual({ ports: [{ port: 80 }] });
  expect(specOf('None').clusterIP).toBe('None');
});

describeWith(['git', 'helm'], 'Helm values', () => {
  const chart = chartFiles({
    'values.yaml': 'auth: {password: "", existingSecret: "", secretKeys: {password: ""}}\nhost: a\n',
    'templates/secret.yaml':
      '{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: {{ .Values.auth.password | quote }} }}',
    'templates/map.yaml': `apiVersion: v1
kind: ConfigMap
metadata: {name: db, annotations: {checksum/secret: {{ .Values.auth.password | sha256sum | quote }} }}
data: {host: {{ .Values.host | quote }}, key: "{{ .Values.auth.existingSecret }}{{ .Values.auth.secretKeys.password }}"}
`,
  });
  const withValues = (file, values, props = {}) => {
    const repository = inRepository({ ...chart, [file]: toYaml(values) });
    new HelmRelease(repository.app, 'db', {
      chart: { path: 'chart' },
      namespace: 'shop',
      valuesFiles: [file],
      ...props,
    });
    return repository;
  };

  test('that git would take hold no password, but may name where one is', () => {
    const findings = findingsOf(withValues('values.yaml', { auth: { password: VALUE } }).app);
    expectFindings(findings, /leak-plain-secret: values.auth.password holds a credential/);
    expect(findings[0].place).toEqual({ file: expect.stringMatching(/values\.yaml$/), line: 2 });
    const names = { auth: { existingSecret: 'db-login', secretKeys: { password: 'pg' } } };
    expectFindings(findingsOf(withValues('values.yaml', names).app));
  });

  test('that git ignores reach the Secret, and neither they nor their hash a commit', () => {
    const [first, second] = [VALUE, `${VALUE}2`].map((password) => {
      const { app, committed } = withValues('private.yaml', { auth: { password } });
      const { find } = synth(app);
      expect(decoded(find('Secret', 'db'))).toEqual({ password });
      expect(committed()).not.toContain(VALUE);
      return find('ConfigMap', 'db').metadata.annotations['checksum/secret'];
    });
    expect(first).toBe(second);
  });

  test('that git ignores reach no other object', () => {
    const findings = findingsOf(withValues('private.yaml', { host: 'hidden.example.com' }).app);
    expectFindings(findings, /holds a SecretValue|is a SecretValue/);
    expect(JSON.stringify(findings)).not.toContain('hidden.example.com');
    const handedOver = {
      renderedBy: 'argocd',
      chart: { repo: 'https://charts.example.com', name: 'db', version: '1.0.0' },
    };
    expect(() => withValues('private.yaml', { host: 'hidden.example.com' }, handedOver)).toThrow(/are committed/);
  });
});

describe('a credential in the clear', () => {
  const oidc = (clientSecret) =>
    `name: Company\nissuer: https://id.example.com\nclientID: argocd\nclientSecret: ${clientSecret}\n`;

  test("is found in Argo CD's settings, and a reference is not", () => {
    const findingsWith = (clientSecret) => {
      const app = testApp(REPO_PROPS);
      const values = { configs: { secret: { extra: { 'oidc.client': SecretValue.generated() } } } };
      new ArgoCd(app, 'argocd', {
        hostname: 'argocd.example.com',
        settings: { 'oidc.config': oidc(clientSecret) },
        values,
      });
      return findingsOf(app);
    };
    expectFindings(findingsWith(VALUE), /leak-inline-credential: data."oidc.config" holds clientSecret in the clear/);
    expectFindings(findingsWith('$oidc.client'));
  });

  test('is found in a ConfigMap and in the variables of a container', () => {
    const container = {
      name: 'a',
      image: 'a:1',
      env: [
        { name: 'API_TOKEN', value: VALUE },
        { name: 'TOKEN_TTL', value: '3600s' },
      ],
    };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, spec: { containers: [container] } };
    const map = configMap('a', { 'app.ini': `db_password = ${VALUE}\n`, 'docs.txt': 'password: see the manual\n' });
    expectFindings(inApp([map, pod]), /data."app.ini" holds db_password/, /env\[0\].value holds a credential/);
  });
});
