import { HelmRelease } from 'argosmith';
import { isError } from '../../src/base/errors/finding';
import { EXAMPLES, exampleProject, needsOf } from '../examples/support';
import { REPO_PROPS, testApp } from '../support/app';
import { describeWith, mustRun, upstreamChart } from '../support/programs';
import { findingsOf, lines, lint } from './support';

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'the upstream Argo charts', () => {
  test.each(['argo-cd-10.1.1', 'argo-cd-7.3.3', 'argo-workflows', 'argo-rollouts', 'argo-events'])(
    '%s raises no error, in an app or for lint',
    (name) => {
      const app = testApp(REPO_PROPS);
      new HelmRelease(app, 'argocd', { chart: { path: upstreamChart(name) }, namespace: 'argo' });
      expect(lines(findingsOf(app).filter(isError))).toEqual([]);
      const rendered = mustRun('helm', [
        'template',
        'argocd',
        upstreamChart(name),
        '--namespace=argo',
        '--include-crds',
      ]);
      expect(lines(lint(rendered, { namespace: 'argo' }).filter(isError))).toEqual([]);
    },
  );
});

for (const name of EXAMPLES) {
  describeWith(needsOf(name), `example ${name}`, () => {
    test('raises no error, and neither does its output for lint', () => {
      const project = exampleProject(name);
      project.synth();
      const report = JSON.parse(project.cli(['lint', 'dist', '--format', 'json']).stdout);
      expect(report.findings.filter(isError)).toEqual([]);
    });
  });
}
