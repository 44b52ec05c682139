import { cpSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { REPO, tempFolder } from '../support/files';
import { eventually, startProcess } from '../support/processes';
import { run, testWith } from '../support/programs';
import { CLI, createProject, mainTs } from '../support/project';

const configMapOf = (value, id = 'a') =>
  `new ApiObject(new Chart(app, '${id}'), 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: '${id}' }, data: { value: ${value} } });`;
const ALIASES = {
  'tsconfig.json': '{ "extends": "./config/base.json" }',
  'config/base.json': JSON.stringify({ compilerOptions: { paths: { '@/*': ['../absent/*', '../lib/*'] } } }),
};

test("a tsconfig's paths work, for the program and for its type check", () => {
  const main = (use) => `import { one } from '@/one';\nimport two from '@/two.js';\n${mainTs(configMapOf(use))}`;
  const project = createProject({
    ...ALIASES,
    'lib/one/index.ts': "export const one = 'one';",
    'lib/two.ts': "export default 'two';",
    'main.ts': main('one + two'),
  });
  project.synth();
  expect(project.objects()[0].data.value).toBe('onetwo');
  project.write({ 'main.ts': main('one + two.absent') });
  expect(project.cli(['synth']).stderr).toContain("Property 'absent' does not exist");
});

describe('top-level await', () => {
  const project = createProject({
    ...ALIASES,
    'name.json': '{ "name": "json" }',
    'lib/slow.ts': `import { setTimeout } from 'node:timers/promises';
      import { basename } from 'node:path';
      export const slow = await setTimeout(5, basename(import.meta.dirname));`,
  });

  test.each([
    ['main.ts', "import { name } from './name.json';\nconst slow = await Promise.resolve(name);", 'json'],
    ['a file that it imports', "import { slow } from '@/slow';", 'lib'],
    ['a dynamic import', "const { slow } = await import('./lib/slow');\nexport {};", 'lib'],
  ])('works in %s', (_title, head, value) => {
    project.write({ 'main.ts': `${head}\n${mainTs(configMapOf('slow'))}` });
    project.synth();
    expect(project.objects()[0].data.value).toBe(value);
  });

  test('runs no file twice', () => {
    const main = `import './lib/early';\nimport { slow } from '@/slow';\n${mainTs(configMapOf('slow'))}`;
    project.write({ 'lib/early.ts': "console.log('early');", 'main.ts': main });
    expect(project.synth().match(/early/g)).toHaveLength(1);
  });

  test.each([
    ["await 0;\nthrow new Error('no');", /^error {2}main.ts:5 {2}no\n/],
    ["await 0;\nnew ArgoCd(app, 'argocd', { hostnam: 'a' });", /^error {2}main.ts:5 .*hostnam/],
    ['await new Promise(() => {});', /ended without calling synth/],
    ["await import('./absent');", /main.ts:4 {2}Cannot find module '.\/absent'/],
  ])('keeps errors at their lines: %s', (body, message) => {
    project.write({ 'main.ts': mainTs(body) });
    expect(project.cli(['synth']).stderr).toMatch(message);
  });
});

describe('after app.synth()', () => {
  const project = createProject();
  const synthWith = (late) => {
    project.write({ 'main.ts': mainTs(configMapOf("'a'")) + late });
    return project.cli(['synth']);
  };

  test.each([
    [configMapOf("'b'", 'late'), 'late: is made after app.synth()'],
    [`setTimeout(() => { ${configMapOf("'b'", 'late')} }, 20);`, 'late: is made after app.synth()'],
    ['app.patch({}, () => {});', 'GitOpsApp: is changed after app.synth()'],
  ])('%s is an error', (late, message) => {
    const { status, stderr } = synthWith(late);
    expect([status, stderr.match(/^error.*/gm)]).toEqual([1, [expect.stringContaining(`main.ts:6  ${message}`)]]);
  });

  test('the output can be read, and another synth takes in what came since', () => {
    const late = `${configMapOf("require('node:fs').readdirSync('dist').length > 0 ? 'b' : ''", 'late')}\napp.synth();`;
    expect(synthWith(late).status).toBe(0);
    expect(project.objects().map(({ data }) => data.value)).toEqual(['a', 'b']);
  });
});

test('--watch follows every file that main.ts reads, and rests in between', async () => {
  const outside = tempFolder({ 'shared.conf': '1', 'target.conf': '1' });
  const read = ['site.conf', '.env', 'link', join(outside, 'shared.conf')];
  const project = createProject({
    'site.conf': '1',
    '.env': '1',
    'parts/a': '',
    'main.ts': `import { readFileSync, readdirSync } from 'node:fs';\n${mainTs(
      configMapOf(
        `'v' + ${JSON.stringify(read)}.map((file) => readFileSync(file)).join('') + readdirSync('parts').length`,
      ),
    )}`,
  });
  symlinkSync(join(outside, 'target.conf'), project.path('link'));
  const watcher = startProcess(process.execPath, [CLI, 'synth', '--watch'], { cwd: project.dir, env: project.env });
  const valueIs = (value) => eventually(() => expect(project.objects()[0].data.value).toBe(value), 20_000);
  try {
    await valueIs('v11111');
    for (const [file, value] of [
      [project.path('site.conf'), 'v21111'],
      [project.path('.env'), 'v22111'],
      [join(outside, 'target.conf'), 'v22211'],
      [join(outside, 'shared.conf'), 'v22221'],
      [project.path('parts/b'), 'v22222'],
    ]) {
      writeFileSync(file, '2');
      await valueIs(value);
    }
    await sleep(500);
    const log = watcher.log();
    project.write({ 'notes.txt': 'nothing reads this' });
    await sleep(500);
    expect(watcher.log()).toBe(log);

    project.write({ 'main.ts': mainTs('const count: number = [];') });
    await eventually(() => expect(watcher.log()).toMatch(/main.ts:4 .*not assignable to type 'number'/));
  } finally {
    await watcher.stop();
  }
});

testWith(['kustomize'], "--watch follows a Kustomization's files, whatever their names", async () => {
  const project = createProject({
    'base/kustomization.yaml': 'configMapGenerator: [{name: a, files: [value=site.conf]}]',
    'base/site.conf': 'first',
    'overlay/kustomization.yaml': 'resources: [../base]',
    'main.ts': mainTs("new Kustomization(app, 'a', { path: 'overlay' });"),
  });
  const watcher = startProcess(process.execPath, [CLI, 'synth', '--watch'], { cwd: project.dir, env: project.env });
  try {
    for (const value of ['first', 'second', 'third']) {
      project.write({ 'base/site.conf': value });
      await eventually(() => expect(project.objects()[0].data.value).toBe(value), 20_000);
    }
  } finally {
    await watcher.stop();
  }
});

test('after argosmith is moved, errors still point into main.ts', () => {
  const project = createProject({ 'main.ts': mainTs(configMapOf("'a'")) });
  const copies = tempFolder();
  for (const part of ['bin', 'lib', 'imports/data', 'package.json'])
    cpSync(join(REPO, part), join(copies, 'old', part), { recursive: true });
  symlinkSync(join(REPO, 'node_modules'), join(copies, 'node_modules'));
  const synth = (copy) =>
    run(process.execPath, [join(copies, copy, 'bin/argosmith.js'), 'synth'], { cwd: project.dir, env: project.env });
  expect(synth('old').status).toBe(0);
  renameSync(join(copies, 'old'), join(copies, 'new'));
  project.write({ 'main.ts': mainTs("new ArgoCd(app, 'argocd', { hostnam: 'a' });") });
  expect(synth('new').stderr).toMatch(/^error {2}main.ts:4 /);
});
