import { deployment } from '../support/objects';
import { testWith, upstreamChart } from '../support/programs';
import { laidOut, webhookOf } from './support';

const podOf = (props) => laidOut({}, props).find('Job', 'argosmith-seed').spec.template.spec;

test('the seed Job comes before a webhook that could refuse it', () => {
  const { fileOf } = laidOut({
    policy: [[deployment('policy'), ...webhookOf('policy', 'batch')], { bootstrap: true }],
  });
  const [seed, webhook] = [fileOf('Job', 'argosmith-seed'), fileOf('ValidatingWebhookConfiguration', 'policy')];
  expect([seed.path < webhook.path, seed.path]).toEqual([true, expect.not.stringMatching(/^[0-8][0-9]-/)]);
});

test('it applies the project before the root Application, and may look for a kind among the CRDs', () => {
  const { find } = laidOut({});
  expect(Object.keys(find('ConfigMap', 'argosmith-seed').data).sort()[0]).toContain('appproject_');
  expect(find('ClusterRole', 'argosmith-seed').rules).toContainEqual({
    apiGroups: ['apiextensions.k8s.io'],
    resources: ['customresourcedefinitions'],
    verbs: ['list'],
  });
});

const placement = {
  nodeSelector: { 'kubernetes.io/os': 'linux', pool: 'system' },
  tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }],
  imagePullSecrets: [{ name: 'mirror' }],
};

test("it runs where Argo CD's pods do", () => {
  expect(podOf({ argocd: { values: { global: placement } } })).toMatchObject({
    ...placement,
    securityContext: { runAsUser: 65532 },
  });
});

test.each([
  ['quay.io/argoproj/argocd', 'docker.io/library/redis', 'registry.k8s.io/kubectl'],
  ['m.example.com/quay.io/argoproj/argocd', 'docker.io/library/redis', 'm.example.com/registry.k8s.io/kubectl'],
  ['m.example.com:5000/argoproj/argocd', 'm.example.com:5000/library/redis', 'm.example.com:5000/kubectl'],
  ['m.example.com/all/argocd', 'm.example.com/all/redis', 'm.example.com/all/kubectl'],
  ['example.com/me/argocd-with-tools', 'docker.io/library/redis', 'registry.k8s.io/kubectl'],
])('with %s and %s, its image is %s', (argocd, redis, expected) => {
  const values = { global: { image: { repository: argocd } }, redis: { image: { repository: redis } } };
  expect(podOf({ argocd: { values }, kubernetesVersion: '1.35.2' }).containers[0].image).toBe(`${expected}:v1.35.2`);
});

test('seedImage names any other image', () => {
  expect(podOf({ seedImage: 'example.com/tools/kubectl:1' }).containers[0].image).toBe('example.com/tools/kubectl:1');
});

test('it leaves its user id to OpenShift', () => {
  const { securityContext } = podOf({ apiVersions: ['route.openshift.io/v1'] });
  expect([securityContext.runAsNonRoot, securityContext.runAsUser]).toEqual([true, undefined]);
});

testWith(['helm', 'ARGOSMITH_CHARTS'], "it follows the chart's pods too", () => {
  const chart = { path: upstreamChart('argo-cd-10.1.1') };
  const pod = podOf({ argocd: { chart, values: { global: placement, openshift: { enabled: true } } } });
  expect([pod, pod.securityContext.runAsUser]).toEqual([expect.objectContaining(placement), undefined]);
  expect(podOf({ argocd: { chart } }).securityContext.runAsUser).toBe(65532);
});
