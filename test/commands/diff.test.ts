import { rmSync } from 'node:fs';
import { configMap, REPO_PROPS, secret } from '../support/app';
import { chartSource, claim } from '../support/objects';
import { describeWith, testWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

const settings = (key) => configMap('settings', { key });

function committed(body, props = REPO_PROPS) {
  const project = createProject();
  const edit = (next) => project.write({ 'main.ts': mainTs(next, JSON.stringify(props)) });
  const commit = () => [project.synth(), project.git('add', '-A'), project.git('commit', '-m', 'Change')];
  project.git('init', '--initial-branch=main');
  edit(body);
  commit();
  return { ...project, edit, commit, diff: (...flags) => project.cli(['diff', ...flags]) };
}

testWith(['git'], 'compares with the last commit, whether or not synth has run since, or with another', () => {
  const project = committed(chartSource('web', [settings('one')]));
  expect(project.diff()).toMatchObject({ status: 0, stdout: 'main.ts against dist/ at HEAD: no differences\n' });
  project.edit(chartSource('web', [settings('two')]));
  const expected = {
    status: 1,
    stdout: '~ ConfigMap demo/settings\n    ~ data.key: one -> two\nmain.ts against dist/ at HEAD: 1 changed\n',
  };
  expect(project.diff()).toMatchObject(expected);
  project.synth();
  expect(project.diff()).toMatchObject(expected);
  project.commit();
  rmSync(project.path('dist'), { recursive: true });
  expect(project.diff().status).toBe(0);
  expect(project.diff('--ref', 'HEAD~', '--markdown').stdout).toBe(
    '### main.ts against dist/ at HEAD~\n\n1 changed\n\n```diff\n~ ConfigMap demo/settings\n~    data.key: one -> two\n```\n',
  );
  expect(project.diff('--ref', 'nowhere')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git knows no commit nowhere'),
  });
  expect(project.diff('--context', 'prod')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no effect without --live'),
  });
});

test('without a commit, compares with the files on disk', () => {
  const project = createProject({ 'main.ts': mainTs(chartSource('web', [settings('one')])) });
  expect(project.cli(['diff']).stdout).toContain('+ ConfigMap demo/settings');
  project.synth();
  expect(project.cli(['diff'])).toMatchObject({ status: 0, stdout: 'main.ts against dist/ on disk: no differences\n' });
});

describe('a removed object', () => {
  const objects = [settings('one'), configMap('old'), claim('data')];
  const lines = (project) =>
    project
      .diff()
      .stdout.split('\n')
      .filter((line) => /^[-+] /.test(line));

  testWith(['git'], 'is pruned unless it is protected', () => {
    const project = committed(chartSource('web', objects));
    project.edit(chartSource('web', [settings('one')]));
    expect(lines(project)).toEqual([
      '- ConfigMap demo/old  PRUNED: Argo CD will delete it',
      '- PersistentVolumeClaim demo/data  (stays in the cluster)',
    ]);
    project.edit(
      chartSource('web', [settings('one')], { application: { syncPolicy: { automated: { prune: false } } } }),
    );
    expect(project.diff().stdout).not.toContain('PRUNED');
  });

  testWith(['git'], 'stays without a repository', () => {
    const project = committed(chartSource('web', objects), {});
    project.edit(chartSource('web', objects.slice(1)));
    expect(lines(project)).toEqual(['- ConfigMap demo/settings  (stays in the cluster)']);
  });

  testWith(['git'], 'of a renamed chart is pruned and added again', () => {
    const project = committed(chartSource('web', objects.slice(1)));
    project.edit(chartSource('site', objects.slice(1)));
    expect(lines(project).map((line) => line.split(':')[0])).toEqual([
      '+ Application argocd/site',
      '- Application argocd/web  PRUNED',
      '- ConfigMap demo/old  PRUNED',
      '+ ConfigMap demo/old',
    ]);
  });
});

testWith(['git'], 'a local Secret is compared with its file, masked, and is no change in a clone without one', () => {
  const project = committed(chartSource('web', [secret('token', { token: 'first-value' })]));
  project.edit(chartSource('web', [secret('token', { token: 'second-value' })]));
  expect(project.diff().output).toBe(
    '~ Secret demo/token\n    ~ data.token: *** -> ***\nmain.ts against dist/ at HEAD: 1 changed\n',
  );
  project.git('clean', '-fx', 'dist');
  expect(project.diff().status).toBe(0);
});

testWith(['git'], 'each cluster has its own section', () => {
  const clusters = (value) =>
    `const a = new Cluster(app, 'a'), b = new Cluster(app, 'b');\n${chartSource('web', [settings('one')], { scope: 'a' })}\n${chartSource('web', [settings(value)], { scope: 'b' })}`;
  const project = committed(clusters('one'));
  project.edit(clusters('two'));
  expect(project.diff().stdout.match(/^main.*/gm)).toEqual([
    'main.ts against dist/a/ at HEAD: no differences',
    'main.ts against dist/b/ at HEAD: 1 changed',
  ]);
  expect(project.diff('--cluster', 'a').status).toBe(0);
});

describeWith(['sops'], 'diff with SOPS', () => {
  test('shows that a Secret changed, but not how', () => {
    const body = (data) => `new ArgoCd(app, 'argocd', { sops: true });\n${chartSource('web', [secret('token', data)])}`;
    const project = committed(body({ token: 'first-value' }));
    expect(project.diff().status).toBe(0);
    project.edit(body({ token: 'first-value', more: 'second-value' }));
    expect(project.diff().stdout).toContain('~ Secret demo/token\n    + data.more: ***\n');
    project.edit(body({ token: 'second-value' }));
    project.synth();
    expect(project.diff().stdout).toContain('~ Secret demo/token\n    ~ data: (encrypted) -> (encrypted anew)\n');
  });
});
