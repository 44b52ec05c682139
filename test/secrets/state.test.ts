import { createDecipheriv } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { readTree, tempFolder } from '../support/files';
import { describeWith, mustRun, run, testWith } from '../support/programs';
import { CLI } from '../support/project';
import { as, cloneOf, failure, keyOf, program, projectOf, recipients, repositoryOf } from './support';

const DB = "secret('db', { password: SecretValue.generated({ name: 'db' }) });";
const FILE = 'argosmith.secrets/values/db.jsonl';
const stateOf = (project) => readTree(project.path('argosmith.secrets'));

describeWith(['git'], 'the state in a repository', () => {
  test('without recipients, its key survives git clean, and another clone makes nothing anew', () => {
    const project = repositoryOf(program(DB));
    expect(project.synth()).toContain(`only with the key in ${project.path('.git/argosmith/keys')}`);
    const [keyFile] = readdirSync(project.path('.git/argosmith/keys'));
    expect(statSync(project.path('.git/argosmith/keys', keyFile)).mode & 0o777).toBe(0o600);
    const before = project.local('db');
    // Nothing has been committed yet.
    project.git('clean', '-xfdq', '-e', 'node_modules', '-e', 'main.ts', '-e', '/.gitignore');
    expect(existsSync(project.path(FILE))).toBe(false);
    project.synth();
    expect(project.local('db')).toEqual(before);

    const clone = cloneOf(project);
    clone.write(program(`${DB} secret('more', { password: SecretValue.generated() });`));
    expect(clone.cli(['synth'])).toMatchObject(failure(0, 'on another machine, so this run left out'));
    expect([clone.local('db'), readdirSync(clone.path('argosmith.secrets/values'))]).toEqual([undefined, ['db.jsonl']]);
    expect(clone.cli(['check'])).toMatchObject(failure(1, 'Secret shop/more: has a value that is yet to be made'));
  });

  test('a clone with the key gives the same bytes, and one without changes nothing', () => {
    const project = repositoryOf(program(DB, recipients('alice')));
    project.synth([], as('alice'));
    const [withKey, without] = [cloneOf(project), cloneOf(project)];
    withKey.write({ [FILE]: stateOf(project)['values/db.jsonl'].replaceAll('\n', '\r\n') });
    withKey.synth([], as('alice'));
    expect(withKey.dist()).toEqual(project.dist());
    expect(without.cli(['synth'], as('bob'))).toMatchObject(failure(0, 'no age key here'));
    expect([without.local('db'), without.git('status', '--porcelain')]).toEqual([undefined, '']);
  });

  test('git merges two new secrets, and two rotations of one until a person picks', () => {
    const more = (name) => `secret('${name}', { password: SecretValue.generated() });`;
    const project = repositoryOf(program(DB));
    project.synth();
    project.commit();
    const onBranch = (name) => {
      project.git('checkout', '-q', '-b', name, 'main');
      project.write(program(DB + more(name)));
      project.secret('rotate db');
      project.commit();
      return { db: project.local('db'), own: project.local(name) };
    };
    const [a, b] = ['a', 'b'].map(onBranch);
    expect(() => project.git('merge', 'a')).toThrow(/CONFLICT/);
    expect(project.git('diff', '--name-only', '--diff-filter=U')).not.toContain('argosmith.secrets');

    project.write(program(DB + more('a') + more('b')));
    const { stderr } = project.cli(['synth']);
    const [, , revision] = /two branches each gave db a value: revisions (\S+) and (\S+)/.exec(stderr);
    expect(project.secret(`restore db --revision ${revision}`).status).toBe(0);
    project.synth();
    expect(['db', 'a', 'b'].map(project.local)).toEqual([a.db, a.own, b.own]);
    expect(project.secret('history db').stdout.trim().split('\n')).toHaveLength(4);
  });

  test('one choice settles a value that two branches rotated and that lands in two places', () => {
    const project = repositoryOf(program("const p = SecretValue.generated(); secret('a', { p }); secret('b', { p });"));
    project.synth();
    project.commit();
    const [first] = ['one', 'two'].map((branch) => {
      project.git('checkout', '-q', '-b', branch, 'main');
      project.secret('rotate a/p');
      project.commit();
      return project.local('a');
    });
    project.git('merge', '-X', 'ours', 'one');
    project.secret(`restore a/p --revision ${/ and (2-\w+)/.exec(project.cli(['synth']).stderr)[1]}`);
    project.synth();
    expect(['a', 'b'].map(project.local)).toEqual([first, first]);
  });

  test('a move whose new file was cleaned away makes no new value in another clone', () => {
    const project = repositoryOf(program(DB, recipients('alice')));
    project.synth([], as('alice'));
    const before = project.local('db');
    project.commit();
    project.write(program(DB.replace("name: 'db'", "name: 'database'"), recipients('alice')));
    project.secret('move db database', as('alice'));
    project.git('clean', '-fdq');
    expect(cloneOf(project).cli(['synth'], as('alice'))).toMatchObject(failure(1, 'whose file is missing'));
    project.synth([], as('alice'));
    expect(project.local('db')).toEqual(before);
  });

  test('a former name that a merge brought back is not taken for a rename once the new file is cleaned away', () => {
    const named = (name, more = '') => program(DB.replace("name: 'db'", `name: '${name}'`) + more, recipients('alice'));
    const project = repositoryOf(named('first'));
    project.synth([], as('alice'));
    project.write(named('db'));
    project.secret('move first db', as('alice'));
    project.commit();
    const merged = { [FILE]: stateOf(project)['values/db.jsonl'] };
    project.write(named('last'));
    project.secret('move db last', as('alice'));
    project.write({ ...merged, ...named('last', "secret('more', { password: SecretValue.generated() });") });
    project.synth([], as('alice'));
    const before = [project.local('db'), project.local('more')];
    project.git('clean', '-fdq');
    project.synth([], as('alice'));
    expect([project.local('db'), project.local('more')]).toEqual(before);
  });

  test('a check without the key sees a removed recipient, who cannot open what is written next', () => {
    const project = repositoryOf(program(DB, recipients('alice', 'bob')));
    project.synth([], as('alice'));
    project.write(program(DB, recipients('alice')));
    expect(project.cli(['check'])).toMatchObject(failure(1, 'the state of db is still encrypted for other keys'));
    project.synth([], as('alice'));
    const clone = cloneOf(project);
    expect(clone.cli(['check']).status).toBe(0);
    expect(clone.secret('show db', as('bob'))).toMatchObject(failure(2, 'no age key here'));
  });
});

