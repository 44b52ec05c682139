import { readFileSync, rmSync } from 'node:fs';
import { readTree } from '../../support/files';
import { describeWith } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { demoChart, typedProject } from './project';

const release = (values, path = 'demo', scope = 'app') =>
  `new HelmRelease(${scope}, 'demo', { chart: { path: '${path}' }, values: ${values} });`;
const link = (spec, from = 'example.com', name = 'Link', scope = 'app') =>
  `import { Link as ${name} } from './imports/crds/${from}';\nnew ${name}(new Chart(${scope}, 'link'), 'link', { spec: ${spec} });`;
const filesOf = (project) =>
  Object.keys(readTree(project.path('imports'))).map((path) => path.replace(/-[\da-f]{6}\./, '.'));

describeWith(['helm'], 'argosmith types', () => {
  test('writes types that synth then keeps current, and check holds to that', () => {
    const project = typedProject({ ...demoChart('demo'), 'main.ts': mainTs(release('{ replicaCount: 2 }')) });
    expect(filesOf(project)).toEqual([
      'crds/.gitattributes',
      'crds/example.com.ts',
      'crds/example.com.types.d.ts',
      'values/.gitattributes',
      'values/demo.d.ts',
    ]);
    expect(readFileSync(project.path('tsconfig.json'), 'utf8')).toMatch(
      /\/\/ Ours[^]*\["imports\/values", "main.ts"\]/,
    );
    expect(project.cli(['types']).stdout).toBe('the types are up to date\n');

    project.write({ 'main.ts': mainTs(release('{ replicaCount: 2 }') + link("{ repoURL: 'a' }")) });
    project.synth();
    expect(project.objects()).toContainEqual(expect.objectContaining({ kind: 'Link', spec: { repoURL: 'a' } }));
    expect(project.cli(['check']).status).toBe(0);

    // The chart and the program move together, so the old types would refuse the program.
    project.write({ ...demoChart('demo', 2), 'main.ts': mainTs(release('{ replicas: 2 }') + link("{ source: 'a' }")) });
    const before = readTree(project.path('imports'));
    expect(project.cli(['check'])).toMatchObject({ status: 1, stderr: expect.stringContaining('these types are not') });
    expect(readTree(project.path('imports'))).toEqual(before);
    project.synth();
    expect(project.cli(['check']).status).toBe(0);

    // A module that main.ts imports stays, so that it can still run.
    project.write({ 'main.ts': mainTs(link("{ source: 'a' }")) });
    project.cli(['synth']);
    expect(filesOf(project).filter((path) => path.endsWith('.ts'))).toEqual([
      'crds/example.com.ts',
      'crds/example.com.types.d.ts',
    ]);
  });

  test('a dead key is told once, and the types still follow the chart', () => {
    const project = typedProject({ ...demoChart('demo'), 'main.ts': mainTs(release('{ replicaCount: 2 }')) });
    project.write(demoChart('demo', 2));
    expect(project.cli(['synth']).stderr.match(/^error.*/gm)).toEqual([
      expect.stringContaining('replicaCount has no effect'),
    ]);
    expect(JSON.stringify(readTree(project.path('imports/values')))).toContain('readonly replicas?');
  });

  test("a key that only a template in the user's values reads is typed too", () => {
    const project = typedProject({
      ...demoChart('demo'),
      'demo/templates/note.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: {{ tpl (.Values.note | default "x") . }}}',
      'main.ts': mainTs(release('{}')),
    });
    project.write({ 'main.ts': mainTs(release("{ note: '{{ .Values.own.word }}', own: { word: 'hello' } }")) });
    project.synth();
    expect(project.objects()).toContainEqual(expect.objectContaining({ data: { a: 'hello' } }));
  });

  test('two clusters on two versions of a chart each get their own', () => {
    const clusters = "const [old, next] = ['old', 'next'].map((id) => new Cluster(app, id));\n";
    const releases = clusters + release('{ replicaCount: 2 }', 'v1', 'old') + release('{ replicas: 2 }', 'v2', 'next');
    const project = typedProject({ ...demoChart('v1'), ...demoChart('v2', 2), 'main.ts': mainTs(releases) });
    const links =
      link("{ repoURL: 'a' }", 'old/example.com', 'Old', 'old') +
      link("{ source: 'a' }", 'example.com', 'Either', 'next');
    project.write({ 'main.ts': mainTs(releases + links) });
    project.synth();
    const unused =
      "\nconst unused = () => [new Old(old, 'a', { spec: { source: 'a' } }),\n" +
      release('{ replicas: 2 }', 'v1').slice(0, -1) +
      '];';
    project.write({ 'main.ts': mainTs(releases + links + unused) });
    expect(project.cli(['synth']).stderr).toMatch(/'source' does not exist[^]*'replicas' does not exist/);

    // One cluster's synth removes nothing of the other's, and still follows its own CRDs.
    const files = filesOf(project);
    project.write({
      ...demoChart('v1', 2),
      'main.ts': mainTs((releases + links).replace('replicaCount', 'replicas').replace('repoURL', 'source')),
    });
    project.synth(['--cluster', 'old']);
    expect(filesOf(project).filter((path) => path.startsWith('values/'))).toEqual(
      files.filter((path) => path.startsWith('values/')),
    );
    project.synth();
  });

  test('a merge conflict in a file of values is made anew, and a file of the user is left alone', () => {
    const project = typedProject({
      ...demoChart('demo'),
      'imports/values/own.d.ts': '',
      'main.ts': mainTs(release('{}')),
    });
    const good = readTree(project.path('imports'));
    const path = Object.keys(good).find((name) => name.startsWith('values/demo'));
    project.write({ [`imports/${path}`]: `<<<<<<< HEAD\n${good[path]}` });
    project.synth();
    expect(readTree(project.path('imports'))).toEqual(good);
    project.write({ 'imports/crds/example.com.ts': '// mine' });
    expect(project.cli(['synth']).stderr).toContain('this file is yours');
  });
});

