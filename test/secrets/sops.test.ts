import { existsSync, rmSync } from 'node:fs';
import { decoded } from '../support/app';
import { readTree } from '../support/files';
import { describeWith, mustRun } from '../support/programs';
import { objectsIn } from '../support/project';
import { cloneOf, failure, keyOf, program, projectOf, repositoryOf } from './support';

const FILE = 'workloads/db/secret_shop_db.enc.yaml';
const main = (label = 'v1', more = '') =>
  program(`new ArgoCd(app, 'argocd', { sops: true });
  object('db', { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db', labels: { chart: '${label}' } },
    stringData: { password: SecretValue.generated({ name: 'db' }) } }); ${more}`);
const show = (project, args) => project.secret(`show ${args}`).stdout.trim();

function decrypt(project, keyHolder = project, file = FILE) {
  const env = { SOPS_AGE_KEY: show(keyHolder, 'sops-age --field identity') };
  return objectsIn({ [file]: mustRun('sops', ['decrypt', project.path('dist', file)], { env }) })[0];
}

describeWith(['sops', 'git'], 'SOPS', () => {
  test("a workload's Secret is committed, encrypted to the cluster's key, and again only when it changes", () => {
    const project = projectOf(main());
    project.synth([], { env: { SOPS_AGE_RECIPIENTS: keyOf('alice').recipient } });
    const first = project.dist();
    expect(decoded(decrypt(project))).toEqual({ password: show(project, 'db') });
    expect(first[FILE]).toMatch(/name: db\n[^]*password: ENC\[/);
    expect(first[FILE]).not.toContain(keyOf('alice').recipient);
    rmSync(project.path('dist'), { recursive: true });
    project.synth();
    expect(project.dist()).toEqual(first);
    project.secret('rotate db');
    expect(decoded(decrypt(project))).toEqual({ password: show(project, 'db') });
  });

  test('a clone without the key carries new labels, and encrypts what it knows', () => {
    const project = repositoryOf(main());
    project.synth();
    const bot = cloneOf(project);
    bot.write(main('v2', "secret('alerts', { routes: 'receiver: pager' });"));
    bot.synth();
    expect(bot.cli(['check'])).toMatchObject({ status: 0 });
    expect(decrypt(bot, project)).toMatchObject({ metadata: { labels: { chart: 'v2' } }, data: decrypt(project).data });
    expect(decoded(decrypt(bot, project, 'workloads/alerts/secret_shop_alerts.enc.yaml'))).toEqual({
      routes: 'receiver: pager',
    });

    // Content that holds a secret has to wait for someone with the key.
    bot.write({ 'main.ts': main('v2')['main.ts'].replace('{ password', "{ user: 'app', password") });
    expect(bot.cli(['synth'])).toMatchObject(failure(0, `left out`));
    expect(decrypt(bot, project).data).toEqual(decrypt(project).data);
    expect(bot.cli(['check'])).toMatchObject(failure(1, 'Secret shop/db: has a value that is yet to be'));
  });

  test('a file that the user encrypted passes through byte for byte, and leaves with its chart', () => {
    const project = projectOf(main('v1', "new Manifests(app, 'mine', { path: 'mine.yaml' });"));
    const input = ['one', 'two']
      .map((name) => `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\nstringData: {a: b}\n`)
      .join('---\n');
    const flags = ['--age', keyOf('alice').recipient, '--encrypted-regex', '^stringData$'];
    const encrypted = mustRun('sops', ['encrypt', ...flags, '--filename-override', 'a.yaml'], {
      input,
      cwd: project.dir,
    });
    project.write({ 'mine.yaml': encrypted });
    project.synth();
    expect(readTree(project.path('dist/workloads/mine'))).toEqual({ 'secret_default_one.enc.yaml': encrypted });
    project.write(main());
    project.synth();
    expect(existsSync(project.path('dist/workloads/mine'))).toBe(false);
  });
});