test('without the key, a first synth generates nothing', () => {
  const project = projectOf(program(DB, recipients('alice')));
  project.synth();
  expect([project.local('db'), existsSync(project.path(FILE))]).toEqual([undefined, false]);
});

test('secrets go from a key of the clone to recipients, and on to more, but never out of reach', () => {
  const project = projectOf(program(DB));
  project.synth();
  const { password } = project.local('db');
  project.write(program(DB, recipients('bob')));
  expect(project.cli(['synth'], as('alice')).stderr).toMatch(/none of ageRecipients is your own key/);
  for (const people of [['alice'], ['alice', 'bob']]) {
    project.write(program(DB, recipients(...people)));
    project.synth([], as('alice'));
  }
  expect(project.secret('show db', as('bob')).stdout).toBe(`${password}\n`);
  project.write(program(DB));
  expect(project.cli(['synth'], as('alice')).stderr).toMatch(/the app has no ageRecipients/);
});

test("a Cluster's recipients alone open its secrets", () => {
  const cluster = (id, props) => DB.replace('});', `}, new Cluster(app, '${id}', { ${props} }));`);
  const project = projectOf(
    program(cluster('staging', '') + cluster('prod', recipients('alice')), recipients('alice', 'bob')),
  );
  project.synth([], as('alice'));
  expect(['staging', 'prod'].map((name) => project.secret(`show ${name}:db`, as('bob')).status)).toEqual([0, 2]);
  expect(project.cli(['synth'], as('bob'))).toMatchObject(failure(0, 'left out prod/30-secret_shop_db.secret.yml\n'));
});

