// The wording and the place of the API rules. Whether they agree with the server is the subject of differential/.

import { join } from 'node:path';
import { SecretValue } from 'argosmith';
import { readTextFile } from '../../src/base/files';
import { isSchedule } from '../../src/checks/api/cron';
import { parseQuantity } from '../../src/model/quantity';
import { configMap, secret } from '../support/app';
import { autoscaler, deployment, expectFindings, inApp, ingress, lines, lint, object, service } from './support';

const apiErrors = (input) => lint(input).filter(({ rule }) => /^(invalid-|schema)/.test(rule));
const job = (pod) => ({ template: { spec: { containers: [{ name: 'a', image: 'a' }], ...pod } } });

test('the valid samples pass', () => {
  expect(lines(apiErrors(readTextFile(join(__dirname, 'differential/valid.yaml'))))).toEqual([]);
});

test.each([
  [
    deployment('web', { pod: { volumes: [{ name: 'san', iscsi: { targetPortal: 'san', iqn: 'disk1', lun: 0 } }] } }),
    /invalid-volume: .*iscsi\.iqn cannot be "disk1"; use a name such as iqn\./,
  ],
  [configMap('My_Config'), /invalid-metadata: metadata\.name cannot be "My_Config"/],
  [
    { ...configMap('a'), metadata: { name: 'a', labels: { version: '1.0+build' } } },
    /invalid-metadata: metadata\.labels\.version cannot be/,
  ],
  [
    deployment('web', { container: { resources: { requests: { cpu: 2 }, limits: { cpu: '500m' } } } }),
    /invalid-container: .*requests\.cpu is 2, above its limit of "500m"/,
  ],
  [
    deployment('web', {
      container: { volumeMounts: [{ name: 'conf', mountPath: '/c' }] },
      pod: { volumes: [{ name: 'config' }] },
    }),
    /invalid-pod: .*no such volume; .*did you mean config\?/,
  ],
  [
    deployment('web', { pod: { volumes: [{ name: 'a', configMap: { name: 'a', defaultMode: 644 } }] } }),
    /invalid-volume: .*644, which is not a file mode/,
  ],
  [
    deployment('web', { spec: { selector: { matchLabels: { app: 'other' } } } }),
    /invalid-workload: spec\.selector does not match/,
  ],
  [object('batch/v1', 'Job', 'a', { spec: job() }), /invalid-job: .*restartPolicy is missing; use Never or OnFailure/],
  [
    object('batch/v1', 'CronJob', 'a', {
      spec: { schedule: '0 25 * * *', jobTemplate: { spec: job({ restartPolicy: 'Never' }) } },
    }),
    /invalid-job: spec\.schedule cannot be/,
  ],
  [service('web', { ports: [{ port: 70_000 }] }), /invalid-service: .*cannot be 70000; use 1 to 65535/],
  [ingress('web', { port: {} }), /invalid-network: .*needs either a name or a number/],
  [configMap('big', { blob: 'x'.repeat(1024 * 1024 + 1) }), /invalid-config: holds 1048577 bytes/],
  [{ ...secret('a', { 'tls.crt': 'x' }), type: 'kubernetes.io/tls' }, /invalid-config: data\."tls\.key" is missing/],
  [
    object('rbac.authorization.k8s.io/v1', 'Role', 'a', { rules: [{ resources: ['pods'], verbs: ['get'] }] }),
    /invalid-rbac: rules\[0\]\.apiGroups is missing/,
  ],
  [autoscaler('web', { minReplicas: 5 }), /invalid-policy: spec\.maxReplicas is below minReplicas/],
  [
    object('apiregistration.k8s.io/v1', 'APIService', 'metrics', {
      spec: { group: 'example.com', version: 'v1', groupPriorityMinimum: 1, versionPriority: 1 },
    }),
    /invalid-extension: .*use v1\.example\.com/,
  ],
])('case %#', (given, pattern) => expectFindings(apiErrors([given]), pattern));

test("no finding shows a Secret's content", () => {
  const findings = lint([
    {
      ...secret('a', { '.dockerconfigjson': '{hunter2', pin: 90210 }),
      type: 'kubernetes.io/dockerconfigjson',
      data: { password: 'hunter2!' },
    },
  ]);
  expect(findings).toHaveLength(3);
  expect(JSON.stringify(findings)).not.toMatch(/hunter2|90210/);
});

test('a SecretValue stands for valid content', () => {
  const registry = {
    ...secret('a'),
    type: 'kubernetes.io/dockerconfigjson',
    data: { '.dockerconfigjson': SecretValue.fromEnv('UNSET_REGISTRY') },
  };
  expect(inApp([registry]).filter(({ rule }) => rule)).toEqual([]);
});

test('quantities and schedules are read as Kubernetes reads them', () => {
  expect(['100m', '1.5Gi', '.5', '1e3', '2k', '-1', 3].map(parseQuantity)).toEqual([
    0.1,
    1.5 * 2 ** 30,
    0.5,
    1000,
    2000,
    -1,
    3,
  ]);
  expect(['', '1K', '1 Gi', '1mi', '1.2.3'].map(parseQuantity)).toEqual(Array(5).fill(NaN));
  expect(['*/5 1-3,7 ? JAN-mar sun', '@every 1h30m', '@hourly'].filter(isSchedule)).toHaveLength(3);
  expect(['* * * *', '* * * * 7', '*/0 * * * *', '5-1 * * * *', '@reboot', '* * 0 * *'].filter(isSchedule)).toEqual([]);
});