test("CRDs of manifests and of `crds` get classes, with no helm, and a project's first tsconfig", () => {
  const crd = demoChart('demo')['demo/crds/links.yaml'];
  const project = createProject({
    'own.yaml': crd,
    'known.yaml': crd.replaceAll('example.com', 'known.example.com'),
    'main.ts': mainTs("new Manifests(app, 'crds', { path: 'own.yaml' });", "{ crds: ['known.yaml'] }"),
  });
  expect(project.cli(['types'], { env: { PATH: '' } }).stdout).toMatch(
    /tsconfig.json[^]*known.example.com.ts[^]*crds\/example.com.ts/,
  );
  rmSync(project.path('imports'), { recursive: true });
  project.synth();
  expect(filesOf(project)).toEqual([]);
});

test.each([
  ['missing', "import { Link } from './imports/crds/example.com';", {}],
  [
    'in conflict',
    "import * as crds from './imports/crds/example.com.js';\nconst { Link } = crds;",
    { 'imports/crds/example.com.ts': '<<<<<<< HEAD\n// Generated by `argosmith types`. Do not edit. Sources: a\n' },
  ],
  ['missing, with a top-level await', "import { Link } from './imports/crds/example.com';\nawait 0;", {}],
])('a module that main.ts imports is made although it is %s', (_title, head, files) => {
  const body =
    "new Manifests(app, 'crds', { path: 'crd.yaml' });\nnew Link(new Chart(app, 'a'), 'a', { spec: { repoURL: 'a' } });";
  const project = createProject({
    ...files,
    'crd.yaml': demoChart('demo')['demo/crds/links.yaml'],
    'main.ts': `${head}\n${mainTs(body)}`,
  });
  expect(project.cli(['synth']).stderr).toContain('run argosmith types');
  expect(project.cli(['types'])).toMatchObject({ status: 0 });
  project.synth();
  expect(project.objects()).toContainEqual(expect.objectContaining({ kind: 'Link' }));
});

test('the bundled kinds are importable from the package, and typed', () => {
  const body = (key) => `import { Certificate } from 'argosmith/imports/cert-manager.io';
    const unused = () => new Certificate(app, 'a', { spec: { ${key}: 'a', issuerRef: { name: 'a' } } });
    console.log(Certificate.name);`;
  const project = createProject({ 'main.ts': mainTs(body('secretName')) });
  expect(project.synth()).toMatch(/^Certificate\n/);
  project.write({ 'main.ts': mainTs(body('secretNam')) });
  expect(project.cli(['synth']).stderr).toContain('did you mean secretName?');
});
