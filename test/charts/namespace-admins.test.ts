import { GitOpsChart, NamespaceAdmins } from 'argosmith';
import { synth, testApp } from '../support/app';

test('binds the groups once in each namespace, named or taken from a chart', () => {
  const app = testApp();
  const shop = new GitOpsChart(app, 'shop', { namespace: 'shop' });
  new NamespaceAdmins(app, 'admins', {
    groups: ['007', 'ops'],
    namespaces: [shop, 'shop', 'blog'],
    apiGroups: ['cert-manager.io'],
  });
  const { objects, find } = synth(app);
  const bindings = objects.filter(({ kind }) => kind.endsWith('Binding'));
  expect(bindings.map(({ metadata, roleRef }) => `${metadata.namespace} ${roleRef.kind} ${roleRef.name}`)).toEqual([
    'blog ClusterRole admin',
    'blog Role admins-custom-resources',
    'shop ClusterRole admin',
    'shop Role admins-custom-resources',
  ]);
  for (const { subjects } of bindings)
    expect(subjects).toEqual(
      ['007', 'ops'].map((name) => ({ apiGroup: 'rbac.authorization.k8s.io', kind: 'Group', name })),
    );
  expect(find('Role').rules).toEqual([{ apiGroups: ['cert-manager.io'], resources: ['*'], verbs: ['*'] }]);
});

test.each([
  [{ groups: [], namespaces: ['shop'] }, /groups cannot be this list; give at least one/],
  [{ groups: ['ops'], namespaces: ['Shop'] }, /lower-case/],
  [{ groups: ['ops'], namespaces: ['shop'], apiGroups: ['networking.istio.io/v1'] }, /apiGroups\[0\]/],
])('refuses %j', (props, message) => {
  expect(() => new NamespaceAdmins(testApp(), 'admins', props)).toThrow(message);
});
