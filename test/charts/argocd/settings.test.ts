import { ArgoCd, SecretValue } from 'argosmith';
import { expectFindings, findingsOf } from '../../checks/support';
import { REPO_PROPS, chartOf, secret, testApp } from '../../support/app';
import { tempFolder } from '../../support/files';
import { describeWith, upstreamChart } from '../../support/programs';
import { install } from './support';

const CHART = { chart: { path: upstreamChart('argo-cd-10.1.1') }, version: 'v3.5.13' };
const OIDC = 'name: Idp\nissuer: https://id.example.com\nclientID: argocd\n';

const REFUSED = [
  [{ params: { 'reposerver.colour.scheme': 'dark' } }, /colour.scheme" has no effect: no container reads this key/],
  [{ params: { 'server.insecur': true } }, /did you mean server.insecure\?/],
  [{ params: { 'exec.enabled': true } }, /reads it from argocd-cm, not argocd-cmd-params-cm/],
  [{ settings: { 'ui.colour': 'red' } }, /Argo CD 3.5 has no such setting/],
  [{ settings: { 'resource.customizations.helth.apps_Deployment': 'x' } }, /TYPE is one of health,/],
  [{ settings: { repositories: '[]' } }, /has no effect after Argo CD 2.14/],
  [{ settings: { 'webhook.refresh.jitter': '5s' }, version: 'v3.4.19' }, /has no effect before Argo CD 3.5/],
  [{ params: { 'server.glob.cache.size': 5 }, version: 'v3.4.19' }, /has no effect before Argo CD 3.5/],
  [{ values: { configs: { rbac: { 'policy.defaults': 'role:readonly' } } } }, /did you mean policy.default\?/],
  [
    { values: { server: { config: { 'exec.enabled': 'true' } } } },
    /values.server.config has no effect.*use configs.cm/,
  ],
  [{ values: { namespaceOverride: 'delivery' } }, /set namespace: 'delivery' on ArgoCd/],
  [{ settings: { 'timeout.reconciliation': 60 } }, /is "60", which Argo CD cannot read; give a number and its unit/],
  [{ settings: { 'users.session.duration': '1h30m' } }, /one of the units s, m, h and d/],
  [{ settings: { 'exec.enabled': 'yes' } }, /use true or false/],
  [{ settings: { 'accounts.ci': 'apikey' } }, /use login, apiKey/],
  [{ params: { 'controller.repo.server.timeout.seconds': '90s' } }, /use a whole number, without a unit/],
  [{ params: { 'reposerver.git.request.timeout': 30 } }, /give a number and its unit/],
  [{ settings: { 'resource.exclusions': 'kinds: [Lease]' } }, /does not hold a list/],
  [{ settings: { 'oidc.config': 'name: [' } }, /is not YAML/],
  [{ settings: { 'oidc.config': `${OIDC}scopes: [openid]` } }, /has the key scopes, which Argo CD ignores/],
  [{ settings: { 'oidc.config': `${OIDC}clientSecret: $oidc.nowhere` } }, /which Secret argocd-secret does not have/],
  [{ settings: { 'oidc.config': `${OIDC}clientSecret: $idp:secret` } }, /names Secret argocd\/idp, which is not in/],
  [{ rbac: { policies: ['g ops role:admin'] } }, /stops the server from starting/],
  [{ rbac: { defaultRole: 'readonly' } }, /did you mean role:readonly\?/],
];

const TAKEN = {
  settings: {
    'timeout.reconciliation': '1m30s',
    'users.session.duration': '7d',
    'accounts.ci': 'apiKey, login',
    'accounts.ci.enabled': false,
    'kustomize.buildOptions.v5': '--enable-helm',
    'resource.customizations.health.example.com_Widget': 'return {}',
    'oidc.config': `${OIDC}clientSecret: $oidc.secret`,
    'for.my.tool': 'x',
  },
  params: { 'controller.status.processors': 40, 'otlp.headers': 'a=b', 'server.profile.enabled': true },
  values: { configs: { secret: { extra: { 'oidc.secret': SecretValue.fromFile('secret') } } } },
  allowUnusedValues: ['configs.cm.for.my.tool'],
};

function underRenderer(renderer) {
  test.each(REFUSED)('%j is refused', (props, message) => {
    expect(() => install({ ...renderer, ...props })).toThrow(message);
  });

  test('what Argo CD reads is taken', () => {
    expect(install({ ...renderer, ...TAKEN }, tempFolder({ secret: 'not-a-real-secret' })).warnings).toEqual([]);
  });

  test("a dead key is reported at its file's line", () => {
    const root = tempFolder({ 'values.yaml': 'configs:\n  cm:\n    url: https://example.com\n    ui.colour: red\n' });
    expect(() => install({ ...renderer, valuesFiles: ['values.yaml'] }, root)).toThrow(/values.yaml:4: /);
  });
}

describe('the built-in install', () => underRenderer({}));

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'the chart', () => {
  underRenderer(CHART);

  test('a parameter that the chart does not pass on is pointed to its variable', () => {
    expect(() => install({ ...CHART, params: { 'controller.k8s.client.qps': 100 } })).toThrow(
      /set the variable ARGOCD_K8S_CLIENT_QPS in controller.env/,
    );
  });

  test('a parameter of a program that is off passes, and so does a variable of Dex', () => {
    const env = [{ name: 'CLIENT', value: 'argocd' }];
    const settings = { 'dex.config': 'connectors: [{ type: github, id: a, name: A, config: { clientID: $CLIENT } }]' };
    const values = { notifications: { enabled: false }, dex: { env } };
    const params = { 'notificationscontroller.selfservice.enabled': true };
    expect(install({ ...CHART, values, settings, params }).warnings).toEqual([]);
  });

  test("Redis's metrics are pointed to its exporter", () => {
    const metrics = { enabled: true };
    expect(() => install({ ...CHART, values: { redis: { metrics } } })).toThrow(/set redis.exporter.enabled too/);
    expect(install({ ...CHART, values: { redis: { metrics, exporter: metrics } } }).warnings).toEqual([]);
  });

  test('an unknown setting is only a warning for a version that we do not know', () => {
    const { warnings } = install({ ...CHART, version: 'v3.6.7', settings: { 'ui.colour': 'red' } });
    expect(warnings).toContainEqual(expect.stringMatching(/is no setting of Argo CD 2.11 to 3.5/));
  });
});

test('a reference needs a Secret that Argo CD can see', () => {
  const findingsWith = (labels) => {
    const app = testApp(REPO_PROPS, { secret: 'not-a-real-secret' });
    new ArgoCd(app, 'argocd', { settings: { 'oidc.config': `${OIDC}clientSecret: $idp:secret` } });
    const object = secret('idp', { secret: `${SecretValue.fromFile('secret')}` });
    chartOf(app, 'idp', [{ ...object, metadata: { name: 'idp', labels } }], { namespace: 'argocd' });
    return findingsOf(app);
  };
  expectFindings(findingsWith({}), /^error argocd-settings: .*the label app.kubernetes.io\/part-of: argocd/);
  expectFindings(findingsWith({ 'app.kubernetes.io/part-of': 'argocd' }));
});
