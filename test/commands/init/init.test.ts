import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseSingleYaml } from '../../../src/base/yaml/read';
import { readTree, tempFolder, writeFiles } from '../../support/files';
import { testWith } from '../../support/programs';
import { createProject } from '../../support/project';

const SOURCE = 'git+https://git.example.com/tools/argosmith.git';
const INSTALLED = { 'package.json': JSON.stringify({ dependencies: { argosmith: SOURCE } }) };
const INIT = ['init', '--yes', '--no-install'];

const read = (project, path) => readFileSync(project.path(path), 'utf8');
const keyFile = ({ env }) => join(env.XDG_CONFIG_HOME, 'sops/age/keys.txt');

function init(project, args = [], extra = {}) {
  const result = project.cli([...INIT, ...args], extra);
  expect(result).toMatchObject({ status: 0 });
  return result;
}

function inRepository(remote, files = INSTALLED) {
  const project = createProject(files);
  project.git('init', '-q');
  project.git('remote', 'add', 'origin', remote);
  return project;
}

testWith(['git'], 'the defaults give a project that synthesizes, and of which git takes no secret', () => {
  const project = inRepository('https://me:s3cr3t-token@git.example.com/me/lab.git');
  const { output } = init(project);
  project.synth();
  project.git('add', '-A');
  const staged = project.git('diff', '--cached');
  const password = project.cli(['secret', 'show', 'argocd/admin-password']).stdout.trim();

  expect(project.git('ls-files').split('\n')).toEqual(
    expect.arrayContaining([
      'argosmith.secrets/values/argocd_tls.jsonl',
      '.github/workflows/argosmith.yml',
      'cdk8s.yaml',
      'main.ts',
    ]),
  );
  expect(password).toHaveLength(32);
  for (const secret of [password, 's3cr3t-token', 'AGE-SECRET-KEY', 'PRIVATE KEY'])
    expect(staged + output).not.toContain(secret);
  expect(
    project.objects().find(({ kind, metadata }) => kind === 'Application' && metadata.name === 'root').spec.source,
  ).toMatchObject({ repoURL: 'https://git.example.com/me/lab.git', path: 'dist' });
  expect(statSync(keyFile(project)).mode & 0o777).toBe(0o600);
});

testWith(['git'], 'a clone with the key gives the same bytes; one without passes check and generates nothing', () => {
  const project = inRepository('git@git.example.com:me/lab.git');
  init(project);
  project.synth();
  project.git('add', '-A');
  const committed = project.git('ls-files').trim().split('\n');
  const [withKey, without] = [createProject(), createProject()];
  for (const clone of [withKey, without])
    for (const path of committed) cpSync(project.path(path), clone.path(path), { verbatimSymlinks: true });

  withKey.synth([], { env: { SOPS_AGE_KEY_FILE: keyFile(project) } });
  expect(withKey.dist()).toEqual(project.dist());
  expect(without.cli(['check'])).toMatchObject({ status: 0 });
  without.synth();
  expect(without.objects().filter(({ kind }) => kind === 'Secret')).toEqual([]);
  expect(readTree(without.path('argosmith.secrets'))).toEqual(readTree(project.path('argosmith.secrets')));
  expect(existsSync(keyFile(without))).toBe(false);
});

test.each([
  [['--ingress', 'nginx'], 'Ingress'],
  [['--ingress', 'cilium'], 'Ingress'],
  [['--ingress', 'gateway', '--gateway-class', 'cilium'], 'HTTPRoute'],
  [['--ingress', 'none'], undefined],
])('%j gives a project that synthesizes', (flags, route) => {
  const project = createProject(INSTALLED);
  init(project, ['--hostname', 'cd.example.com', ...flags]);
  project.synth();
  const objects = project.objects();
  expect(objects.find(({ kind }) => /^(Ingress|HTTPRoute)$/.test(kind))?.kind).toBe(route);
  expect(objects.find(({ metadata }) => metadata.name === 'argocd-cm').data.url).toBe('https://cd.example.com');
});

