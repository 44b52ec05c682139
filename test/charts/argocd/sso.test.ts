import { SecretValue } from 'argosmith';
import { parseSingleYaml } from 'argosmith/kit';
import { decoded } from '../../support/app';
import { tempFolder } from '../../support/files';
import { describeWith, upstreamChart } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { hostname, install } from './support';

const root = () => tempFolder({ secret: 'issued-by-the-provider' });
const clientSecret = SecretValue.fromFile('secret');
const oidc = { name: 'Company: "staff"', issuer: 'https://id.example.com', clientID: '0123', clientSecret };
const parsed = (text) => parseSingleYaml(text, 'config').value;

test('an OIDC secret ends in a Secret that Argo CD sees, and argocd-cm refers to it', () => {
  const { cm, find, warnings } = install(
    { hostname, sso: { oidc }, adminEnabled: false, rbac: { groups: { ops: 'role:admin' } } },
    root(),
  );
  expect(parsed(cm['oidc.config'])).toEqual({ ...oidc, clientSecret: '$argocd-sso:clientSecret' });
  expect([cm['admin.enabled'], warnings]).toEqual(['false', []]);
  const secret = find('Secret', 'argocd-sso');
  expect([decoded(secret), secret.metadata.labels]).toEqual([
    { clientSecret: 'issued-by-the-provider' },
    { 'app.kubernetes.io/part-of': 'argocd' },
  ]);
});

test("a group's name stays one field of the policy", () => {
  const rbac = { groups: { 'CN=Ops,DC="x"': 'role:admin' }, policies: ['g, all, role:readonly'] };
  expect(install({ rbac }).find('ConfigMap', 'argocd-rbac-cm').data['policy.csv']).toBe(
    'g, all, role:readonly\ng, "CN=Ops,DC=""x""", role:admin\n',
  );
});

test('synth prints the callback URL', () => {
  const sso = { oidc: { ...oidc, clientSecret: undefined, enablePKCEAuthentication: true } };
  const props = JSON.stringify({ hostname, subPath: '/cd', sso });
  const project = createProject({ 'main.ts': mainTs(`new ArgoCd(app, 'argocd', ${props});`) });
  expect(project.synth()).toContain(`https://${hostname}/cd/auth/callback`);
});

const connectors = [{ type: 'github', id: 'github', name: 'GitHub', config: { clientID: 'a', clientSecret } }];

test.each([
  [{ sso: { oidc } }, /set hostname/],
  [{ hostname, sso: { oidc: { ...oidc, clientSecret: 'hunter2' } } }, /^(?!.*hunter2).*use SecretValue.stored/],
  [{ hostname, sso: { oidc: { ...oidc, clientSecret: SecretValue.generated() } } }, /that you were issued/],
  [{ hostname, sso: { oidc: { ...oidc, clientSecret: undefined } } }, /clientSecret is missing/],
  [{ hostname, sso: { oidc: { ...oidc, clientId: 'a' } } }, /did you mean clientID\?/],
  [{ hostname, sso: { oidc, dex: { connectors } } }, /sso.oidc is not a prop/],
  [{ hostname, sso: { dex: { connectors } } }, /sso.dex needs `chart`/],
  [{ hostname, sso: { oidc }, settings: { 'oidc.config': 'name: other' } }, /contradicts sso/],
  [{ hostname, sso: { oidc }, adminEnabled: false }, /nobody could manage Argo CD/],
  [{ rbac: { groups: { 'a\np, a, *, *, *, allow': 'role:readonly' } } }, /on one line/],
])('%j is refused', (props, message) => {
  expect(() => install(props, root())).toThrow(message);
});

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'under the chart', () => {
  const chart = { chart: { path: upstreamChart('argo-cd-10.1.1') }, version: 'v3.5.13', hostname };

  test("a connector's secret is named after the connector", () => {
    const { cm, find, warnings } = install({ ...chart, sso: { dex: { connectors } } }, root());
    const key = 'connectors.github.config.clientSecret';
    expect(parsed(cm['dex.config']).connectors[0].config.clientSecret).toBe(`$argocd-sso:${key}`);
    expect([decoded(find('Secret', 'argocd-sso')), warnings]).toEqual([{ [key]: 'issued-by-the-provider' }, []]);
  });

  test('a secret that Dex would cut short is refused', () => {
    expect(() => install({ ...chart, sso: { dex: { connectors } } }, tempFolder({ secret: 'hunter$two' }))).toThrow(
      /^(?!.*hunter).*clientSecret holds a \$, which Dex would drop/,
    );
  });

  test('Dex cannot be off', () => {
    const props = { ...chart, sso: { dex: { connectors } }, values: { dex: { enabled: false } } };
    expect(() => install(props, root())).toThrow(/dex.enabled contradicts sso/);
  });
});
