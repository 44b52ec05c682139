import {
  existsSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { workspaceOf } from '../../../src/constructs/declarations';
import { readTree, writeFiles } from '../../support/files';
import { freePorts } from '../../support/processes';
import { describeWith, findProgram, mustRun } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { archiveOf, startRepositories } from './repository';
import { chartFiles, errorsOf, pathWithHelm, releaseOf, template, withPath } from './support';

const NO_HELM = { env: { PATH: '' } };
const mainFor = (repo, version, values = {}) =>
  mainTs(`new HelmRelease(app, 'demo', ${JSON.stringify({ chart: { repo, name: 'demo', version }, values })});`);
const textOf = (project) => project.objects().find(({ kind }) => kind === 'ConfigMap').data.text;
const lockOf = (project) => JSON.parse(readFileSync(project.path('argosmith.lock'), 'utf8'));

describeWith(['helm'], 'a local chart', () => {
  const files = chartFiles({
    'files/a.txt': 'one\n',
    'templates/a.yaml': template('ConfigMap', 'a', 'files: {{ (.Files.Glob "**").AsConfig | quote }}'),
  });
  const dataOf = (release) => release.toJson()[0].data.files;

  test('is rendered once, and again after any edit', () => {
    const release = releaseOf(files);
    const file = join(workspaceOf(release).rootDir, 'chart/files/a.txt');
    expect([dataOf(release), withPath('', () => dataOf(release))]).toEqual(['a.txt: |\n  one', 'a.txt: |\n  one']);
    const { atime, mtime } = statSync(file);
    writeFileSync(file, 'two\n');
    utimesSync(file, atime, mtime);
    expect(errorsOf(() => withPath('', () => dataOf(release)))).toEqual([
      expect.stringMatching(/needs helm, which is not on PATH; install Helm 3 or 4/),
    ]);
    expect(dataOf(release)).toContain('two');
  });

  test('survives a damaged cache', () => {
    const release = releaseOf(files);
    const [before, cache] = [dataOf(release), join(workspaceOf(release).privateDir, 'cache/helm')];
    for (const name of readdirSync(cache))
      writeFileSync(join(cache, name), readFileSync(join(cache, name), 'latin1').replace('one', 'bad').slice(0, -1));
    expect(dataOf(release)).toBe(before);
  });

  test('gives the same as an archive, with CRLF line ends, with byte order marks and with ignored files', () => {
    const changed = (change) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text, path)]));
    const releases = [
      releaseOf({ 'demo.tgz': archiveOf(files) }, { chart: { path: 'demo.tgz' } }),
      releaseOf(changed((text) => text.replaceAll('\n', '\r\n'))),
      releaseOf(changed((text, path) => (path.endsWith('.yaml') ? Buffer.from(`\uFEFF${text}`, 'utf16le') : text))),
      releaseOf({
        ...files,
        'chart/.helmignore': '# scratch\n.helmignore\n*.bak\n/notes/\n',
        'chart/files/a.bak': 'x',
        'chart/notes/a': 'x',
        'chart/templates/.a.swp': '{{',
      }),
    ];
    expect(releases.map(dataOf)).toEqual(releases.map(() => 'a.txt: |\n  one'));
  });

  test('may hold packed subcharts, whose keys are checked too', () => {
    const subchart = archiveOf(
      chartFiles(
        { 'values.yaml': 'size: 1', 'templates/a.yaml': template('ConfigMap', 'a', 'files: "{{ .Values.size }}"') },
        { name: 'sub' },
      ),
    );
    const umbrella = chartFiles({ 'charts/sub-1.0.0.tgz': subchart });
    expect(dataOf(releaseOf(umbrella, { values: { sub: { size: 2 } } }))).toBe('2');
    expect(errorsOf(() => dataOf(releaseOf(umbrella, { values: { size: 2 } })))).toEqual([
      expect.stringContaining('use sub.size'),
    ]);
  });

  test.each([
    ['missing', /there is no chart at/],
    ['chart/files', /has no Chart.yaml/],
    ['cut.tgz', /is not a chart archive/],
    ['text.tgz', /is not a chart archive/],
    ['huge.tgz', /larger than the limit of 100 MiB/],
    ['loop', /leads back to a folder above/],
  ])('%s is refused', (path, pattern) => {
    const content = {
      'cut.tgz': () => archiveOf(files).subarray(0, 100),
      'text.tgz': () => gzipSync('text'),
      'huge.tgz': () => gzipSync(Buffer.alloc(101 << 20)),
    }[path];
    const release = releaseOf(
      { ...files, ...chartFiles({}, { folder: 'loop' }), ...(content && { [path]: content() }) },
      { chart: { path } },
    );
    symlinkSync('.', join(workspaceOf(release).rootDir, 'loop/again'));
    expect(errorsOf(() => release.toJson())).toEqual([expect.stringMatching(pattern)]);
  });
});