test('--chart takes a version or a local chart', () => {
  const project = createProject({ 'charts/argo-cd/Chart.yaml': '' });
  init(project, ['a', '--chart', '10.1.1']);
  init(project, ['b', '--chart', 'charts/argo-cd']);
  expect(read(project, 'a/main.ts')).toContain("  chart: { version: '10.1.1' },");
  expect(read(project, 'b/main.ts')).toContain("  chart: { path: '../charts/argo-cd' },");
});

testWith(['git'], 'in a subfolder, the repo path and the workflow start at the root of the repository', () => {
  const project = inRepository('https://git.example.com/me/lab.git');
  init(project, ["infra/it's: here"]);
  project.synth([], { cwd: project.path("infra/it's: here") });
  expect(read(project, "infra/it's: here/main.ts")).toContain("path: 'infra/it\\'s: here/dist'");
  const { check } = parseSingleYaml(read(project, '.github/workflows/argosmith-infra-it-s-here.yml'), 'workflow').value
    .jobs;
  expect(check.defaults.run['working-directory']).toBe("infra/it's: here");
  expect(check.steps).toEqual(expect.arrayContaining([{ run: 'npm ci' }, { run: 'npx --no-install argosmith check' }]));
});

testWith(['git'], "a GitLab remote gets GitLab's pipeline, with the project's package manager", () => {
  const project = inRepository('git@gitlab.example.com:me/lab.git', { ...INSTALLED, 'pnpm-lock.yaml': '' });
  init(project);
  expect(parseSingleYaml(read(project, '.gitlab-ci.yml'), 'pipeline').value.argosmith.script).toEqual(
    expect.arrayContaining([expect.stringContaining('pnpm install'), 'pnpm exec argosmith check']),
  );
});

