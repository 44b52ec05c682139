import { cpSync, rmSync } from 'node:fs';
import { configMap, REPO_PROPS, secret } from '../support/app';
import { readTree } from '../support/files';
import { chartSource } from '../support/objects';
import { describeWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

const FILE = 'dist/workloads/web/configmap_demo_settings.yaml';
const program = (body) => ({ 'main.ts': mainTs(body, JSON.stringify(REPO_PROPS)) });
const web = (value = 'one', scope = 'app') =>
  chartSource('web', [configMap('settings', { key: value }), secret('token', { token: 'a-secret-value' })], { scope });

/** A clone of a synthesized project: it has no local Secret file and no key. */
function cloneOf(body) {
  const origin = createProject(program(body));
  origin.synth();
  const clone = createProject();
  const filter = (path) => !/node_modules|\.argosmith$|#local/.test(path);
  cpSync(origin.dir, clone.dir, { recursive: true, verbatimSymlinks: true, filter });
  return clone;
}

test('passes in a clone without secrets, also with CRLF, and writes nothing', () => {
  const project = cloneOf(
    `new ArgoCd(app, 'argocd', { hostname: 'argocd.example.com', adminPassword: SecretValue.generated() });\n${web()}`,
  );
  project.write(
    Object.fromEntries(
      Object.entries(project.dist()).map(([path, text]) => [`dist/${path}`, text.replaceAll('\n', '\r\n')]),
    ),
  );
  project.write({ 'dist/README.md': 'Ours.' });
  const before = project.dist();
  expect(project.cli(['check'])).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(/^dist is what main.ts gives: \d+ files/),
  });
  expect([project.dist(), readTree(project.path('.argosmith'))]).toEqual([before, {}]);
});

test.each([
  [
    'a change in main.ts',
    (project) => project.write(program(web('two'))),
    `${FILE}:9  the file is not what main.ts gives`,
  ],
  ['a hand edit', (project) => project.write({ [FILE]: 'edited: [' }), `${FILE}:1  the file is not what main.ts gives`],
  ['a missing file', (project) => rmSync(project.path(FILE)), `${FILE}  the file is missing`],
  ['a chart that is gone', (project) => project.write(program('')), `${FILE}  main.ts no longer gives this file`],
  [
    'a stray manifest',
    (project) => project.write({ 'dist/workloads/web/extra.json': '{}' }),
    'extra.json  main.ts does not give this file',
  ],
  ['no dist', (project) => rmSync(project.path('dist'), { recursive: true }), 'dist is empty or missing'],
])('exits 1 for %s', (_title, change, message) => {
  const project = cloneOf(web());
  change(project);
  expect(project.cli(['check'])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('--cluster looks at that cluster only', () => {
  const clusters = (value) =>
    `const a = new Cluster(app, 'a'), b = new Cluster(app, 'b');\n${web('one', 'a')}\n${web(value, 'b')}`;
  const project = cloneOf(clusters('one'));
  project.write(program(clusters('two')));
  expect(
    [['--cluster', 'a'], ['--cluster', 'b'], [], ['--cluster', 'c']].map(
      (flags) => project.cli(['check', ...flags]).status,
    ),
  ).toEqual([0, 1, 1, 2]);
});

describeWith(['sops'], 'check with SOPS', () => {
  test('needs no key, and notices a missing file or a new key', () => {
    const body = (data) => `new ArgoCd(app, 'argocd', { sops: true });\n${chartSource('web', [secret('token', data)])}`;
    const project = cloneOf(body({ token: 'a-secret-value' }));
    expect(project.cli(['check'])).toMatchObject({ status: 0, stderr: '' });
    project.write(program(body({ token: 'a-secret-value', more: 'another-value' })));
    expect(project.cli(['check']).stderr).toContain(
      'Secret demo/token: has a value that is yet to be made or encrypted',
    );
    rmSync(project.path('dist/workloads/web/secret_demo_token.enc.yaml'));
    expect(project.cli(['check']).stderr).toContain('secret_demo_token.enc.yaml  the file is missing');
  });
});
