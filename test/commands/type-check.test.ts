import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { REPO, tempFolder } from '../support/files';
import { createProject, mainTs } from '../support/project';

const STRICT = JSON.stringify({ compilerOptions: { strict: true, types: ['node'] }, include: ['main.ts'] });
const configMapOf = (value) =>
  `new ApiObject(new Chart(app, 'a'), 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { value: ${value} } });`;
const deploymentWith = (props) =>
  `import { Deployment } from 'cdk8s-plus-28';\n${mainTs(`new Deployment(new Chart(app, 'web'), 'web', { ${props}, containers: [{ image: 'nginx:1' }] });`)}`;

function projectWithNodeTypes(files) {
  const project = createProject(files);
  mkdirSync(project.path('node_modules/@types'), { recursive: true });
  if (!existsSync(project.path('node_modules/@types/node')))
    symlinkSync(join(REPO, 'node_modules/@types/node'), project.path('node_modules/@types/node'));
  return project;
}

test('a mistyped prop stops synth and check, before anything is written', () => {
  const project = createProject({ 'main.ts': deploymentWith('replica: 5') });
  const temp = tempFolder();
  for (const command of ['synth', 'check']) {
    expect(project.cli([command], { env: { TMPDIR: temp } })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error {2}main.ts:5 {2}'replica' does not exist.*\n +did you mean replicas\?/),
    });
  }
  expect([existsSync(project.path('dist')), readdirSync(temp)]).toEqual([false, []]);
  project.write({ 'main.ts': deploymentWith('replicas: 5') });
  project.synth();
});

test('a program that exits early leaves no temporary files, and one that expects an error passes', () => {
  const [project, temp] = [projectWithNodeTypes({ 'main.ts': mainTs('process.exit(3);') }), tempFolder()];
  expect([project.cli(['synth'], { env: { TMPDIR: temp } }).status, readdirSync(temp)]).toEqual([3, []]);
  project.write({ 'main.ts': mainTs('// @ts-expect-error\nconst a: number = [];\n// @ts-expect-error\nconst b = 1;') });
  project.synth();
});

test('an error that argosmith finds itself is told once', () => {
  const { cli } = createProject({ 'main.ts': mainTs("new ArgoCd(app, 'argocd', { hostnam: 'a.example.com' });") });
  expect(cli(['synth']).stderr.match(/^error.*/gm)).toEqual([expect.stringContaining('hostnam is not a prop')]);
});

test('where the program throws, the type error that explains it is shown instead', () => {
  const { cli } = createProject({ 'main.ts': mainTs('app.pach({}, () => {});') });
  expect(cli(['synth']).stderr).toMatch(
    /^error {2}main.ts:4 {2}Property 'pach' does not.*\n +did you mean patch\?\n+1 error/,
  );
});

test("the user's strings are not quoted, but a type's choices are", () => {
  const body = "const a: number = 'hunter2' as const;\nconst b: 'on' | 'off' = 'hunter2';";
  const { stderr } = createProject({ 'main.ts': mainTs(body) }).cli(['synth']);
  expect(stderr).toMatch(/main.ts:4[^]*main.ts:5.*"off" \| "on"/);
  expect(stderr).not.toContain('hunter2');
});

test('the compiler runs again only after a change, to any file of the program', () => {
  const project = projectWithNodeTypes({
    'tsconfig.json': STRICT,
    'value.ts': "export const value = 'a';",
    'main.ts': `import { value } from './value';\n${mainTs(configMapOf('value.trim?.() ?? process.platform'))}`,
  });
  project.synth();
  // The compiler needs a temporary folder.
  expect(project.cli(['synth'], { env: { TMPDIR: project.path('absent') } }).status).toBe(0);
  project.write({ 'value.ts': 'export const value = 1.5;' });
  expect(project.cli(['synth']).stderr).toMatch(/main.ts:5 {2}Property 'trim' does not exist/);
});

test.each([
  ['strict', { strict: true }, 1],
  ['not strict', {}, 0],
  ['strict, with noCheck', { strict: true, noCheck: true }, 0],
  ['written for an old compiler', { target: 'es5', moduleResolution: 'node', noUnusedLocals: true, lib: ['es5'] }, 0],
])('follows a tsconfig that is %s', (_title, compilerOptions, status) => {
  const project = projectWithNodeTypes({
    'tsconfig.json': '// ours\n{ "extends": "./base.json", }',
    'base.json': JSON.stringify({ compilerOptions }),
    'globals.d.ts': 'declare const INJECTED: string | undefined;',
    'main.ts': mainTs(`const unused = (x) => [x, INJECTED].at(0);\n${configMapOf("'a'")}`),
  });
  expect(project.cli(['synth'])).toMatchObject({ status });
});

test('a package without types, and Node without its own, are no errors', () => {
  const project = createProject({
    'tsconfig.json': STRICT,
    'node_modules/plain/index.js': "exports.value = 'a';",
    'main.ts': `import { value } from 'plain';\nimport { EOL } from 'node:os';\n${mainTs(configMapOf('value + EOL + typeof process + typeof URL'))}`,
  });
  project.synth();
  expect(project.objects()[0].data.value).toBe('a\nobjectfunction');
});

test("a class of `cdk8s import` still takes upstream's spelling", () => {
  const project = createProject({
    'imports/example.com.ts': `import { ApiObject } from 'cdk8s';
      export interface LinkSpec { readonly repoUrl: string }
      export function toJson_LinkSpec(spec: LinkSpec) { return { repoURL: spec.repoUrl }; }
      export class Link extends ApiObject {
        constructor(scope: any, id: string, props: { spec: LinkSpec }) { super(scope, id, { apiVersion: 'example.com/v1', kind: 'Link', ...props }); }
      }`,
    'main.ts': `import { Link } from './imports/example.com';\n${mainTs("new Link(new Chart(app, 'a'), 'a', { spec: { repoURL: 'x' } });")}`,
  });
  project.synth();
  expect(project.objects()).toContainEqual(expect.objectContaining({ spec: { repoURL: 'x' } }));
});
