import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ArgoCd, Cluster, RemoteCluster, SecretValue } from 'argosmith';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { REPO_PROPS, decoded, synth, testApp } from '../../support/app';
import { REPO, tempFolder } from '../../support/files';
import { describeWith, mustRun } from '../../support/programs';

const CERTIFICATE = readFileSync(join(REPO, 'examples/nginx-sops-private-ca/lab-ca.crt'), 'utf8');
const KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
const TOKEN = 'a "quoted" \\ token';
const FILES = { token: TOKEN, 'client.crt': CERTIFICATE, 'client.key': KEY, 'bundle.pem': KEY + CERTIFICATE };
const server = 'https://edge.example.com:6443';
const token = SecretValue.fromFile('token');

function build(props) {
  const app = testApp(REPO_PROPS, FILES);
  new RemoteCluster(app, 'edge', { server, ...props });
  const { find, tree } = synth(app);
  const secret = find('Secret', 'cluster-edge');
  const { config, ...fields } = decoded(secret);
  return { tree, secret, fields, config: JSON.parse(config) };
}

test('it is a local Secret whose config is JSON, whatever the token holds', () => {
  const { tree, secret, fields, config } = build({
    token,
    certificateAuthority: 'bundle.pem',
    namespaces: ['a', 'b'],
    clusterResources: true,
    labels: { tier: 'edge' },
  });
  expect(Object.keys(tree).filter((path) => path.includes('cluster-edge'))).toEqual([
    '30-secret_argocd_cluster-edge.secret.yml',
  ]);
  expect(secret.metadata.labels).toEqual({ tier: 'edge', 'argocd.argoproj.io/secret-type': 'cluster' });
  expect(fields).toEqual({ name: 'edge', server, namespaces: 'a,b', clusterResources: 'true' });
  expect(config).toEqual({ bearerToken: TOKEN, tlsClientConfig: { insecure: false, caData: btoa(CERTIFICATE) } });
});

test('it takes a client certificate or a program', () => {
  const clientCertificate = {
    certificate: SecretValue.fromFile('client.crt'),
    key: SecretValue.fromFile('client.key'),
  };
  expect(build({ clientCertificate }).config.tlsClientConfig).toMatchObject({
    certData: btoa(CERTIFICATE),
    keyData: btoa(KEY),
  });
  expect(
    build({ execProviderConfig: { command: 'argocd-k8s-auth', args: ['azure'], env: { AZURE_CLIENT_SECRET: token } } })
      .config.execProviderConfig,
  ).toEqual({
    command: 'argocd-k8s-auth',
    args: ['azure'],
    env: { AZURE_CLIENT_SECRET: TOKEN },
    apiVersion: 'client.authentication.k8s.io/v1beta1',
  });
});

test("it finds its own cluster's Argo CD, even one that comes later", () => {
  const app = testApp(REPO_PROPS, FILES);
  new ArgoCd(new Cluster(app, 'other'), 'argocd', { namespace: 'elsewhere' });
  const hub = new Cluster(app, 'hub');
  new RemoteCluster(hub, 'edge', { server, token });
  new ArgoCd(hub, 'argocd', { namespace: 'gitops' });
  expect(synth(app).find('Secret', 'cluster-edge').metadata.namespace).toBe('gitops');
});

test('refuses a server that is registered already', () => {
  const app = testApp();
  new RemoteCluster(app, 'one', { server, token });
  expect(() => new RemoteCluster(app, 'other', { server: `${server}/`, token })).toThrow(/one already has the server/);
});

test.each([
  [{}, /has no credentials/],
  [{ token, awsAuthConfig: { clusterName: 'edge' } }, /has token and awsAuthConfig/],
  [{ token, server: 'http://edge.example.com' }, /use https/],
  [{ token, server: 'https://kubernetes.default.svc/' }, /needs no registration/],
  [{ token, clusterResources: true }, /no effect without namespaces/],
  [{ token, certificateAuthority: 'client.key' }, /holds no PEM certificate/],
])('refuses %j', (props, message) => {
  expect(() => build(props)).toThrow(message);
});

describeWith([...API_SERVER_PROGRAMS, 'ARGOSMITH_ARGOCD'], 'real Argo CD', () => {
  let api;
  beforeAll(async () => {
    api = await startApiServer();
  });
  afterAll(() => api?.stop());

  test('reads credentials from the Secret that reach the cluster, with its certificate verified', () => {
    const app = testApp({}, { token: api.token });
    new ArgoCd(app, 'argocd');
    new RemoteCluster(app, 'edge', { server: api.url, token, certificateAuthority: api.caFile });
    api.mustKubectl(['apply', '-f', synth(app).destination.path]);
    // The server writes this key when it first starts.
    api.mustKubectl([
      'patch',
      'secret',
      'argocd-secret',
      '-n',
      'argocd',
      '-p',
      '{"stringData":{"server.secretkey":"key"}}',
    ]);

    const HOME = tempFolder();
    const kubeconfig = join(HOME, 'edge');
    mustRun(
      process.env.ARGOSMITH_ARGOCD,
      ['admin', 'cluster', 'kubeconfig', api.url, kubeconfig, `--kubeconfig=${api.kubeconfig}`, '-n', 'argocd'],
      { env: { HOME } },
    );
    expect(readFileSync(kubeconfig, 'utf8')).not.toContain('insecure');
    expect(
      mustRun(
        'kubectl',
        [`--kubeconfig=${kubeconfig}`, 'auth', 'whoami', '-o', 'jsonpath={.status.userInfo.username}'],
        { env: { HOME } },
      ),
    ).toBe('admin');
  }, 300_000);
});
