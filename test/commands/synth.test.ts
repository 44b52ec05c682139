import { existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import { decoded } from '../support/app';
import { REPO, readTree, tempFolder } from '../support/files';
import { eventually, startProcess } from '../support/processes';
import { run, testWith } from '../support/programs';
import { CLI, createProject, mainTs, objectsIn } from '../support/project';

const MAIN = readFileSync(join(REPO, 'main.ts'), 'utf8');
const CDK8S_YAML = 'app: node node_modules/argosmith/bin/argosmith.js synth\noutput: .argosmith/cdk8s-output\n';
const committed = (tree) => Object.fromEntries(Object.entries(tree).filter(([path]) => !path.endsWith('.secret.yml')));
const configMapOf = (value) =>
  `new ApiObject(new Chart(app, 'a'), 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { value: ${value} } });`;

describe("the repository's main.ts", () => {
  const temp = tempFolder();
  const project = createProject({ 'main.ts': MAIN, 'cdk8s.yaml': CDK8S_YAML });
  const cdk8s = (...args) =>
    run(process.execPath, [join(REPO, 'node_modules/cdk8s-cli/bin/cdk8s'), 'synth', '--no-check-upgrade', ...args], {
      cwd: project.dir,
      env: { ...project.env, TMPDIR: temp },
    });
  let dist;
  beforeAll(() => {
    project.synth([], { env: { TMPDIR: temp, TZ: 'Pacific/Kiritimati', LANG: 'tr_TR.UTF-8', PATH: '' } });
    dist = project.dist();
  });

  test('gives the committed dist/ in another folder and time zone, with no other program', () => {
    expect(committed(dist)).toEqual(committed(readTree(join(REPO, 'dist'))));
  });

  test('changes no byte in a second run, from a subfolder or through cdk8s synth', () => {
    expect(project.synth([], { cwd: project.path('dist/bootstrap') })).toMatch(/is up to date/);
    expect(cdk8s()).toMatchObject({ status: 0, stderr: expect.stringContaining('dist is up to date') });
    expect(project.dist()).toEqual(dist);
  });

  test('honours -o in both commands', () => {
    expect(cdk8s('-o', 'one').status).toBe(0);
    project.synth(['-o', 'two']);
    expect([readTree(project.path('one')), readTree(project.path('two'))]).toEqual([dist, dist]);
  });

  test('prints every committed object and no Secret with --stdout, in both commands', () => {
    const { stdout } = cdk8s('--stdout');
    expect(stdout).toBe(project.synth(['--stdout']));
    expect(objectsIn({ 'out.yaml': stdout })).toEqual(objectsIn(committed(dist)));
  });

  testWith(['git'], 'leaves no secret where git or a temp folder would keep it', () => {
    project.git('init', '-q');
    project.git('add', '-A');
    const staged = project.git('diff', '--cached');
    const hidden = objectsIn(dist)
      .filter(({ kind }) => kind === 'Secret')
      .map(decoded)
      .flatMap((data) => [data['tls.key']?.split('\n')[2], data['admin.password']])
      .filter(Boolean);
    hidden.push(project.cli(['secret', 'show', 'admin-password']).stdout.trim());
    expect(hidden).toHaveLength(3);
    for (const value of hidden)
      expect([staged.includes(value), staged.includes(btoa(value).slice(0, 24))]).toEqual([false, false]);
    expect(staged).not.toMatch(/^\+kind: Secret|PRIVATE KEY/m);
    expect(readdirSync(temp)).toEqual([]);
  });

  test.each([
    ['throws', `${MAIN.replace('app.synth();', "throw new Error('no');")}`, 2, /^error {2}main.ts:14 {2}no\n/],
    [
      'has a syntax error',
      MAIN.replace("revision: 'main'", "revision 'hunter2'"),
      2,
      /^error {2}main.ts:4 {2}syntax error(?!.*hunter2)/,
    ],
    [
      'has a bad prop',
      MAIN.replace('hostname:', 'hostnam:'),
      1,
      /main.ts:7.*hostnam is not a prop[^]*did you mean hostname/,
    ],
    ['imports what is not there', `import './absent';\n${MAIN}`, 2, /Cannot find module '.\/absent'/],
    ['never calls synth', MAIN.replace('app.synth();', ''), 2, /end it with app.synth\(\)/],
    ['is killed', MAIN.replace('app.synth();', "process.kill(process.pid, 'SIGKILL');"), null, /^$/],
  ])('keeps dist/ whole if it %s', (_title, main, status, message) => {
    project.write({ 'main.ts': main });
    const result = project.cli(['synth']);
    expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
    expect(cdk8s().status).not.toBe(0);
    expect(project.dist()).toEqual(dist);
  });
});

test('main.ts may import TypeScript and JSON in the usual ways, and synth later', () => {
  const project = createProject({
    'package.json': '{ "type": "module" }',
    'charts/one.ts':
      "export enum Name { One = 'one' }\nexport const folder = import.meta.dirname.split(/[\\\\/]/).pop();",
    'charts/two/index.ts': "export default 'two';",
    'three.json': '{ "three": 3 }',
    'main.ts': Buffer.from(
      `\ufeffimport { Name, folder } from './charts/one.js';\nimport two from './charts/two';\nimport { three } from './three.json';\n${mainTs(configMapOf('[Name.One, folder, two, three].join()'))}`
        .replace('app.synth();', 'setTimeout(() => app.synth(), 1);')
        .replaceAll('\n', '\r\n'),
      'utf16le',
    ),
  });
  project.synth();
  expect(project.objects()[0].data.value).toBe('one,charts,two,3');
});

test("cdk8s's own Yaml works in main.ts, although the command loads its library late", () => {
  const project = createProject({
    'in.yaml': 'a: [1]',
    'main.ts': `import { Yaml } from 'cdk8s';\n${mainTs("console.log(Yaml.stringify(...Yaml.load('in.yaml')));")}`,
  });
  expect(project.synth()).toMatch(/^a:\n  - 1\n/);
});

test('--watch follows main.ts, its imports and its YAML, and outlives an error', async () => {
  const main = `import value from './lib/value';\n${mainTs(`${configMapOf('value')} new Manifests(app, 'raw', { path: 'k8s' });`)}`;
  const raw = (name) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
  const project = createProject({ 'main.ts': main, 'lib/value.ts': "export default 'first';", 'k8s/b.yaml': raw('b') });
  const watcher = startProcess(process.execPath, [CLI, 'synth', '--watch'], { cwd: project.dir, env: project.env });
  const valueIs = (value) => eventually(() => expect(project.objects()[0].data.value).toBe(value));
  try {
    await valueIs('first');
    project.write({ 'lib/value.ts': 'export default (' });
    await eventually(() => expect(watcher.log()).toMatch(/value.ts:1 {2}syntax error/));
    project.write({ 'lib/value.ts': "export default 'second';" });
    await valueIs('second');
    project.write({ 'k8s/new/c.yaml': raw('c') });
    await eventually(() => expect(existsSync(project.path('dist/30-configmap_default_c.yaml'))).toBe(true));
  } finally {
    await watcher.stop();
  }
});

describe('the command', () => {
  const project = createProject();

  test('gives its version, and suggests the command that was meant', () => {
    expect(project.cli(['--version']).stdout).toBe(`${version}\n`);
    expect(project.cli(['synht'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean synth?') });
    expect(project.cli(['synth', '--wacth'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean --watch?'),
    });
  });

  test.each([
    'init',
    'synth',
    'check',
    'lint',
    'diff',
    'apply',
    'graph',
    'secret',
    'secret rotate',
    'update',
    'import',
  ])('has help with examples for %s', (command) => {
    expect(project.cli([...command.split(' '), '--help'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(new RegExp(`Examples:\\n.*argosmith ${command}`)),
    });
  });

  test('says how to start where there is no project, without colour in a pipe', () => {
    mkdirSync(project.path('empty'));
    expect(project.cli(['synth'], { cwd: project.path('empty') })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error {2}there is no main.ts.*\n.*argosmith init/),
    });
  });
});
