import { testWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

const GOOD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: good\n';
const BAD = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
      protocl: TCP
  type: Nodeport
`;
const DANGLING =
  'apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec: { serviceAccountName: ci, containers: [{ name: a, image: a }] }\n';
const BAD_MAIN = mainTs(
  `const chart = new Chart(app, 'shop');\nnew ApiObject(chart, 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, date: {} });`,
);

test('findings come grouped by object, with place, rule, cause, fix and a total', () => {
  const { status, stdout } = createProject({ 'all.yaml': `${BAD}---\n${DANGLING}` }).cli(['lint', 'all.yaml']);
  expect(stdout).toBe(`error  all.yaml:8  Service web: spec.ports[0].protocl is not a field of ServicePort  [schema]
       did you mean protocol?
error  all.yaml:9  Service web: spec.type cannot be "Nodeport"  [schema]
       did you mean NodePort?

warning  all.yaml:14  Pod a: spec.serviceAccountName names ServiceAccount default/ci, which is not in the input  [pod-reference]
         add it, or declare it with --existing ServiceAccount/default/ci

2 errors, 1 warning
`);
  expect(status).toBe(1);
});

test('warnings exit 0, and go once the object is declared', () => {
  const project = createProject();
  expect(project.cli(['lint', '-'], { input: DANGLING })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('warning  <stdin>:4'),
  });
  expect(
    project.cli(['lint', '-', '-n', 'shop', '--existing', 'ServiceAccount/shop/ci'], { input: DANGLING }),
  ).toMatchObject({ status: 0, stdout: 'no findings in 1 object\n' });
});

test('JSON, and annotations with paths from the root of the checkout', () => {
  const project = createProject({ 'infra/a,b.yaml': BAD });
  const report = JSON.parse(project.cli(['lint', 'infra', '--format', 'json']).stdout);
  expect(report).toMatchObject({ version: 1, errors: 2, warnings: 0, notes: 0 });
  expect(report.findings[1]).toEqual({
    severity: 'error',
    rule: 'schema',
    object: 'Service web',
    file: 'infra/a,b.yaml',
    line: 9,
    message: 'spec.type cannot be "Nodeport"',
    fix: 'did you mean NodePort?',
  });
  const { stdout } = project.cli(['lint', '.', '--format', 'github'], {
    cwd: project.path('infra'),
    env: { GITHUB_WORKSPACE: project.dir },
  });
  expect(stdout.split('\n')[1]).toBe(
    '::error file=infra/a%2Cb.yaml,line=9,title=schema::Service web: spec.type cannot be "Nodeport"%0Adid you mean NodePort?',
  );
});

test('in a folder, other YAML is skipped, and a broken document hides nothing else', () => {
  const project = createProject({
    'k8s/values.yaml': 'replicas: 2\n',
    'k8s/cluster.yaml': 'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n',
    'k8s/chart/Chart.yaml': 'apiVersion: v2\nname: web\n',
    'k8s/chart/templates/a.yaml': '{{- if .Values.a }}\nkind: Pod\n',
    'k8s/tsconfig.json': '{ /* strict */ "a": [1,] // no: more\n',
    'k8s/hook.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: { generateName: a-, annotations: { argocd.argoproj.io/hook: PreSync } }\n',
    'k8s/mixed.yaml': `a: b: c\n---\n${BAD}`,
  });
  const { findings } = JSON.parse(project.cli(['lint', 'k8s', '--format', 'json']).stdout);
  expect(findings.map(({ severity, rule, line }) => [severity, rule, line])).toEqual([
    ['note', 'yaml', undefined],
    ['error', 'yaml', 1],
    ['error', 'schema', 10],
    ['error', 'schema', 11],
  ]);
  expect(project.cli(['lint', 'k8s/values.yaml'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('has no apiVersion'),
  });
});

test('an object defined twice is an error in one folder, and a warning across folders', () => {
  const project = createProject({ 'dev/a.yaml': GOOD, 'prod/a.yaml': GOOD });
  expect(project.cli(['lint', 'dev', 'prod', 'dev/a.yaml'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('is also defined at dev/a.yaml:1'),
  });
  project.write({ 'dev/b.yaml': GOOD.replace('name: good', 'name: good\n  namespace: default') });
  expect(project.cli(['lint', 'dev'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('is defined twice, here and at dev/a.yaml:1'),
  });
});

testWith(['git'], 'a file that git ignores, and a Secret on standard input, may hold credentials', () => {
  const text = `apiVersion: v1\nkind: Secret\nmetadata: { name: a }\nstringData: { url: "${['https://me', 'hunter2@example.com'].join(':')}" }\n`;
  const project = createProject({ 'k8s/secret.yaml': text });
  project.git('init', '-q');
  expect(project.cli(['lint', 'k8s']).status).toBe(1);
  project.write({ 'k8s/.gitignore': 'secret.yaml\n' });
  expect(project.cli(['lint', 'k8s']).status).toBe(0);
  expect(project.cli(['lint', '-'], { input: text }).status).toBe(0);
});

test('a name cannot steer the terminal or start a workflow command', () => {
  const { stdout } = createProject().cli(['lint', '-'], {
    input: GOOD.replace('good', '"a\\e[2J\\n::stop-commands::x"'),
  });
  expect(stdout).toContain('ConfigMap a\\x1b[2J\\x0a::stop-commands::x');
});

test.each([
  [['missing.yaml'], /no file matches missing\.yaml/],
  [['-'], /no Kubernetes object in standard input/],
  [['-', '--kubernetes-version', 'latest'], /such as 1\.34/],
  [['-', '--existing', 'a/b/c/d'], /such as Secret\/shop\/db/],
  [['-', '--cluster', 'prod'], /no effect on paths/],
  [['--crds', 'crds'], /takes its settings from main\.ts/],
])('lint %j cannot run', (args, message) => {
  expect(createProject().cli(['lint', ...args], { input: '' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

test('with no path it checks main.ts, and writes nothing', () => {
  const project = createProject({ 'main.ts': BAD_MAIN });
  const { status, stdout } = project.cli(['lint', '--format', 'json']);
  expect([status, JSON.parse(stdout).findings]).toMatchObject([
    1,
    [{ rule: 'schema', object: 'ConfigMap default/a', file: 'main.ts', line: 5 }],
  ]);
  expect(project.dist()).toEqual({});
});

test('an error stops the synth and leaves dist/ as it was, with an annotation under GitHub Actions', () => {
  const project = createProject({ 'main.ts': BAD_MAIN.replace('date:', 'data:') });
  project.synth();
  const before = project.dist();
  expect(project.cli(['lint', 'dist']).status).toBe(0);
  project.write({ 'main.ts': BAD_MAIN });
  const { status, stderr } = project.cli(['synth'], { env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: project.dir } });
  expect(stderr).toContain(
    'error  main.ts:5  ConfigMap default/a: date is not a field of ConfigMap  [schema]\n       did you mean data?\n',
  );
  expect(stderr).toContain('\n::error file=main.ts,line=5,title=schema::');
  expect([status, project.dist()]).toEqual([1, before]);
});

testWith(['kustomize'], 'of kustomizations it checks what is built, each overlay alone', () => {
  const overlay = 'resources: [../base]\ncomponents: [../extra]\npatches: [{ path: patch.yaml }]\n';
  const patch = (field) => `apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec:\n  ${field}: a\n`;
  const project = createProject({
    'base/kustomization.yaml': 'resources: [pod.yaml]\nconfigMapGenerator: [{ name: c, files: [conf/good.yaml] }]\n',
    'base/pod.yaml': DANGLING,
    'base/conf/good.yaml': GOOD,
    'base/left-out.yaml': BAD,
    'extra/kustomization.yaml': 'kind: Component\npatches: [{ path: patch.yaml }]\n',
    'extra/patch.yaml': patch('subdomain'),
    'staging/kustomization.yaml': overlay,
    'staging/patch.yaml': patch('hostname'),
    'prod/kustomization.yaml': overlay,
    'prod/patch.yaml': patch('hostname'),
    'plain/all.yaml': `${GOOD}---\n{ apiVersion: v1, kind: ServiceAccount, metadata: { name: ci } }\n`,
  });
  expect(project.cli(['lint', '.'])).toMatchObject({ status: 0, stdout: 'no findings in 6 objects\n' });

  project.write({
    'base/pod.yaml': `${DANGLING}spek: {}\n`,
    'prod/patch.yaml': patch('hostnam'),
    'broken/kustomization.yaml': 'resources: []\nnameprefixx: a\n',
  });
  const { findings } = JSON.parse(project.cli(['lint', '.', '--format', 'json']).stdout);
  expect(findings.map(({ file, line }) => `${file}:${line}`).sort()).toEqual([
    'base/pod.yaml:5',
    'broken/kustomization.yaml:2',
    'prod/patch.yaml:5',
  ]);
});
