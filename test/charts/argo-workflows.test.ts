import { ArgoWorkflows, SecretValue } from 'argosmith';
import { decoded, synth, testApp } from '../support/app';
import { platform, valuesOf, waveOf } from './istio/support';

const TENANT = '22222222-2222-2222-2222-222222222222';
const client = { clientId: 'client', clientSecret: SecretValue.fromFile('key'), adminGroups: ['admins'] };
const azureBlob = { storageAccount: 'example', accountKey: SecretValue.fromFile('key') };

function build(props) {
  const { app, gateway } = platform();
  new ArgoWorkflows(app, 'workflows', { gateway, hostname: 'workflows.example.com', ...props });
  const result = synth(app);
  return { ...result, values: valuesOf(result.find('Application', 'argo-workflows')) };
}

test('it needs no props, mesh or repo', () => {
  const app = testApp();
  new ArgoWorkflows(app, 'workflows');
  const { controller, server } = valuesOf(synth(app).find('Application'));
  expect(controller).toEqual({
    workflowNamespaces: ['argo-workflows'],
    workflowDefaults: { spec: { serviceAccountName: 'argo-workflow' } },
  });
  expect(server.sso).toBeUndefined();
});

test('Entra ID is asked for no groups scope, and the server starts after its Secret exists', () => {
  const { values, find } = build({ sso: { tenantId: TENANT, ...client } });
  expect(values.server).toMatchObject({
    authModes: ['sso', 'client'],
    sso: {
      enabled: true,
      issuer: `https://login.microsoftonline.com/${TENANT}/v2.0`,
      scopes: ['profile', 'email'],
      redirectUrl: 'https://workflows.example.com/oauth2/callback',
    },
  });
  expect(decoded(find('Secret', 'argo-server-sso'))).toEqual({
    'client-id': 'client',
    'client-secret': 'an-issued-secret',
  });
  expect(waveOf(find('Application', 'workflows-config'))).toBeLessThan(waveOf(find('Application', 'argo-workflows')));
  expect(find('Namespace', 'argo-workflows').metadata.labels).toEqual({ 'istio-injection': 'enabled' });
});

test('it can be published from a namespace that the app does not create', () => {
  const route = build({ namespace: 'default' }).objects.find(
    ({ kind, spec }) => kind === 'VirtualService' && spec.http[0].route,
  );
  expect(route.metadata.namespace).toBe('default');
});

test('groups stay text in their rules, admins come first, and every account has a token', () => {
  const sso = {
    issuer: 'https://id.example.com',
    ...client,
    adminGroups: ['a', `o'b" || true`],
    viewerGroups: ['v'],
    delegateToNamespaces: true,
  };
  const { objects, find, values } = build({ sso, values: { server: { extraEnv: [{ name: 'OWN', value: '1' }] } } });
  const accounts = objects
    .filter(({ kind, metadata }) => kind === 'ServiceAccount' && metadata.name.startsWith('sso-'))
    .map(({ metadata }) => metadata);
  expect(
    accounts.map(({ name, annotations }) => [
      name,
      annotations['workflows.argoproj.io/rbac-rule'],
      annotations['workflows.argoproj.io/rbac-rule-precedence'],
    ]),
  ).toEqual([
    ['sso-admin', `"a" in ($env?.groups ?? []) || "o'b\\" || true" in ($env?.groups ?? [])`, '2'],
    ['sso-login', 'true', '0'],
    ['sso-view', '"v" in ($env?.groups ?? [])', '1'],
  ]);
  for (const { name } of accounts)
    expect(find('Secret', `${name}.service-account-token`).type).toBe('kubernetes.io/service-account-token');
  expect(objects.flatMap(({ subjects = [] }) => subjects).filter(({ name }) => name === 'sso-login')).toEqual([]);
  expect(values.server.extraEnv.map(({ name }) => name)).toEqual(['SSO_DELEGATE_RBAC_TO_NAMESPACE', 'OWN']);
  expect(values.server.sso.scopes).toContain('groups');
});

test("each workflow namespace gets the store's key and the admins' role, and no other does", () => {
  const { objects, values } = build({ azureBlob, sso: { tenantId: TENANT, ...client }, workflowNamespaces: ['data'] });
  const { azure } = values.artifactRepository;
  expect(azure).toMatchObject({ endpoint: 'https://example.blob.core.windows.net', container: 'workflows' });
  const keys = objects.filter(({ metadata }) => metadata.name === azure.accountKeySecret.name);
  expect(keys.map((secret) => [secret.metadata.namespace, decoded(secret)[azure.accountKeySecret.key]])).toEqual([
    ['argo-workflows', 'an-issued-secret'],
    ['data', 'an-issued-secret'],
  ]);
  expect(
    objects.filter(({ roleRef }) => roleRef?.name === 'argo-workflows-admin').map(({ metadata }) => metadata.namespace),
  ).toEqual(['argo-workflows', 'data']);
});

test.each([
  [{ sso: { tenantId: 'example.com', ...client } }, /a UUID/],
  [{ sso: { tenantId: TENANT, ...client }, gateway: undefined, hostname: undefined }, /sso needs hostname/],
  [{ gateway: undefined }, /hostname has no effect/],
  [{ azureBlob: { ...azureBlob, endpoint: 'https://other.blob.core.windows.net/' } }, /not that of account example/],
  [{ azureBlob: { ...azureBlob, endpoint: 'https://example.blob.core.windows.net/{{ .Values }}' } }, /use a URL/],
  [{ values: { fullnameOverride: 'other' } }, /values.fullnameOverride cannot be set/],
  [{ values: { extra: SecretValue.fromFile('key') } }, /are committed/],
])('refuses %j', (props, message) => {
  expect(() => build(props)).toThrow(message);
});