testWith(['git'], 'what a folder already has is kept, and a second run changes nothing', () => {
  const manifest = {
    name: 'site',
    type: 'module',
    scripts: { check: 'eslint .' },
    devDependencies: { argosmith: SOURCE, typescript: '5.5.0' },
  };
  const own = { 'tsconfig.json': '{}', 'cdk8s.yaml': 'app: other\n' };
  const project = inRepository('https://git.example.com/me/lab.git', {
    ...own,
    'package.json': `\uFEFF${JSON.stringify(manifest, null, '\t').replaceAll('\n', '\r\n')}`,
    '.gitignore': 'node_modules\ndist',
  });
  expect(init(project).stderr).toMatch(/warning {2}cdk8s.yaml[^]*output: .argosmith/);
  project.synth();
  const snapshot = () => project.git('add', '-A') + project.git('write-tree') + readFileSync(keyFile(project), 'utf8');
  const before = snapshot();
  init(project);

  expect(snapshot()).toBe(before);
  for (const [path, text] of Object.entries(own)) expect(read(project, path)).toBe(text);
  expect(read(project, 'package.json')).toMatch(/^\{\r\n\t"name"/);
  expect(JSON.parse(read(project, 'package.json'))).toMatchObject({
    ...manifest,
    scripts: { check: 'eslint .', synth: 'argosmith synth' },
  });
  expect(JSON.parse(read(project, 'package.json')).dependencies).not.toHaveProperty('argosmith');
  expect(project.git('ls-files', 'dist')).toContain('dist/bootstrap/');
});

testWith(['git'], 'a dist that holds a build stays as it is, and ignored', () => {
  const project = inRepository('https://git.example.com/me/lab.git', {
    ...INSTALLED,
    '.gitignore': 'node_modules\ndist\n',
    'dist/index.js': 'built',
  });
  expect(init(project).stdout).toContain('kubectl apply -f deploy');
  project.synth();
  project.git('add', '-A');
  expect(project.dist()).toEqual({ 'index.js': 'built' });
  expect(project.git('ls-files', 'dist')).toBe('');
  expect(project.git('grep', '-h', 'path: ', 'deploy/bootstrap')).toContain('path: deploy');
});

test('a key that exists is used, and a new one goes after what the key file holds', () => {
  const project = createProject(INSTALLED);
  writeFiles('/', { [keyFile(project)]: 'AGE-PLUGIN-YUBIKEY-1EXAMPLE' });
  init(project);
  const keys = readFileSync(keyFile(project), 'utf8');
  const [, recipient] = /^AGE-PLUGIN-YUBIKEY-1EXAMPLE\n# public key: (age1\w+)\nAGE-SECRET-KEY-1\w+\n$/.exec(keys);
  init(project, ['second']);
  expect(readFileSync(keyFile(project), 'utf8')).toBe(keys);
  expect(read(project, 'second/main.ts')).toContain(recipient);
});

testWith(['git'], 'a key file inside the project is kept out of git', () => {
  const project = inRepository('https://git.example.com/me/lab.git');
  init(project, [], { env: { SOPS_AGE_KEY_FILE: 'my keys[1].txt' } });
  expect(read(project, 'my keys[1].txt')).toContain('AGE-SECRET-KEY');
  expect(project.git('status', '--porcelain')).not.toContain('keys');
});

test('the copy that runs is packed into the project, and never named as a registry package', () => {
  const project = createProject();
  init(project);
  const [, archive] = /^file:(vendor\/.*)/.exec(JSON.parse(read(project, 'package.json')).dependencies.argosmith);
  const paths = [];
  require('tar').list({ file: project.path(archive), sync: true, onReadEntry: ({ path }) => paths.push(path) });
  expect(paths).toEqual(
    expect.arrayContaining(['package/package.json', 'package/lib/index.js', 'package/imports/data/argocd-crds.json']),
  );
});

test('--upgrade replaces a URL, or an earlier archive, with this copy', () => {
  const project = createProject(INSTALLED);
  const sourceOf = () => JSON.parse(read(project, 'package.json')).dependencies.argosmith;
  expect(init(project).stderr).toMatch(/npm 12 refuses.*\n.*--upgrade/);
  init(project, ['--upgrade']);
  const current = sourceOf();
  const old = 'vendor/argosmith-0.1.0.tgz';
  writeFiles(project.dir, { [old]: '', 'package.json': read(project, 'package.json').replace(current, `file:${old}`) });
  init(project, ['--upgrade']);
  expect(sourceOf()).toBe(current);
  expect(Object.keys(readTree(project.path('vendor'))).map((name) => `file:vendor/${name}`)).toEqual([current]);
});

test.each([
  [{ 'pnpm-workspace.yaml': 'packages: [tools/*]' }, 'pnpm install', []],
  [{ 'pnpm-workspace.yaml': 'packages: [tools/*, "!tools/gitops"]' }, 'pnpm install', ['pnpm-workspace.yaml']],
  [{ 'yarn.lock': '', 'package.json': '{ "workspaces": ["tools/*"] }' }, 'yarn --cwd ../.. install', []],
  [{ 'package.json': '{ "packageManager": "yarn@4.0.0" }' }, 'yarn install', ['.yarnrc.yml', 'yarn.lock']],
])('in a workspace of %j, its package manager is used', (files, command, own) => {
  const project = createProject({ ...files, 'tools/gitops/package.json': INSTALLED['package.json'] });
  expect(init(project, ['tools/gitops']).stdout).toContain(command);
  expect(
    Object.keys(readTree(project.path('tools/gitops')))
      .filter((name) => /yarn|pnpm/.test(name))
      .sort(),
  ).toEqual(own);
});

test.each(['packages: [tools/*]', 'allowBuilds:\n    sharp: true\npackages: [tools/*]\n'])(
  'pnpm is told that esbuild needs no script, in %j',
  (settings) => {
    const project = createProject({
      'pnpm-workspace.yaml': settings,
      'tools/gitops/package.json': INSTALLED['package.json'],
    });
    init(project, ['tools/gitops']);
    const [before, after] = [settings, read(project, 'pnpm-workspace.yaml')].map(
      (text) => parseSingleYaml(text, 'a').value,
    );
    expect(after).toEqual({ ...before, allowBuilds: { ...before.allowBuilds, esbuild: false } });
  },
);

for (const [remote, url] of Object.entries({
  'git@git.example.com:team/cluster.git': 'https://git.example.com/team/cluster.git',
  'ssh://git@git.example.com:2222/team/cluster.git': 'https://git.example.com/team/cluster.git',
  'https://gitlab.com/team/cluster': 'https://gitlab.com/team/cluster.git',
})) {
  testWith(['git'], `the remote ${remote} becomes a URL that Argo CD can clone`, () => {
    const project = inRepository(remote);
    init(project);
    project.synth();
    expect(project.objects().find(({ metadata }) => metadata.name === 'root').spec.source.repoURL).toBe(url);
  });
}

test('an SSH URL that was asked for gets a key, and the step that stores it', () => {
  const project = createProject(INSTALLED);
  expect(init(project, ['--repo', 'git@github.com:example/cluster.git']).stdout).toContain('secret set deploy-key');
  expect(project.cli(['secret', 'set', 'deploy-key'], { input: 'the text of a key' })).toMatchObject({ status: 0 });
  expect(project.cli(['synth'])).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });
});

