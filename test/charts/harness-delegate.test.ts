import { Cluster, HarnessDelegate, SecretValue } from 'argosmith';
import { parseSingleYaml } from '../../src/base/yaml/read';
import { REPO_PROPS, decoded, synth, testApp } from '../support/app';

const TOKEN = 'ZXhhbXBsZS1kZWxlZ2F0ZS10b2tlbg==';
const required = { accountId: '0123456789', token: SecretValue.fromFile('token') };

function build(props = {}, appProps = REPO_PROPS) {
  const app = testApp(appProps, { token: `${TOKEN}\n` });
  new HarnessDelegate(app, 'agent', { ...required, ...props });
  return synth(app);
}

const containerOf = (deployment) => deployment.spec.template.spec.containers[0];
const envOf = (deployment) => Object.fromEntries(containerOf(deployment).env.map(({ name, value }) => [name, value]));

test('the token is in two local Secrets and in no committed file', () => {
  const { find, tree } = build();
  expect(decoded(find('Secret', 'agent-account-token'))).toEqual({ DELEGATE_TOKEN: TOKEN });
  expect(decoded(find('Secret', 'agent-upgrader-token'))).toEqual({ UPGRADER_TOKEN: TOKEN });
  const holders = Object.keys(tree).filter((path) => tree[path].includes(TOKEN) || tree[path].includes(btoa(TOKEN)));
  expect(holders).toEqual([expect.stringMatching(/\.secret\.yml$/), expect.stringMatching(/\.secret\.yml$/)]);
});

test('pipelines are admins of their own namespace, unless a cluster role is named', () => {
  const subjects = [{ kind: 'ServiceAccount', name: 'agent', namespace: 'harness-delegate-ng' }];
  const bindingsOf = ({ objects }) =>
    objects.filter(({ kind, metadata }) => kind === 'ClusterRoleBinding' && metadata.name !== 'argosmith-seed');
  const modest = build();
  expect(bindingsOf(modest)).toEqual([]);
  expect(modest.find('RoleBinding', 'agent-admin')).toMatchObject({
    roleRef: { kind: 'ClusterRole', name: 'admin' },
    subjects,
  });
  expect(bindingsOf(build({ clusterRole: 'cluster-admin' }))).toMatchObject([
    {
      roleRef: { name: 'cluster-admin' },
      subjects,
    },
  ]);
});

test("Argo CD leaves the images to the upgrader, beside the user's own exceptions", () => {
  const { spec } = build({
    application: {
      ignoreDifferences: [{ kind: 'ConfigMap', jsonPointers: ['/data'] }],
      syncPolicy: { syncOptions: ['PruneLast=true'] },
    },
  }).find('Application', 'agent');
  expect(spec.ignoreDifferences.map(({ kind, name }) => [kind, name])).toEqual([
    ['Deployment', 'agent'],
    ['CronJob', 'agent-upgrader-job'],
    ['ConfigMap', undefined],
  ]);
  expect(spec.syncPolicy).toMatchObject({
    automated: { selfHeal: true },
    syncOptions: ['RespectIgnoreDifferences=true', 'PruneLast=true'],
  });
});

test('without the upgrader, Argo CD holds the image', () => {
  const { find } = build({ upgrader: false, image: 'registry.example.com/delegate:1' });
  expect(find('CronJob')).toBeUndefined();
  expect(find('Application', 'agent').spec.ignoreDifferences).toBeUndefined();
  expect(containerOf(find('Deployment')).image).toBe('registry.example.com/delegate:1');
});

test("it needs no repo, and sees a Cluster's", () => {
  expect(build({}, {}).find('CronJob').spec.schedule).toBe('0 * * * *');
  const app = testApp({}, { token: TOKEN });
  new HarnessDelegate(new Cluster(app, 'prod', REPO_PROPS), 'agent', required);
  expect(synth(app).find('Application', 'agent').spec.ignoreDifferences).toHaveLength(2);
});

test('settings stay text', () => {
  const { find } = build({
    managerEndpoint: 'https://harness.example.com/gratis/',
    tags: ['a', 'b'],
    initScript: 'echo $$ $(ACCOUNT_ID) $HOME',
    env: { JAVA_OPTS: '-Xmx1G' },
  });
  expect(envOf(find('Deployment'))).toMatchObject({
    LOG_STREAMING_SERVICE_URL: 'https://harness.example.com/gratis/log-service/',
    DELEGATE_TAGS: 'a,b',
    // The kubelet turns each $$ back into $.
    INIT_SCRIPT: 'echo $$$ $$(ACCOUNT_ID) $HOME',
    JAVA_OPTS: '-Xmx1G',
  });
  const config = parseSingleYaml(find('ConfigMap', 'agent-upgrader-config').data['config.yaml'], 'config.yaml').value;
  expect(config).toMatchObject({
    workloadName: 'agent',
    delegateConfig: { accountId: '0123456789', managerHost: 'https://harness.example.com/gratis' },
  });
});

test('an autoscaled Deployment states no replicas for self-heal to restore', () => {
  const { find } = build({ autoscaling: { minReplicas: 1, maxReplicas: 3 }, resources: { limits: { memory: '4Gi' } } });
  expect(find('Deployment').spec.replicas).toBeUndefined();
  expect(find('HorizontalPodAutoscaler').spec).toMatchObject({ scaleTargetRef: { name: 'agent' }, maxReplicas: 3 });
  expect(containerOf(find('Deployment')).resources).toEqual({
    requests: { cpu: '500m', memory: '2Gi' },
    limits: { memory: '4Gi' },
  });
});

test.each([
  [{ token: 'plain-token' }, /token cannot be this text; use SecretValue/],
  [{ token: SecretValue.generated() }, /that you were issued/],
  [{ bootstrap: true }, /would undo every upgrade/],
  [{ replicas: 2, autoscaling: { minReplicas: 1, maxReplicas: 3 } }, /no effect with autoscaling/],
  [{ autoscaling: { minReplicas: 4, maxReplicas: 3 } }, /at most maxReplicas/],
  [{ name: 'a'.repeat(40) }, /at most 39 characters/],
])('refuses %j', (props, message) => {
  expect(() => build(props)).toThrow(message);
});
