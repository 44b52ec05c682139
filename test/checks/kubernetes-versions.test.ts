import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInApis } from '../../src/model/api-versions';
import { REPO, tempFolder } from '../support/files';
import { mustRun, testWith } from '../support/programs';
import { deployment, expectFindings, lint, object } from './support';

const on = (kubernetesVersion, one) => lint([one], { kubernetesVersion });
const withPod = (pod) => deployment('web', { pod });
const POLICY = object('admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy', 'label');

test.each([
  ['1.33', object('networking.k8s.io/v1', 'ServiceCIDR', 'more', { spec: { cidrs: ['192.0.2.0/24'] } })],
  ['1.34', object('resource.k8s.io/v1', 'DeviceClass', 'gpu', { spec: {} })],
  ['1.34', withPod({ hostnameOverride: 'web' })],
  ['1.35', object('storage.k8s.io/v1', 'CSIDriver', 'disk', { spec: { serviceAccountTokenInSecrets: true } })],
  ['1.36', POLICY],
  ['1.36', withPod({ schedulingGroup: { podGroupName: 'web' } })],
])('%s takes what it introduced, and the version before refuses it: %j', (version, introduced) => {
  const before = `1.${Number(version.slice(2)) - 1}`;
  expectFindings(on(version, introduced));
  expectFindings(
    on(before, introduced),
    new RegExp(`^error .* before Kubernetes ${version}, and the target is ${before}`),
  );
});

test('each version has its own enums, and loses what it removed', () => {
  const above = withPod({ tolerations: [{ key: 'tier', operator: 'Gt', value: '2' }] });
  expectFindings(on('1.35', above));
  expectFindings(on('1.34', above), /^error schema: .*operator cannot be "Gt"/);
  const grouped = withPod({ workloadRef: { name: 'web', podGroup: 'all' } });
  expectFindings(on('1.35', grouped));
  expectFindings(on('1.36', grouped), /^error schema: .*workloadRef is not a field of PodSpec/);
});

test('charts are told the kinds of their own version', () => {
  const api = 'admissionregistration.k8s.io/v1/MutatingAdmissionPolicy';
  expect([35, 36, 37].map((minor) => builtInApis(minor).includes(api))).toEqual([false, true, true]);
});

describe('on a version that is newer than the tables', () => {
  test.each([
    ['kind', object('scheduling.k8s.io/v1', 'Workload', 'web')],
    ['version of a kind', object('autoscaling/v3', 'HorizontalPodAutoscaler', 'web')],
    ['field', withPod({ evictionResponders: [] })],
    ['field that resembles a known one', withPod({ schedulingHints: [] })],
    ['value', withPod({ dnsPolicy: 'NodeLocal' })],
  ])('an unknown %s is a warning, where the newest known version refuses it', (_what, unknown) => {
    expectFindings(on('1.37', unknown), /^warning /);
    expectFindings(on('1.36', unknown), /^error /);
  });

  test.each([
    object('apps/v1', 'Deploymnet', 'web'),
    object('v1', 'Deployment', 'web'),
    withPod({ nodeselector: {} }),
    withPod({ dnsPolicy: 'Clusterfirst' }),
  ])('a slip is still an error: %j', (mistyped) => expectFindings(on('1.37', mistyped), /^error /));
});

testWith(
  ['git', 'ARGOSMITH_KUBERNETES_PYTHON', 'ARGOSMITH_KUBERNETES_API'],
  'the script gives the committed table',
  () => {
    const { ARGOSMITH_KUBERNETES_PYTHON: python, ARGOSMITH_KUBERNETES_API: api } = process.env;
    const output = tempFolder();
    mustRun(process.execPath, [
      '--import',
      'tsx',
      join(REPO, 'scripts/schema-tables.mts'),
      'kubernetes',
      python,
      api,
      output,
    ]);
    const [made, committed] = [output, join(REPO, 'imports/data/schemas')].map((folder) =>
      readFileSync(join(folder, 'kubernetes.json'), 'utf8'),
    );
    expect(made).toBe(committed);
  },
);