test.each([
  [[], '  sealedSecrets: true,'],
  [['--sealed-secrets', 'keys/sealing.pem'], "  sealedSecrets: { certificate: '../keys/sealing.pem' },"],
  [['--sealed-secrets', 'none'], undefined],
])('with a repository and %j, Secrets are sealed as asked', (flags, line) => {
  const project = createProject({ 'keys/sealing.pem': '', 'infra/package.json': INSTALLED['package.json'] });
  init(project, ['infra', '--repo', 'https://git.example.com/me/lab.git', ...flags]);
  expect(/.*sealedSecrets.*/.exec(read(project, 'infra/main.ts'))?.[0]).toBe(line);
});

test('the Kubernetes version is written down, and ingress-nginx is called retired', () => {
  const project = createProject(INSTALLED);
  expect(init(project, ['--ingress', 'nginx', '--kubernetes-version', '1.33']).stderr).toContain('retired');
  expect(read(project, 'main.ts')).toContain("kubernetesVersion: '1.33'");
});

test.each([
  [{}, ['--yes', '--hostname', 'a"b\n`c`'], 1, '--hostname cannot be'],
  [{}, ['--yes', '--hostname', '192.0.2.1'], 1, 'use a name'],
  [{}, ['--yes', '--repo', 'https://me:s3cr3t@git.example.com/a.git'], 1, 'take the credentials out'],
  [{}, ['--yes', '--ingress', 'trafik'], 1, 'use one of traefik'],
  [{}, ['--yes', '--ingress', 'gateway'], 1, '--gateway-class has no default'],
  [{}, ['--yes', '--gateway-class', 'cilium'], 1, 'has no effect'],
  [{}, ['--yes', '--chart', 'v3.4.4'], 1, "not Argo CD's own version"],
  [{}, ['--yes', '--chart', '7.3.3'], 1, 'a version of the chart from 9'],
  [{}, [], 2, 'add --yes'],
  [{ 'package.json': '{ "token": s3cr3t }' }, ['--yes'], 1, 'not a valid package.json'],
  [{ 'main.ts': 'console.log(1);' }, ['--yes'], 1, 'a folder of its own'],
  [{ 'main.ts': "import 'argosmith';" }, ['--yes', '--hostname', 'cd.example.com'], 1, 'would have no effect'],
  [{ file: '' }, ['--yes', 'file'], 1, 'name a folder'],
])('with %j, init %j is refused and writes nothing', (files, args, status, message) => {
  const project = createProject();
  const cwd = tempFolder(files);
  const result = project.cli(['init', '--no-install', ...args], { cwd });
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(result.output).not.toContain('s3cr3t');
  expect(readTree(cwd)).toEqual(files);
  expect(readTree(project.env.HOME)).toEqual({});
});
