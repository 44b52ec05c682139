import { join } from 'node:path';
import { APPLICATION_HEALTH } from '../../../charts/argocd/sync-settings';
import { tempFolder } from '../../support/files';
import { describeWith, mustRun } from '../../support/programs';

const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString().replace(/\.\d+/, '');
const state = (sync, health, operationState, since = 1) => ({
  status: { sync: { status: sync }, health: { status: health, lastTransitionTime: minutesAgo(since) }, operationState },
});
const RETRYING = { phase: 'Running', retryCount: 1 };
const awaited = (what, fields) => ({
  ...fields,
  metadata: { name: 'child', annotations: { 'argosmith/await': what } },
});

describeWith(['ARGOSMITH_ARGOCD'], 'the health of a child Application, as Argo CD computes it', () => {
  test.each([
    ['Progressing', 'new', {}],
    ['Healthy', 'synced and healthy', state('Synced', 'Healthy', undefined, 60)],
    ['Healthy', 'with a suspended CronJob and lasting drift', state('OutOfSync', 'Suspended', { phase: 'Succeeded' })],
    ['Progressing', 'partly applied', state('OutOfSync', 'Healthy', { phase: 'Running' })],
    ['Progressing', 'starting for 9 minutes', state('Synced', 'Progressing', undefined, 9)],
    ['Degraded', 'starting for 11 minutes', state('Synced', 'Progressing', undefined, 11)],
    ['Degraded', 'retrying', state('OutOfSync', 'Missing', RETRYING)],
    ['Degraded', 'with a source that does not render', state('Unknown', 'Healthy')],
    ['Progressing', 'awaited for its sync, and new', awaited('sync', {})],
    [
      'Healthy',
      'awaited for its sync, and starting',
      awaited('sync', state('Synced', 'Progressing', { phase: 'Running' })),
    ],
    [
      'Progressing',
      'awaited for its health for 4 minutes',
      awaited('health', state('Synced', 'Progressing', undefined, 4)),
    ],
    [
      'Healthy',
      'awaited for its health for 6 minutes',
      awaited('health', state('Synced', 'Progressing', undefined, 6)),
    ],
    ['Healthy', 'awaited for its sync, and retrying', awaited('sync', state('OutOfSync', 'Missing', RETRYING))],
    [
      'Progressing',
      'awaited for its health, retrying and starting',
      awaited('health', state('OutOfSync', 'Progressing', RETRYING)),
    ],
    ['Healthy', 'awaited for its health, retrying and up', awaited('health', state('OutOfSync', 'Healthy', RETRYING))],
    [
      'Healthy',
      'the root itself',
      {
        ...state('OutOfSync', 'Progressing'),
        metadata: { name: 'root', annotations: { 'argocd.argoproj.io/ignore-healthcheck': 'true' } },
      },
    ],
  ])('is %s when %s', (expected, _title, fields) => {
    const data = { 'resource.customizations.health.argoproj.io_Application': APPLICATION_HEALTH };
    const home = tempFolder({
      'cm.yaml': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm' }, data }),
      'app.yaml': JSON.stringify({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name: 'child' },
        ...fields,
      }),
    });
    const args = ['admin', 'settings', 'resource-overrides', 'health', 'app.yaml', '--argocd-cm-path', 'cm.yaml'];
    const env = { HOME: home, KUBECONFIG: join(home, 'none'), TZ: 'Asia/Tokyo' };
    expect(mustRun(process.env.ARGOSMITH_ARGOCD, args, { cwd: home, env })).toContain(`STATUS: ${expected}\n`);
  });
});
