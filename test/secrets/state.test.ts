import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { generateAgeKey } from '../../src/secrets/age';
import { decoded } from '../support/app';
import { REPO, readTree } from '../support/files';
import { describeWith, mustRun, testWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

const [alice, bob] = [generateAgeKey(), generateAgeKey()];
const as = (key) => ({ env: { SOPS_AGE_KEY: key.identity } });
const chart = (scope = 'app') =>
  `new ApiObject(new Chart(${scope}, 'demo'), 'a', { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { password: SecretValue.generated() } });`;
const main = (...keys) => ({
  'main.ts': mainTs(chart(), JSON.stringify({ ageRecipients: keys.map(({ recipient }) => recipient) })),
});
const passwords = (project) =>
  project
    .objects()
    .filter(({ kind }) => kind === 'Secret')
    .map((object) => decoded(object).password);
const SECRET_FILE = '30-secret_default_db.secret.yml';

/** Another checkout of what `git add -A` picks up. */
function cloneOf(project) {
  project.git('init', '-q');
  project.git('add', '-A');
  const clone = createProject();
  project.git('checkout-index', '-a', '-f', `--prefix=${clone.dir}/`);
  return clone;
}

testWith(['git'], 'local state is private, and its marker keeps another clone from making new secrets', () => {
  const project = createProject(main());
  project.synth();
  expect(statSync(project.path('.argosmith/secrets.json')).mode & 0o777).toBe(0o600);
  const clone = cloneOf(project);
  const { status, stderr } = clone.cli(['synth']);
  expect([status, stderr]).toEqual([
    0,
    expect.stringContaining(`on another machine, so this run left out ${SECRET_FILE}`),
  ]);
  expect({ ...clone.dist(), [SECRET_FILE]: expect.any(String) }).toEqual(project.dist());
  expect([passwords(clone), existsSync(clone.path('.argosmith/secrets.json'))]).toEqual([[], false]);
});

testWith(['git'], 'encrypted state gives the same bytes with the key, and no Secret without it', () => {
  const project = createProject(main(alice));
  project.synth([], as(alice));
  const state = readFileSync(project.path('argosmith.secrets.age'), 'utf8');
  const [withKey, withOtherKey] = [cloneOf(project), cloneOf(project)];
  withKey.write({ 'argosmith.secrets.age': state.replaceAll('\n', '\r\n') });
  withKey.synth([], as(alice));
  expect(withKey.dist()).toEqual(project.dist());
  expect(withOtherKey.cli(['synth'], as(bob))).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('no age key here'),
  });
  expect(passwords(withOtherKey)).toEqual([]);
  project.synth([], as(alice));
  for (const each of [project, withOtherKey])
    expect(readFileSync(each.path('argosmith.secrets.age'), 'utf8')).toBe(state);
});

test('without the key, a first synth generates nothing', () => {
  const project = createProject(main(alice));
  project.synth();
  expect([passwords(project), existsSync(project.path('argosmith.secrets.age'))]).toEqual([[], false]);
});

test('secrets move from local to encrypted state, and on to a new recipient, but never out of reach', () => {
  const project = createProject(main());
  project.synth();
  const before = passwords(project);
  project.write(main(bob));
  expect(project.cli(['synth'], as(alice)).stderr).toMatch(/none of ageRecipients is your own key/);
  for (const keys of [[alice], [alice, bob]]) {
    project.write(main(...keys));
    project.synth([], as(alice));
  }
  expect(
    ['.argosmith/secrets.json', 'argosmith.secrets.marker'].filter((file) => existsSync(project.path(file))),
  ).toEqual([]);
  expect(project.cli(['secret', 'show', 'password'], as(bob)).stdout).toBe(`${before[0]}\n`);
  project.write(main());
  expect(project.cli(['synth'], as(alice)).stderr).toMatch(/the app has no ageRecipients/);
});

