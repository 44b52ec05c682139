import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceOf } from '../../../src/constructs/declarations';
import { describeWith, mustRun } from '../../support/programs';
import { archiveOf, startRepositories } from './repository';
import { chartFiles, errorsOf, releaseOf, template, withPath } from './support';

describeWith(['helm'], 'an umbrella chart', () => {
  let server;
  beforeAll(async () => {
    server = await startRepositories();
    for (const version of ['1.0.0', '1.1.0', '2.0.0']) server.publish('r', version);
    jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  });
  afterAll(() => server.stop());

  const umbrella = (range, files = {}, repository = `http://${server.host}/r`) =>
    chartFiles(
      { 'values.yaml': 'demo: {suffix: "!"}', ...files },
      { name: 'shop', metadata: `dependencies: [{name: demo, version: "${range}", repository: "${repository}"}]` },
    );
  const lockedAt = (version) => ({ 'Chart.lock': `dependencies: [{name: demo, version: ${version}}]` });
  const vendored = (version) => ({
    [`charts/demo-${version}.tgz`]: archiveOf(
      chartFiles({ 'templates/a.yaml': template('ConfigMap', 'a', 'text: vendored') }, { version }),
    ),
  });
  const textOf = (release) => release.find({ kind: 'ConfigMap' }).data.text;

  test.each([
    ['the version of Chart.lock', '^1', lockedAt('1.0.0'), '1.0.0!'],
    ['the newest that fits without one', '^1', {}, '1.1.0!'],
    [
      'the version of a Chart.yaml that has moved on',
      '2.0.0',
      { ...lockedAt('1.0.0'), ...vendored('1.0.0') },
      '2.0.0!',
    ],
    ['the archive that it has', '^1', { ...lockedAt('1.0.0'), ...vendored('1.0.0') }, 'vendored'],
  ])('gets %s', (_title, range, files, text) => {
    expect(textOf(releaseOf(umbrella(range, files)))).toBe(text);
  });

  test('pins its dependency, then needs neither network nor helm, and stays as it is', () => {
    const release = releaseOf(umbrella('^1', lockedAt('1.0.0'), `oci://${server.host}/r`));
    const { rootDir } = workspaceOf(release);
    expect(textOf(release)).toBe('1.0.0!');
    expect(JSON.parse(readFileSync(join(rootDir, 'argosmith.lock'), 'utf8')).charts).toMatchObject([
      { name: 'demo', resolved: '1.0.0' },
    ]);
    expect(withPath('', () => textOf(release))).toBe('1.0.0!');
    expect(existsSync(join(rootDir, 'chart/charts'))).toBe(false);
  });

  test('does not use an archive that git ignores, which another clone lacks', () => {
    const release = releaseOf({ ...umbrella('1.0.0', vendored('1.0.0')), '.gitignore': '*.tgz' });
    mustRun('git', ['init', '-q', workspaceOf(release).rootDir]);
    expect(textOf(release)).toBe('1.0.0!');
  });

  test('gets a folder beside it, with what that depends on', () => {
    const outer = chartFiles(
      {},
      {
        folder: 'outer',
        name: 'outer',
        metadata: 'dependencies: [{name: shop, version: 1.0.0, repository: "file://../chart"}]',
      },
    );
    expect(textOf(releaseOf({ ...umbrella('2.0.0'), ...outer }, { chart: { path: 'outer' } }))).toBe('2.0.0!');
  });

  test.each([
    ['@stable', /only this machine may know; give its URL/],
    ['file://.', /depends on itself/],
  ])('is refused for the repository %s', (repository, message) => {
    expect(errorsOf(() => textOf(releaseOf(umbrella('1.0.0', {}, repository))))).toEqual([
      expect.stringMatching(message),
    ]);
  });

  test('is rendered for a test without a pin, and nothing is written', () => {
    const release = releaseOf(umbrella('^1'));
    expect(release.node.root.render().objects.find(({ kind }) => kind === 'ConfigMap').data.text).toBe('1.1.0!');
    for (const name of ['argosmith.lock', '.argosmith'])
      expect(existsSync(join(workspaceOf(release).rootDir, name))).toBe(false);
  });
});