describeWith(['helm'], 'a chart in a repository', () => {
  let server;
  beforeAll(async () => void (server = await startRepositories()));
  afterAll(() => server.stop());
  const programs = [
    ['Helm 4', findProgram('helm') ?? 'helm'],
    ['Helm 3', process.env.ARGOSMITH_HELM3],
  ].filter(([, program]) => program);

  describe.each(
    programs.flatMap(([title, program], index) =>
      ['http', 'oci'].map((scheme) => [scheme, title, program, `${scheme}${index}`]),
    ),
  )('over %s with %s', (scheme, _title, program, name) => {
    const withHelm = () => ({ env: { PATH: pathWithHelm(program) } });

    test('is pinned, needs no network again, and may not change', () => {
      const repo = `${scheme}://${server.host}/${name}`;
      const digest = server.publish(name, '1.0.0');
      const project = createProject({ 'main.ts': mainFor(repo, '^1') });
      expect(project.cli(['synth'], withHelm())).toMatchObject({
        status: 0,
        stderr: expect.stringContaining(`downloading demo ^1 from ${repo}`),
      });
      const lock = {
        format: 2,
        charts: [{ repo, name: 'demo', version: '^1', resolved: '1.0.0', digest }],
        files: [],
        bases: [],
      };
      expect(lockOf(project)).toEqual(lock);

      server.publish(name, '1.1.0');
      const requests = server.requests();
      project.synth([], NO_HELM);
      project.write({ 'main.ts': mainFor(repo, '^1', { suffix: '!' }) });
      project.synth([], withHelm());
      expect([textOf(project), server.requests()]).toEqual(['1.0.0!', requests]);

      rmSync(project.path('.argosmith'), { recursive: true });
      project.synth([], withHelm());
      rmSync(project.path('.argosmith'), { recursive: true });
      server.publish(name, '1.0.0', 'tampered');
      expect(project.cli(['synth'], withHelm())).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(`but argosmith.lock pins ${digest}`),
      });
      expect([textOf(project), lockOf(project)]).toEqual(['1.0.0!', lock]);

      project.write({ 'main.ts': mainFor(repo, '9.9.9') });
      expect(project.cli(['synth'], withHelm())).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('has no chart demo of version 9.9.9'),
      });
      expect(lockOf(project)).toEqual(lock);
    });

    test("is fetched with helm's own credentials", () => {
      server.publish(`private/${name}`, '1.0.0');
      const repo = `${scheme}://${server.host}/private/${name}`;
      const project = createProject({ 'main.ts': mainFor(repo, '1.0.0') });
      expect(project.cli(['synth'], withHelm())).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/refuses access to demo\n.*sign in with: helm (repo add|registry login)/),
      });
      const signIn =
        scheme === 'oci' ? ['registry', 'login', server.host, '--plain-http'] : ['repo', 'add', 'mine', repo];
      mustRun(program, [...signIn, '--username=me', '--password-stdin'], { env: project.env, input: 'secret' });
      project.synth([], withHelm());
      expect(textOf(project)).toBe('1.0.0');
    });

    test('is fetched whatever other repositories helm knows', () => {
      const repo = `${scheme}://${server.host}/public/${name}`;
      const project = createProject({ 'main.ts': mainFor(repo, '^1') });
      const add = (alias, url) => mustRun(program, ['repo', 'add', alias, url], { env: project.env });
      server.publish(`other/${name}`, '9.0.0');
      server.publish(`public/${name}`, '1.0.0');
      add('other', `http://${server.host}/other/${name}`);
      project.synth([], withHelm());
      expect(textOf(project)).toBe('1.0.0');

      server.publish(`public/${name}`, '1.1.0');
      add('public', `http://${server.host}/public/${name}`);
      expect(project.cli(['update'], withHelm())).toMatchObject({ status: 0 });
      expect(lockOf(project).charts).toMatchObject([{ resolved: '1.1.0' }]);
    });
  });

  test('an unreachable repository is named', async () => {
    const repo = `http://127.0.0.1:${await freePorts(1)}`;
    const project = createProject({ 'main.ts': mainFor(repo, '1.0.0') });
    expect(project.cli(['synth'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/main.ts:4 .*demo cannot be downloaded from .*refused\n.*check the URL/),
    });
    expect(existsSync(project.path('argosmith.lock'))).toBe(false);
  });

  test('a stored archive that was tampered with is fetched again', () => {
    server.publish('stored', '1.0.0');
    const repo = `http://${server.host}/stored`;
    const project = createProject({ 'main.ts': mainFor(repo, '1.0.0') });
    project.synth();
    const folder = project.path('.argosmith/charts');
    writeFiles(folder, {
      [readdirSync(folder)[0]]: archiveOf(
        chartFiles({ 'templates/a.yaml': template('ConfigMap', 'a', 'text: tampered') }),
      ),
    });
    project.write({ 'main.ts': mainFor(repo, '1.0.0', { suffix: '!' }) });
    project.synth();
    expect(textOf(project)).toBe('1.0.0!');
  });

  test('the lock file follows main.ts, and check writes nothing', () => {
    for (const version of ['1.0.0', '2.0.0']) server.publish('follow', version);
    const repo = `http://${server.host}/follow`;
    const project = createProject({ 'main.ts': mainFor(repo, '1.0.0') });
    project.synth();
    rmSync(project.path('.argosmith'), { recursive: true });
    expect([project.cli(['check']).status, existsSync(project.path('.argosmith'))]).toEqual([0, false]);

    project.write({ 'main.ts': mainFor(repo, '2.0.0') });
    expect(project.cli(['check'])).toMatchObject({
      status: 1,
      output: expect.stringContaining('argosmith.lock has no pin for demo 2.0.0'),
    });
    project.synth();
    expect(lockOf(project).charts.map(({ resolved }) => resolved)).toEqual(['2.0.0']);
    project.write({ 'main.ts': mainTs('') });
    expect(project.cli(['check'])).toMatchObject({
      status: 1,
      output: expect.stringContaining('nothing uses the pin of demo 2.0.0'),
    });
  });

  test.each([
    ['{"format": 1, "charts": [{', 'is damaged'],
    ['{"format": 3}', 'newer format'],
  ])('the lock file %j is an error, and stays', (text, message) => {
    const project = createProject({
      'main.ts': mainFor(`http://${server.host}/none`, '1.0.0'),
      'argosmith.lock': text,
    });
    for (const command of ['synth', 'update'])
      expect(project.cli([command])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
    expect(readFileSync(project.path('argosmith.lock'), 'utf8')).toBe(text);
  });

  test('update moves a pin within its range and shows what changes', () => {
    server.publish('update', '1.0.0');
    const project = createProject({ 'main.ts': mainFor(`http://${server.host}/update`, '^1', { suffix: '!' }) });
    project.synth();
    expect(project.cli(['update'])).toMatchObject({ status: 0, stdout: 'demo ^1: 1.0.0 is the latest that fits\n' });
    expect(project.cli(['update', 'dmeo'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('did you mean demo?'),
    });

    for (const version of ['1.1.0', '2.0.0']) server.publish('update', version);
    const [dist, shown] = [
      readTree(project.path('dist')),
      expect.stringMatching(/1.0.0 -> 1.1.0[^]*ConfigMap default\/a[^]*1.1.0!/),
    ];
    expect(project.cli(['update', '--dry-run'])).toMatchObject({ status: 1, stdout: shown });
    expect(lockOf(project).charts[0].resolved).toBe('1.0.0');
    expect(project.cli(['update', 'demo'])).toMatchObject({ status: 0, stdout: shown });
    expect(readTree(project.path('dist'))).toEqual(dist);
    project.synth([], NO_HELM);
    expect(textOf(project)).toBe('1.1.0!');

    const lock = lockOf(project);
    server.publish('update', '1.2.0', '', {
      'values.yaml': '',
      'templates/a.yaml': template('ConfigMap', 'a', 'text: fixed'),
    });
    expect(project.cli(['update'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('values.suffix has no effect in chart demo 1.2.0'),
    });
    expect(lockOf(project)).toEqual(lock);
  });

  test('update takes another archive of the same version only when told to', () => {
    server.publish('replaced', '1.0.0');
    const project = createProject({ 'main.ts': mainFor(`http://${server.host}/replaced`, '1.0.0') });
    project.synth();
    const digest = server.publish('replaced', '1.0.0', 'replaced');
    expect(project.cli(['update'])).toMatchObject({ status: 1, stderr: expect.stringContaining('--accept-digest') });
    expect(project.cli(['update', '--accept-digest']).status).toBe(0);
    expect(lockOf(project).charts[0].digest).toBe(digest);
  });
});
