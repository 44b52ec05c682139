// The guides' samples that need the chart, which test/docs leaves out.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ArgoCd, SecretValue } from 'argosmith';
import { REPO_PROPS, synth, testApp } from '../../support/app';
import { REPO, tempFolder } from '../../support/files';
import { describeWith, run, testWith, upstreamChart } from '../../support/programs';
import { warningsOf } from './support';

function synthSample(guide, edit = (code) => code) {
  const [, code] = /```ts fragment\n([^]*?)```/.exec(readFileSync(join(REPO, `docs/guides/${guide}.md`), 'utf8'));
  const local = code
    .replace(/chart: \{.*\}/, `chart: { path: ${JSON.stringify(upstreamChart('argo-cd-10.1.1'))} }`)
    .replace(/stored\('\w+'\)/, "fromFile('secret')");
  const app = testApp(REPO_PROPS, { secret: 'not-a-real-secret' });
  new Function('app', 'ArgoCd', 'SecretValue', edit(local))(app, ArgoCd, SecretValue);
  return synth(app);
}

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'the guides', () => {
  test.each(['single-sign-on', 'notifications'])('%s synthesizes without a warning', (guide) => {
    expect(warningsOf(synthSample(guide))).toEqual([]);
  });

  test("a notifier's reference to nothing is an error", () => {
    expect(() => synthSample('notifications', (code) => code.replace('$slack-token', '$slack_token'))).toThrow(
      /did you mean slack-token\?/,
    );
  });

  testWith(['ARGOSMITH_ARGOCD'], "Argo CD runs the guide's trigger and template, with links under the sub-path", () => {
    const { find } = synthSample('notifications', (code) => code.replace('hostname:', "subPath: '/cd', hostname:"));
    const shop = { ...find('Application', 'root'), metadata: { name: 'shop' } };
    const cwd = tempFolder({
      'cm.yaml': JSON.stringify(find('ConfigMap', 'argocd-notifications-cm')),
      'new.yaml': JSON.stringify({ ...shop, status: {} }),
      'failed.yaml': JSON.stringify({ ...shop, status: { operationState: { phase: 'Failed' } } }),
    });
    // It wants a cluster, though it asks none about files.
    const flags = ['--config-map=cm.yaml', '--secret=:empty', '--server=https://127.0.0.1:1', '--token=unused'];
    const env = { HOME: cwd, KUBECONFIG: join(cwd, 'none') };
    const argocd = (...args) =>
      run(process.env.ARGOSMITH_ARGOCD, ['admin', 'notifications', ...args, ...flags], { cwd, env }).stdout;
    expect(argocd('trigger', 'run', 'on-sync-failed', 'failed.yaml')).toMatch(/true\s*$/);
    expect(argocd('trigger', 'run', 'on-sync-failed', 'new.yaml')).toMatch(/false\s*$/);
    expect(argocd('template', 'notify', 'sync-failed', 'failed.yaml')).toContain(
      'https://argocd.example.com/cd/applications/shop',
    );
  });
});
