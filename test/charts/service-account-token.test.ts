import { ServiceAccountToken } from 'argosmith';
import { REPO_PROPS, synth, testApp } from '../support/app';

function build(props, appProps) {
  const app = testApp(appProps);
  new ServiceAccountToken(app, 'ci', props);
  return synth(app);
}

test('kubectl meets the account before its Secret, and no role is granted unasked', () => {
  expect(build({}).objects.map(({ kind, metadata }) => [kind, metadata.namespace, metadata.name])).toEqual([
    ['ServiceAccount', 'default', 'ci'],
    ['Secret', 'default', 'ci-token'],
  ]);
});

test('the Secret is committed, without data', () => {
  const { find, tree } = build({ namespace: 'tools', secretName: 'key', clusterRole: 'view' }, REPO_PROPS);
  expect(Object.keys(tree)).toContain('workloads/ci/secret_tools_key.yaml');
  expect(Object.keys(find('Secret')).sort()).toEqual(['apiVersion', 'kind', 'metadata', 'type']);
  expect(find('Secret').metadata.annotations['kubernetes.io/service-account.name']).toBe('ci');
  expect(find('ClusterRoleBinding', 'tools-ci-view')).toMatchObject({
    roleRef: { name: 'view' },
    subjects: [{ kind: 'ServiceAccount', name: 'ci', namespace: 'tools' }],
  });
});

test('refuses a binding without a role, and an id that is no name', () => {
  expect(() => build({ bindingName: 'ci' })).toThrow(/no effect without clusterRole/);
  expect(() => new ServiceAccountToken(testApp(), 'My Token')).toThrow(/set name/);
});