test('a key is found wherever sops finds one', () => {
  const project = projectOf(program(DB, recipients('alice')));
  project.synth([], as('alice'));
  const { identity } = keyOf('alice');
  const folder = tempFolder({ 'sops/age/keys.txt': identity, 'my key': identity, other: keyOf('bob').identity });
  const places = [
    { SOPS_AGE_KEY_FILE: `${folder}/my key` },
    { SOPS_AGE_KEY_FILE: `${folder}/other`, XDG_CONFIG_HOME: folder },
    { SOPS_AGE_KEY_CMD: `cat "${folder}/my key"` },
    // The command may ask for a password, so it runs only when it is needed.
    { SOPS_AGE_KEY_CMD: 'false', SOPS_AGE_KEY: identity },
  ];
  for (const env of places) expect(project.secret('show db', { env }).stdout.trim()).toBe(project.local('db').password);
  expect(project.secret('show db', { env: { SOPS_AGE_KEY_CMD: 'false' } })).toMatchObject(
    failure(2, 'gave no age key'),
  );
});

test.each([
  ['cut short', (text) => text.slice(0, 200), 'is damaged'],
  ['emptied', () => '', 'is damaged'],
  ['edited', (text) => text.replace('"data":"', '"data":"AAAA'), 'is damaged'],
  ['of a newer format', (text) => text.replace('"format":2', '"format":3'), 'format 3, from a newer argosmith'],
])('a file that is %s is an error that changes nothing', (_how, damage, message) => {
  const project = projectOf(program(DB));
  project.synth();
  project.write({ [FILE]: damage(readFileSync(project.path(FILE), 'utf8')) });
  const before = [stateOf(project), project.dist()];
  expect(project.cli(['synth'])).toMatchObject(failure(2, message));
  expect([stateOf(project), project.dist()]).toEqual(before);
});

testWith(['sh'], 'a rotation whose output cannot be written leaves the state as it was', () => {
  const project = projectOf(program(DB.replace('{ password', "{ padding: 'x'.repeat(200_000), password")));
  project.synth();
  const before = [stateOf(project), project.dist()];
  const limited = [
    '-c',
    'trap "" XFSZ; ulimit -f 100; exec "$@"',
    'sh',
    process.execPath,
    CLI,
    'secret',
    'rotate',
    'db',
  ];
  expect(run('sh', limited, { cwd: project.dir, env: project.env })).toMatchObject(failure(2, 'could not be written'));
  expect([stateOf(project), project.dist()]).toEqual(before);
});

testWith(['age'], 'the age program and AES-GCM open a value, as the manual says', () => {
  const project = projectOf({ ...program(DB, recipients('alice')), 'key.txt': keyOf('alice').identity });
  project.synth([], as('alice'));
  const version = JSON.parse(stateOf(project)['values/db.jsonl'].split('\n')[1]);
  const { age } = JSON.parse(stateOf(project)[`keys/${version.key}.json`]);
  const key = Buffer.from(mustRun('age', ['--decrypt', '-i', 'key.txt'], { cwd: project.dir, input: age }), 'hex');
  const data = Buffer.from(version.data, 'base64');
  const cipher = createDecipheriv('aes-256-gcm', key, data.subarray(0, 12)).setAuthTag(data.subarray(-16));
  cipher.setAAD(Buffer.from(JSON.stringify([version.revision, version.public])));
  const plain = Buffer.concat([cipher.update(data.subarray(12, -16)), cipher.final()]);
  expect(JSON.parse(plain)).toEqual({ value: project.local('db').password });
});
