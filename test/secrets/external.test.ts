import { ArgoCd, GitOpsApp, HelmRelease, SecretValue } from 'argosmith';
import { Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { REPO_PROPS, chartOf, decoded, secret, synth, testApp } from '../support/app';
import { tempFolder } from '../support/files';
import { eventually, startProcess } from '../support/processes';
import { describeWith } from '../support/programs';

const STORE = { name: 'vault', kind: 'ClusterSecretStore' };
const external = (key = 'db', more = {}) => SecretValue.external({ store: STORE, key, ...more });
const storeOf = (kind, name, values) => ({
  apiVersion: 'external-secrets.io/v1',
  kind,
  metadata: { name },
  spec: { provider: { fake: { data: Object.entries(values).map(([key, value]) => ({ key, value })) } } },
});

test('a Secret becomes an ExternalSecret that comes after its store, and nothing is local', () => {
  const app = testApp(REPO_PROPS);
  chartOf(app, 'shop', [secret('db', { user: 'app', password: external('shop/db', { property: 'password' }) })]);
  chartOf(app, 'stores', [storeOf('ClusterSecretStore', 'vault', {})]);
  const { find, tree } = synth(app);
  const { data, target, secretStoreRef } = find('ExternalSecret', 'db').spec;
  expect([secretStoreRef, data[0].remoteRef]).toEqual([STORE, { key: 'shop/db', property: 'password' }]);
  expect(target).toMatchObject({
    creationPolicy: 'Orphan',
    template: { data: { user: 'app', password: `{{ .${data[0].secretKey} }}` } },
  });
  expect(Object.keys(tree).filter((path) => path.endsWith('.secret.yml'))).toEqual([]);
  const waveOf = (name) => Number(find('Application', name).metadata.annotations['argocd.argoproj.io/sync-wave']);
  expect(waveOf('stores')).toBeLessThan(waveOf('shop'));
});

test.each([
  ['its admin password', () => ({ adminPasswordHash: external() })],
  ['its repository', () => ({ repositories: [{ url: REPO_PROPS.repo.url, password: external() }] })],
  ['a prefix of it', () => ({ repositories: [{ urlPrefix: 'https://git.example.com/me', password: external() }] })],
])('it is an error for what Argo CD needs in order to start: %s', (_what, props) => {
  const app = testApp(REPO_PROPS);
  new ArgoCd(app, 'argocd', props());
  expect(() => synth(app)).toThrow(/Argo CD needs it in order to start/);
});

test('the credentials of another repository may be external', () => {
  const app = testApp(REPO_PROPS);
  new ArgoCd(app, 'argocd', { repositories: [{ url: 'https://git.example.com/me/other.git', password: external() }] });
  expect(synth(app).find('ExternalSecret').spec.target.template.metadata.labels).toEqual({
    'argocd.argoproj.io/secret-type': 'repository',
  });
});

test('its hash is an error', () => {
  const app = testApp(REPO_PROPS);
  chartOf(app, 'shop', [secret('db', { hash: external().bcrypt() })]);
  expect(() => synth(app)).toThrow(/would change at each refresh/);
});

const NEEDS = [...API_SERVER_PROGRAMS, 'helm', 'ARGOSMITH_EXTERNAL_SECRETS', 'ARGOSMITH_EXTERNAL_SECRETS_CRDS'];

describeWith(NEEDS, 'under the External Secrets controller', () => {
  const AWKWARD = 'p@ss "w0rd"\\ {{ .x }} <&> +!*\'() ü\nsecond line';
  const CHART = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
    'chart/values.yaml': 'password: ""\nword: ""\n',
    'chart/templates/secret.yaml': `{apiVersion: v1, kind: Secret, metadata: {name: helm},
      data: {password: {{ .Values.password | b64enc }}, json: {{ dict "word" .Values.word | toJson | b64enc }} }}`,
  };
  let server;
  let controller;
  beforeAll(async () => {
    server = await startApiServer();

    // The folder also holds a kustomization, which is no object.
    server.kubectl(['create', '--validate=false', '-f', process.env.ARGOSMITH_EXTERNAL_SECRETS_CRDS]);
    server.mustKubectl(['wait', '--for=condition=Established', 'crds', '--all']);
    const flags = ['--metrics-addr=0', '--live-addr=127.0.0.1:0'];
    controller = startProcess(process.env.ARGOSMITH_EXTERNAL_SECRETS, flags, {
      env: { KUBECONFIG: server.kubeconfig },
    });
  }, 300_000);
  afterAll(() => Promise.all([controller?.stop(), server?.stop()]));

  test('each template gives what the same Secret would have held as a local file', async () => {
    const values = { db: AWKWARD, word: 'plain-w0rd', near: 'from-the-namespace' };
    const rootDir = tempFolder(CHART);
    const build = (valueOf) => {
      const app = new GitOpsApp({ rootDir });
      const db = valueOf('db');
      const content = {
        password: db,
        url: `postgres://app:${db.urlEncoded()}@db`,
        base64: db.base64(),
        json: JSON.stringify({ db }),
        braces: `{{ .Labels.name }} {{{ }} {${db}} {{${valueOf('near')}}} {`,
        mixed: `${SecretValue.generated({ name: 'made' })} {{ ${SecretValue.fromEnv('TEST_LOCAL')}${db}`,
        empty: '',
      };
      const metadata = { name: 'raw', annotations: { note: '{{ kept }}' } };
      chartOf(app, 'shop', [{ ...secret('raw', content), metadata, data: { binary: '/wD+' } }]);
      const plus = new Chart(app, 'plus', { namespace: 'shop' });
      new kplus.Secret(plus, 'a', { metadata: { name: 'plus' }, stringData: { password: `${db}` } });
      const helmValues = { password: db, word: valueOf('word') };
      new HelmRelease(app, 'helm', { chart: { path: 'chart' }, namespace: 'shop', values: helmValues });
      return synth(app);
    };
    Object.assign(process.env, {
      TEST_LOCAL: '{{ local {',
      ...Object.fromEntries(Object.entries(values).map(([key, value]) => [`TEST_${key}`, value])),
    });
    const local = build((key) => SecretValue.fromEnv(`TEST_${key}`));
    const { objects, tree } = build((key) => external(key, key === 'near' ? { store: { name: 'near' } } : {}));
    const made = decoded(local.find('Secret', 'raw')).mixed.slice(0, 32);
    expect(Object.keys(tree).filter((path) => !path.endsWith('.secret.yml') && tree[path].includes(made))).toEqual([]);

    const stores = [storeOf('ClusterSecretStore', 'vault', values), storeOf('SecretStore', 'near', values)];
    const wanted = objects.filter(({ kind }) => ['Secret', 'ExternalSecret'].includes(kind));
    server.mustKubectl(['create', 'namespace', 'shop']);
    const input = [...stores, ...wanted.toSorted((a, b) => b.kind.localeCompare(a.kind))].map((each) =>
      JSON.stringify(each),
    );
    server.mustKubectl(['apply', '--validate=strict', '-n', 'shop', '-f', '-'], { input: input.join('\n') });
    for (const name of ['raw', 'plus', 'helm']) {
      const live = await eventually(() => server.get('secret', name, '-n', 'shop'), 90_000).catch((error) => {
        throw new Error(`${error.message}\n${controller.log().slice(-3000)}`);
      });
      expect([live.data, live.metadata.ownerReferences]).toEqual([local.find('Secret', name).data, undefined]);
    }
    expect(server.get('secret', 'raw', '-n', 'shop').metadata.annotations.note).toBe('{{ kept }}');
  }, 300_000);
});
