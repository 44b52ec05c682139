import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configMap, synth } from '../support/app';
import { tempFolder } from '../support/files';
import { deployment, middleware } from '../support/objects';
import { describeWith, mustRun } from '../support/programs';
import { objectsIn } from '../support/project';
import { appWith } from './support';

/** A repository with `charts` committed, in a subfolder. `held` synthesizes, and gives the stand-ins of each folder. */
function projectWith(charts) {
  const top = tempFolder({ 'infra/main.ts': '' });
  const rootDir = join(top, 'infra');
  const git = (...args) =>
    mustRun('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd: top });
  const run = (now) => synth(appWith(now, { rootDir }));
  const held = (now) =>
    Object.fromEntries(
      Object.entries(run(now).tree)
        .filter(([path]) => path.endsWith('moved.jsonnet'))
        .map(([path, text]) => [
          path,
          objectsIn({ 'a.yaml': text }).map(({ kind, metadata }) => `${kind} ${metadata.name}`),
        ]),
    );
  const commit = () => git('add', '-A') + git('commit', '-m', 'Change');
  git('init');
  run(charts);
  commit();
  return { run, held, commit, path: (file) => join(rootDir, 'dist', file) };
}

const [a, b, c] = ['a', 'b', 'c'].map((name) => configMap(name));
const WEB = 'workloads/web/moved.jsonnet';

describeWith(['git'], 'an object that moves', () => {
  const before = { web: [[a, b]], db: [[c]] };
  const after = { web: [[a]], db: [[b, c]] };

  test('is held in its old folder until the user deletes that file', () => {
    const { run, held, commit, path } = projectWith(before);
    expect(held(after)).toEqual({ [WEB]: ['ConfigMap b'] });
    commit();
    const { plan, tree, warnings } = run(after);
    expect([plan.created, plan.changed, plan.removed]).toEqual([[], [], []]);
    expect(tree[WEB]).toContain('"argocd.argoproj.io/hook":"Skip"');
    expect(warnings).toContainEqual(
      expect.stringMatching(/keeps ConfigMap demo\/b from being deleted.*delete this file/),
    );
    rmSync(path(WEB));
    expect(held(after)).toEqual({});
  });

  test('is held if it was gone for one synth, and no longer once it is back or removed', () => {
    const { held } = projectWith(before);
    const without = { web: [[a]], db: [[c]] };
    expect([without, after, without, after, before].map((charts) => Object.keys(held(charts)).length)).toEqual([
      0, 1, 0, 1, 0,
    ]);
  });

  test("with its whole chart keeps the old Application from being pruned, which a removed chart's does not", () => {
    const { held, commit, path } = projectWith(before);
    const renamed = { site: [[a]] };
    expect(held(renamed)).toEqual({ 'moved.jsonnet': ['Application web'], [WEB]: ['ConfigMap a'] });
    commit();
    rmSync(path(WEB));
    expect(held(renamed)).toEqual({});
  });

  test('is held on its way into and out of the bootstrap', () => {
    const { held } = projectWith({ web: [[a]], base: [[b, middleware('m')], { bootstrap: true }] });
    expect(held({ web: [[a], { bootstrap: true }], base: [[b, middleware('m')]] })).toEqual({
      'moved.jsonnet': ['ConfigMap b', 'Application root-resources', 'Application web'],
      'bootstrap/moved.jsonnet': ['Middleware m'],
      [WEB]: ['ConfigMap a'],
    });
  });

  test('is refused if its selector changes on the way, until it keeps that or takes another name', () => {
    const { held } = projectWith({ web: [[deployment('api')]] });
    const relabelled = (name) => ({ ...deployment('other'), metadata: { name } });
    expect(() => held({ site: [[relabelled('api')]] })).toThrow('keep the selector {"matchLabels":{"app":"api"}}');
    expect(held({ site: [[relabelled('api-2')]] })).toEqual({});
    expect(held({ site: [[deployment('api')]] })[WEB]).toEqual(['Deployment api']);
  });

  test('is held for both sides of a merge conflict, and a damaged file is named', () => {
    const { run, held, path } = projectWith({ web: [[a, b, c]] });
    const moved = { web: [[a]], db: [[b, c]] };
    const text = run(moved).tree[WEB];
    writeFileSync(path(WEB), text.replace(/^( {2}.*\n)( {2}.*\n)/m, '<<<<<<< HEAD\n$1=======\n$2>>>>>>> other\n'));
    expect(held(moved)).toEqual({ [WEB]: ['ConfigMap b', 'ConfigMap c'] });
    writeFileSync(path(WEB), text.replace('"metadata"', '"other"'));
    expect(() => run(moved)).toThrow('is damaged');
  });
});
