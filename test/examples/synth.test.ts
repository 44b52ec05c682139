import { rmSync } from 'node:fs';
import { describeWith, testWith } from '../support/programs';
import { EXAMPLES, SECRETS, exampleProject, needsOf, sourceOf } from './support';

test.each(EXAMPLES)('%s fits on a page', (name) => {
  expect(sourceOf(name).split('\n').length).toBeLessThanOrEqual(80);
});

for (const name of EXAMPLES) {
  describeWith(needsOf(name), `example ${name}`, () => {
    testWith(['git'], 'synthesizes without a warning, twice to the same bytes, and commits no secret', () => {
      const project = exampleProject(name);
      const { status, output } = project.cli(['synth']);
      expect({ status, output }).toEqual({ status: 0, output: expect.not.stringContaining('warning') });
      const first = project.dist();
      project.synth();
      expect(project.dist()).toEqual(first);

      project.git('init');
      project.git('add', '-A');
      const staged = project.git('diff', '--cached');
      expect(staged).toContain('kind: Deployment');
      expect(
        ['PRIVATE KEY', 'AGE-SECRET-KEY', ...Object.values(SECRETS).flatMap((value) => [value, btoa(value)])].filter(
          (secret) => staged.includes(secret),
        ),
      ).toEqual([]);
    });
  });
}

test('--cluster writes one cluster of many-clusters and leaves the other alone', () => {
  const project = exampleProject('many-clusters');
  project.synth();
  const whole = project.dist();
  rmSync(project.path('dist/staging'), { recursive: true });
  project.write({
    'main.ts': sourceOf('many-clusters').replace('cluster === prod ? 2 : 1', 'cluster === prod ? 3 : 1'),
  });
  project.synth(['--cluster', 'staging']);
  expect(project.dist()).toEqual(whole);

  const secretOf = (cluster) => whole[`${cluster}/30-secret_argocd_argocd-secret.secret.yml`];
  expect(secretOf('staging')).not.toEqual(secretOf('prod'));
});
