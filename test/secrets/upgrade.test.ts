// Projects that release 0.1.0 made.

import { existsSync, readFileSync } from 'node:fs';
import { decoded } from '../support/app';
import { REPO, readTree } from '../support/files';
import { describeWith, mustRun, testWith } from '../support/programs';
import { objectsIn } from '../support/project';
import { cloneOf, failure, program, projectOf, repositoryOf } from './support';

const fixture = (name) => JSON.parse(readFileSync(`${REPO}/test/fixtures/release-0.1.0/${name}.json`, 'utf8'));
const OLD_FILES = ['argosmith.secrets.age', 'argosmith.secrets.marker', '.argosmith/secrets.json'];

/** The content of every Secret by its file. */
function secretsOf(project) {
  const dist = project.dist();
  const contentOf = (path, text) => decoded(objectsIn({ [path]: text })[0]);
  const files = (ending) => Object.keys(dist).filter((path) => path.endsWith(ending));
  const local = Object.fromEntries(files('.secret.yml').map((path) => [path, contentOf(path, dist[path])]));
  const env = { SOPS_AGE_KEY: local['30-secret_argocd_sops-age.secret.yml']?.['keys.txt'] };
  const open = (path) => contentOf(path, mustRun('sops', ['decrypt', project.path('dist', path)], { env }));
  return { ...local, ...Object.fromEntries(files('.enc.yaml').map((path) => [path, open(path)])) };
}

for (const name of ['local', 'encrypted', 'clusters', 'sops']) {
  testWith(name === 'sops' ? ['git', 'sops'] : ['git'], `the ${name} project opens whole, and no value changes`, () => {
    const { files, env } = fixture(name);
    const project = repositoryOf(files);
    project.commit();
    const before = secretsOf(project);
    expect(Object.keys(before).length).toBeGreaterThan(2);
    const cluster = name === 'clusters' ? 'prod:' : '';
    const session = project.secret(`show ${cluster}session`, { env }).stdout.trim();
    expect(Object.values(before).map((content) => content.session)).toContain(session);

    project.synth([], { env });
    expect(secretsOf(project)).toEqual(before);
    expect(OLD_FILES.filter((file) => existsSync(project.path(file)))).toEqual([]);
    expect(project.synth([], { env })).toContain('is up to date');
    expect(cloneOf(project).cli(['check'])).toMatchObject({ status: 0 });
    const committed = project.git('log', '-p');
    const values = Object.values(before).flatMap(({ password, session, 'tls.key': key }) => [password, session, key]);
    expect(values.filter((value) => value && [value, btoa(value)].some((each) => committed.includes(each)))).toEqual(
      [],
    );
  });
}

describeWith(['git'], 'a team that upgrades', () => {
  test('can do so in two clones at once', () => {
    const { files, env } = fixture('encrypted');
    const first = repositoryOf(files);
    const [before, second] = [secretsOf(first), cloneOf(first)];
    for (const clone of [first, second]) {
      clone.synth([], { env });
      clone.commit();
    }
    second.git('pull', '-q', '--no-rebase', '-X', 'ours', 'origin', 'main');
    second.synth([], { env });
    expect(secretsOf(second)).toEqual(before);
  });

  test.each(['encrypted', 'local'])('makes no secret in a clone that cannot open the %s state', (name) => {
    const clone = cloneOf(repositoryOf(fixture(name).files));
    expect(clone.cli(['synth'])).toMatchObject(failure(0, 'so this run left out'));
    expect(readTree(clone.path('argosmith.secrets/values'))).toEqual({});
    expect(clone.cli(['check']).status).toBe(1);
  });

  test('keeps the values of a local state on a branch from before', () => {
    const { files, env } = fixture('local');
    const project = repositoryOf(files);
    project.commit();
    const before = secretsOf(project);
    project.git('branch', 'old');
    project.synth([], { env });
    project.commit();
    project.git('checkout', '-q', 'old');
    project.synth([], { env });
    expect(secretsOf(project)).toEqual(before);
  });
});

test('a damaged state of format 1 is left as it is', () => {
  const text = readFileSync(`${REPO}/test/fixtures/secret-state-1.json`, 'utf8').replace('"value": "', '"value": "x');
  const project = projectOf({ ...program(''), '.argosmith/secrets.json': text });
  expect(project.cli(['synth'])).toMatchObject(failure(2, 'the secret state is damaged'));
  expect(readFileSync(project.path('.argosmith/secrets.json'), 'utf8')).toBe(text);
});
