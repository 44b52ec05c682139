import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startRepositories } from '../../sources/helm/repository';
import { readTree } from '../../support/files';
import { eventually, startProcess } from '../../support/processes';
import { describeWith } from '../../support/programs';
import { CLI, mainTs } from '../../support/project';
import { typedProject } from './project';

describeWith(['helm'], 'types of a chart from a repository', () => {
  let repositories;
  const chart = (version) => `{ repo: 'http://${repositories.host}/charts', name: 'demo', version: ${version} }`;
  const release = (version, values = '{}') =>
    `new HelmRelease(app, 'demo', { chart: ${chart(version)}, values: ${values} });`;
  const typesOf = (project) => Object.values(readTree(project.path('imports/values'))).join('');
  beforeAll(async () => {
    repositories = await startRepositories();
    repositories.publish('charts', '1.0.0');
  });
  afterAll(() => repositories.stop());

  test('follow a pin that update moves, and a version that it rewrites', () => {
    const [ranged, exact] = ["'^1'", "'1.0.0'"].map((version) => typedProject({ 'main.ts': mainTs(release(version)) }));
    repositories.publish('charts', '1.1.0', 'new', { 'values.yaml': 'suffix: ""\nadded: 1' });
    expect(typesOf(ranged) + typesOf(exact)).not.toContain('added');
    expect([ranged.cli(['update']).status, exact.cli(['update', '--latest']).status]).toEqual([0, 0]);
    for (const project of [ranged, exact]) expect(typesOf(project)).toContain('readonly added?');
    expect(readdirSync(exact.path('imports/values'))).toEqual([
      '.gitattributes',
      expect.stringMatching(/^demo-1.1.0-/),
    ]);
  });

  test('hold for a version in a variable too', () => {
    const main = (values) =>
      mainTs(`let version = '1.0.0';\n${release('version')}\nconst unused = () => ${release('version', values)}`);
    const project = typedProject({ 'main.ts': main("{ suffix: 'a' }") });
    project.synth();
    project.write({ 'main.ts': main("{ sufix: 'a' }") });
    expect(project.cli(['synth']).stderr).toContain('did you mean suffix?');
  });

  test('follow main.ts under --watch, which then rests', async () => {
    const project = typedProject({ 'main.ts': mainTs(release("'1.0.0'")) });
    repositories.publish('charts', '0.9.0', 'old', { 'values.yaml': 'suffix: ""\nearly: 1' });
    const watcher = startProcess(process.execPath, [CLI, 'synth', '--watch'], { cwd: project.dir, env: project.env });
    try {
      await eventually(() => expect(watcher.log()).toContain('files added'));
      project.write({ 'main.ts': mainTs(release("'0.9.0'")) });
      await eventually(() => expect(watcher.log()).toContain('changed 1'));
      expect(typesOf(project)).toContain('readonly early?');
      await eventually(async () => {
        const log = watcher.log();
        await sleep(1000);
        expect(watcher.log()).toBe(log);
      }, 10_000);
    } finally {
      await watcher.stop();
    }
  });
});
