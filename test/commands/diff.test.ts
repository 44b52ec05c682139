import { rmSync } from 'node:fs';
import { configMap, REPO_PROPS, secret } from '../support/app';
import { chartSource, claim, widget, widgetCrd } from '../support/objects';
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
    stdout:
      'Other changes\n~ ConfigMap demo/settings\n    ~ data.key: one -> two\n\nmain.ts against dist/ at HEAD: 1 changed\n',
  };
  expect(project.diff()).toMatchObject(expected);
  project.synth();
  expect(project.diff()).toMatchObject(expected);
  project.commit();
  expect(project.diff().status).toBe(0);
  expect(project.diff('--ref', 'HEAD~', '--markdown').stdout).toMatch(
    /^### Routine[^]*\n```diff\n~ ConfigMap demo\/settings\n~ {4}data.key: one -> two\n```\n[^]*at HEAD~: 1 changed/,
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

  testWith(['git'], 'is not one that a renamed chart still has', () => {
    const project = committed(chartSource('web', objects.slice(1)));
    project.edit(chartSource('site', objects.slice(1)));
    expect(lines(project).map((line) => line.split(':')[0])).toEqual([
      '+ Application argocd/site',
      '- Application argocd/web  (stays in the cluster)',
      '+ dist/workloads/site/configmap_demo_old.yaml',
      '+ dist/workloads/site/persistentvolumeclaim_demo_data.yaml',
    ]);
  });
});

testWith(['git'], 'a local Secret is compared by its record, masked, also in a clone without its file', () => {
  const project = committed(chartSource('web', [secret('token', { text: 'first-value' })]));
  project.edit(chartSource('web', [secret('token', { text: 'second-value' })]));
  expect(project.diff().output).toBe(
    'Other changes\n~ Secret demo/token\n    ~ data.text: *** -> ***\n\nmain.ts against dist/ at HEAD: 1 changed\n',
  );
  project.git('clean', '-fx', 'dist');
  expect(project.diff().status).toBe(1);
});

describeWith(['git'], 'diff agrees with check', () => {
  const argocd = `new ArgoCd(app, 'argocd');\n${chartSource('web', [settings('one')])}`;
  const rewrite = (project, path, change) => project.write({ [path]: change(project.dist()[path.slice(5)]) });
  const file = 'dist/workloads/web/configmap_demo_settings.yaml';

  test.each([
    [
      'only the seed Job changes',
      'kubectl:v1.33.0',
      (project) =>
        project.write({ 'main.ts': mainTs(argocd, JSON.stringify({ ...REPO_PROPS, kubernetesVersion: '1.33.0' })) }),
    ],
    [
      'a file is written differently',
      '-   # a remark',
      (project) => {
        rewrite(project, file, (text) => `${text}# a remark\n`);
        project.git('commit', '-am', 'Edit');
      },
    ],
    [
      'a stray file is committed',
      'dist/extra.yaml',
      (project) => {
        project.write({ 'dist/extra.yaml': 'a: b' });
        project.git('add', '-A');
        project.git('commit', '-m', 'Edit');
      },
    ],
    [
      'main.ts has a type error',
      'not assignable',
      (project) => {
        project.write({ 'tsconfig.json': '{}' });
        project.edit(`${argocd}\nconst count: number = '';`);
      },
    ],
    ['the folder on disk is gone', 'check fails', (project) => rmSync(project.path('dist'), { recursive: true })],
  ])('if %s', (_title, shown, change) => {
    const project = committed(argocd);
    change(project);
    expect(project.cli(['check']).status).toBe(1);
    expect(project.diff()).toMatchObject({ status: 1, stdout: expect.stringContaining(shown) });
  });
});

testWith(['git'], 'a change that clusters share is shown once, and one that they do not names its cluster', () => {
  const clusters = (shared, own) =>
    ['a', 'b', 'c']
      .map((name) =>
        chartSource('web', [settings(shared), configMap('own', { key: name === 'b' ? own : '' })], {
          scope: `new Cluster(app, '${name}')`,
        }),
      )
      .join('\n');
  const project = committed(clusters('one', 'x'));
  project.edit(clusters('two', 'y'));
  expect(project.diff().stdout.match(/^~.*/gm)).toEqual([
    '~ ConfigMap demo/settings  [all clusters]',
    '~ ConfigMap demo/own  [b]',
  ]);
  expect(JSON.parse(project.diff('--format', 'json').stdout)).toMatchObject({
    version: 1,
    verdict: 'routine',
    entries: [
      {
        subject: 'ConfigMap demo/settings',
        clusters: ['a', 'b', 'c'],
        fields: [{ path: 'data.key', before: 'one', after: 'two' }],
      },
      { subject: 'ConfigMap demo/own', clusters: ['b'] },
    ],
  });
});

testWith(['git'], "a change that a CRD's rule refuses cannot be made in place", () => {
  const crd = widgetCrd();
  const size = {
    type: 'integer',
    'x-kubernetes-validations': [{ rule: 'self >= oldSelf', message: 'it cannot shrink' }],
  };
  crd.spec.versions[0].schema.openAPIV3Schema = {
    type: 'object',
    properties: { spec: { type: 'object', properties: { size } } },
  };
  const source = (value) => chartSource('web', [crd, widget('one', { size: value })]);
  const project = committed(source(2));
  project.edit(source(3));
  expect(project.diff().stdout).not.toContain('IMMUTABLE');
  project.edit(source(1));
  expect(project.diff().stdout).toMatch(
    /^Cannot change in place\n~ Widget demo\/one .*it cannot shrink.*\n.*spec.size: 2 -> 1 {2}IMMUTABLE/,
  );
});

test('two clusters do not differ in their folders, or in the names that cdk8s derives from theirs', () => {
  const body = `for (const [name, image] of [['staging', 'web:1.1'], ['prod', 'web:1.0']]) {
    const cluster = new Cluster(app, name);
    new ArgoCd(cluster, 'argocd');
    const shop = new GitOpsChart(cluster, 'shop', { namespace: 'shop' });
    new (require('cdk8s-plus-28').Deployment)(shop, 'web', { containers: [{ image, portNumber: 80 }] }).exposeViaService();
  }`;
  const project = createProject({ 'main.ts': mainTs(body, JSON.stringify(REPO_PROPS)) });
  expect(project.cli(['diff', '--from', 'staging', '--to', 'prod']).stdout).toMatch(
    /^Images\n~ web: 1.0 -> 1.1 {2}in Deployment shop\/\S+\n\nprod made like staging: 1 changed\n$/,
  );
});

testWith(['git'], 'each cluster has its own total', () => {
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
    const project = committed(body({ text: 'first-value' }));
    expect(project.diff().status).toBe(0);
    project.edit(body({ text: 'first-value', more: 'second-value' }));
    expect(project.diff().stdout).toContain('~ Secret demo/token\n    + data.more: ***\n');
    project.edit(body({ text: 'second-value' }));
    project.synth();
    expect(project.diff().stdout).toContain('~ Secret demo/token\n    ~ data: (encrypted) -> (encrypted anew)\n');
  });
});