test.each([
  ['.argosmith/secrets.json', 'cut short', (text) => text.slice(0, 200)],
  ['.argosmith/secrets.json', 'emptied', () => ''],
  ['.argosmith/secrets.json', 'edited', (text) => text.replace('"value": "', '"value": "x')],
  ['argosmith.secrets.age', 'in a merge conflict', (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`],
  ['argosmith.secrets.age', 'edited', (text) => text.replace(/[A-Za-z](?=[^\n]*\n[^\n]*\n-----END)/, '0')],
])('%s, %s, is an error that changes nothing', (file, _how, damage) => {
  const project = createProject(file.endsWith('.age') ? main(alice) : main());
  project.synth([], as(alice));
  const [dist, damaged] = [project.dist(), damage(readFileSync(project.path(file), 'utf8'))];
  project.write({ [file]: damaged });
  const { status, output } = project.cli(['synth'], as(alice));
  expect([status, output]).toEqual([2, expect.stringContaining('the secret state is damaged')]);
  expect(output).not.toContain(passwords(project)[0]);
  expect([readFileSync(project.path(file), 'utf8'), project.dist()]).toEqual([damaged, dist]);
});

test('state of format 1 opens whole, and a newer format is refused', () => {
  const project = createProject({
    'main.ts': mainTs(`${chart()} new ArgoCd(app, 'argocd', { adminPassword: SecretValue.generated() });`),
  });
  const fixture = readFileSync(`${REPO}/test/fixtures/secret-state-1.json`, 'utf8');
  project.write({ '.argosmith/secrets.json': fixture });
  project.synth();
  expect(passwords(project)).toContain('not-a-real-password-0');
  expect(readFileSync(project.path('.argosmith/secrets.json'), 'utf8')).toBe(fixture);
  project.write({ '.argosmith/secrets.json': fixture.replace('"version": 1', '"version": 2') });
  expect(project.cli(['synth']).stderr).toMatch(/format 2, from a newer argosmith/);
});

describe('argosmith secret', () => {
  test('list shows no value, show prints it, and rotate changes only it', () => {
    const project = createProject({
      'main.ts': mainTs(chart() + chart().replaceAll("'demo'", "'other'").replace("'db'", "'db2'")),
    });
    project.synth();
    const [first, second] = passwords(project);
    expect(project.cli(['secret', 'list']).stdout).toMatch(
      /^default\/db\/password +generated value\ndefault\/db2\/password +generated value\n$/,
    );
    expect(project.cli(['secret', 'show', 'default/db/password']).stdout).toBe(`${first}\n`);
    expect(project.cli(['secret', 'show', 'default/db/pasword'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('did you mean default/db/password?'),
    });
    expect(project.cli(['secret', 'rotate', 'db/password']).stdout).toContain('kubectl apply -f dist');
    expect(passwords(project)).toEqual([expect.not.stringContaining(first), second]);
  });

  test('set stores a value, which is neither replaced by accident nor rotated', () => {
    const project = createProject({ 'main.ts': mainTs(chart().replace('generated()', "stored('token')")) });
    expect(project.cli(['synth']).stderr).toContain('argosmith secret set token');
    expect(project.cli(['secret', 'set', 'token'], { input: 'first\n' }).status).toBe(0);
    expect(project.cli(['secret', 'set', 'token'], { input: 'second\n' }).stderr).toContain('--force');
    expect(project.cli(['secret', 'rotate', 'token']).stderr).toContain('nothing was rotated');
    project.synth();
    expect(passwords(project)).toEqual(['first']);
  });

  test('a move into clusters stops until adopt says whose the secrets are', () => {
    const project = createProject(main());
    project.synth();
    const [before] = passwords(project);
    project.write({ 'main.ts': mainTs(chart("new Cluster(app, 'prod')") + chart("new Cluster(app, 'test')")) });
    expect(project.cli(['synth'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('argosmith secret adopt --cluster'),
    });
    expect(project.cli(['secret', 'adopt', '--cluster', 'prod']).status).toBe(0);
    project.synth();
    expect(passwords(project)).toEqual([before, expect.not.stringContaining(before)]);
  });
});

describeWith(['age'], 'the age program', () => {
  test('opens the encrypted state', () => {
    const project = createProject({ ...main(alice), 'key.txt': alice.identity });
    project.synth([], as(alice));
    expect(mustRun('age', ['--decrypt', '-i', 'key.txt', 'argosmith.secrets.age'], { cwd: project.dir })).toContain(
      passwords(project)[0],
    );
  });
});

describeWith(['sops'], 'SOPS', () => {
  const sopsMain = (more = '') =>
    mainTs(
      `new ArgoCd(app, 'argocd', { sops: true }); ${chart()} ${more}`,
      "{ repo: { url: 'https://git.example.com/a.git' } }",
    );
  const FILE = 'workloads/demo/secret_default_db.enc.yaml';
  const show = (project, ...args) => project.cli(['secret', 'show', ...args]).stdout.trim();

  test("a workload's Secret is committed, encrypted to the cluster's key, and again only when it changes", () => {
    const project = createProject({ 'main.ts': sopsMain() });
    project.synth([], { env: { SOPS_AGE_RECIPIENTS: alice.recipient } });
    const first = project.dist();
    const decrypt = () =>
      mustRun('sops', ['decrypt', project.path('dist', FILE)], {
        env: { SOPS_AGE_KEY: show(project, 'sops-age', '--field', 'identity') },
      });
    expect(decrypt()).toContain(btoa(show(project, 'db/password')));
    expect(first[FILE]).toMatch(/name: db\n[^]*password: ENC\[/);
    expect(first[FILE]).not.toContain(alice.recipient);

    const clone = cloneOf(project);
    clone.synth();
    expect(clone.dist()[FILE]).toBe(first[FILE]);
    rmSync(project.path('dist'), { recursive: true });
    project.synth();
    expect(project.dist()).toEqual(first);
    project.cli(['secret', 'rotate', 'db/password']);
    expect(decrypt()).toContain(btoa(show(project, 'db/password')));
  });

  test('a file that the user encrypted passes through byte for byte, and leaves with its chart', () => {
    const project = createProject({ 'main.ts': sopsMain("new Manifests(app, 'mine', { path: 'mine.yaml' });") });
    const input = ['one', 'two']
      .map((name) => `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\nstringData: {a: b}\n`)
      .join('---\n');
    const encrypted = mustRun(
      'sops',
      ['encrypt', '--age', alice.recipient, '--encrypted-regex', '^stringData$', '--filename-override', 'a.yaml'],
      { input, cwd: project.dir },
    );
    project.write({ 'mine.yaml': encrypted });
    project.synth();
    expect(readTree(project.path('dist/workloads/mine'))).toEqual({ 'secret_default_one.enc.yaml': encrypted });
    project.write({ 'main.ts': sopsMain() });
    project.synth();
    expect(existsSync(project.path('dist/workloads/mine'))).toBe(false);
  });
});
