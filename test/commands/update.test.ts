import { readFileSync } from 'node:fs';
import { ARGOCD_VERSION } from '../../src/model/versions';
import { startRepositories } from '../sources/helm/repository';
import { template } from '../sources/helm/support';
import { REPO_PROPS } from '../support/app';
import { describeWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

describeWith(['helm', 'git'], 'newer versions', () => {
  let server;
  let repo;
  beforeAll(async () => {
    server = await startRepositories();
    repo = `http://${server.host}/charts`;
    for (const version of ['1.0.0', '1.1.0', '2.0.0', '3.0.0-rc.1']) server.publish('charts', version);
  });
  afterAll(() => server?.stop());

  const release = (scope, version, more = '') =>
    `new HelmRelease(${scope}, 'demo', { chart: { repo: '${repo}', name: 'demo', version: ${version} }, ${more} });`;
  const clusters = (staging, prod) =>
    `${release("new Cluster(app, 'staging')", staging)}\n${release("new Cluster(app, 'prod')", prod)}`;
  const read = (project, path) => readFileSync(project.path(path), 'utf8');
  const pinned = (project) => JSON.parse(read(project, 'argosmith.lock')).charts.map(({ resolved }) => resolved);

  function committed(body, files = {}) {
    const project = createProject({ 'main.ts': mainTs(body), ...files });
    project.git('init');
    project.synth();
    project.git('add', '-A');
    project.git('commit', '-m', 'Start');
    return project;
  }

  test('outdated lists charts, those that Argo CD renders too, and URLs with other content', () => {
    const url = `http://${server.host}/install.yaml`;
    server.serve('install.yaml', template('ConfigMap', 'b', 'a: one'));
    const project = committed(`${clusters("'^1'", "'1.0.0'")}\n${release('app', "'1.1.0'", "renderedBy: 'argocd'")}
      new ArgoCd(app, 'argocd');
      new Manifests(app, 'install', { url: '${url}' });`);
    server.serve('install.yaml', template('ConfigMap', 'b', 'a: two'));
    const { status, stdout } = project.cli(['outdated', 'demo', 'install', '--format', 'json']);
    const digest = expect.stringMatching(/^sha256:\w{12}$/);
    expect([status, JSON.parse(stdout).outdated]).toEqual([
      1,
      [
        { name: url, current: digest, wanted: digest, latest: digest, usedBy: ['install'] },
        { name: 'demo', current: '1.1.0', wanted: '1.1.0', latest: '2.0.0', usedBy: ['demo', 'staging/demo'] },
        { name: 'demo', current: '1.0.0', wanted: '1.0.0', latest: '2.0.0', usedBy: ['prod/demo'] },
      ],
    ]);
    expect(project.git('status', '--porcelain')).toBe('');

    expect(project.cli(['update', 'install'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('update install --accept-digest'),
    });
    expect(project.cli(['update', 'install', '--accept-digest']).stdout).toContain('data.a: one -> two');
    expect(project.cli(['outdated', 'install'])).toMatchObject({ status: 0, stdout: 'everything is up to date\n' });
  });

  test("Argo CD moves to the latest patch of its minor version that its image's registry has", () => {
    const [minor, patch] = ARGOCD_VERSION.split(/(?=\.\d+$)/);
    const newer = `${minor}.${Number(patch.slice(1)) + 2}`;
    server.serve(
      'v2/argocd/tags/list',
      JSON.stringify({ tags: ['latest', ARGOCD_VERSION, newer, `${minor}.999-rc1`, 'v9.0.0'] }),
    );
    const main = (version, image = 'argocd') =>
      `new ArgoCd(app, 'argocd', { version: '${version}', values: { global: { image: { repository: '${server.host}/${image}' } } } });`;
    const project = committed(main(ARGOCD_VERSION));
    expect(project.cli(['outdated']).stdout).toMatch(
      new RegExp(`Argo CD +${ARGOCD_VERSION} +${ARGOCD_VERSION} +${newer} +argocd`),
    );
    expect(project.cli(['update', '--latest']).stdout).toContain(`/argocd: ${ARGOCD_VERSION} -> ${newer}`);
    expect([read(project, 'main.ts'), project.git('status', '--porcelain')]).toEqual([
      mainTs(main(newer)),
      ' M main.ts\n',
    ]);

    project.write({ 'main.ts': mainTs(main(`${minor}.0`, 'gone')) });
    expect(project.cli(['outdated'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(ARGOCD_VERSION),
      stderr: expect.stringContaining('cannot be listed (HTTP status 404)'),
    });
  });

  test('outdated goes on past a repository that fails', () => {
    const gone = release("new Cluster(app, 'a')", "'1.0.0'").replace('/charts', '/gone');
    const project = createProject({ 'main.ts': mainTs(`${gone}\n${release("new Cluster(app, 'b')", "'1.0.0'")}`) });
    expect(project.cli(['outdated'])).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/demo +1.0.0 +1.0.0 +2.0.0 +b\/demo/),
      stderr: expect.stringMatching(/error .*a\/demo.*\/gone/),
    });
  });

  test.each([
    [
      'versions.ts',
      "require('./versions').demo",
      "// Was 1.0.0 for long.\nexport const other = '1.0.0', demo = 'HERE';\n",
    ],
    ['versions.json', "require('./versions.json').demo", '\uFEFF{ "ü": "1.0.0",\r\n\t"demo":"HERE" }'],
    [
      'versions.yaml',
      "require('cdk8s').Yaml.load('versions.yaml')[0].demo",
      'other: 1.0.0\r\ndemo:   HERE # 1.0.0\r\n',
    ],
  ])('update --latest moves a version in %s, and no other byte', (file, expression, text) => {
    const project = committed(release('app', expression), { [file]: text.replace('HERE', '1.0.0') });
    expect(project.cli(['update', '--latest', '--dry-run'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('data.text: 1.0.0 -> 2.0.0'),
    });
    expect(project.git('status', '--porcelain')).toBe('');
    expect(project.cli(['update', '--latest']).status).toBe(0);
    expect([read(project, file), pinned(project)]).toEqual([text.replace('HERE', '2.0.0'), ['2.0.0']]);
    expect(project.git('diff', '--name-only')).toBe(`argosmith.lock\n${file}\n`);
  });

  test('--cluster moves one cluster, and diff --from shows what a promotion would change', () => {
    const project = committed(clusters("'1.0.0'", "'1.0.0'"));
    expect(project.cli(['diff', '--from', 'staging', '--to', 'prod'])).toMatchObject({
      status: 0,
      stdout: 'prod made like staging: no differences\n',
    });
    expect(project.cli(['update', '--latest', '--cluster', 'staging']).status).toBe(0);
    expect([read(project, 'main.ts'), pinned(project)]).toEqual([
      mainTs(clusters("'2.0.0'", "'1.0.0'")),
      ['1.0.0', '2.0.0'],
    ]);
    expect(project.cli(['diff']).stdout).toMatch(/^Versions\n~ demo: 1.0.0 -> 2.0.0 {2}MAJOR {2}\[staging\]\n\n/);
    expect(project.cli(['diff', '--from', 'staging', '--to', 'prod'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /^Versions\n~ demo: 1.0.0 -> 2.0.0[^]*data.text: 1.0.0 -> 2.0.0\n\nprod made like staging: 1 changed\n$/,
      ),
    });
    expect(project.cli(['diff', '--from', 'stagin', '--to', 'prod'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('did you mean staging?'),
    });
  });

  test('--cluster refuses a version that is shared, and a computed one stays', () => {
    const project = committed(`const version = '1.0.0';\n${clusters('version', 'version')}`);
    expect(project.cli(['update', '--latest', '--cluster', 'staging'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('the version of demo in main.ts:4 is shared with prod/demo'),
    });
    expect(project.git('status', '--porcelain')).toBe('');
    project.write({ 'main.ts': mainTs(release('app', "[1, 0, 0].join('.')")) });
    expect(project.cli(['update', '--latest'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("write the version out, as '2.0.0'"),
    });
  });

  test('update leads with what Argo CD will delete', () => {
    server.publish('shrinks', '1.0.0', '', { 'templates/b.yaml': template('ConfigMap', 'b', 'a: b') });
    const project = createProject({
      'main.ts': mainTs(release('app', "'^1'").replace('/charts', '/shrinks'), JSON.stringify(REPO_PROPS)),
    });
    project.synth();
    server.publish('shrinks', '1.1.0');
    expect(project.cli(['update']).stdout).toContain('\n\nDeleted\n- ConfigMap default/b  PRUNED');
  });

  test("a new version's report names values that stopped working, and defaults that are in force", () => {
    const chart = (version, values, ...lines) =>
      server.publish('values', version, '', {
        'values.yaml': values,
        'templates/a.yaml': template('ConfigMap', 'a', ...lines),
      });
    const common = ['size: {{ .Values.size }}', 'mode: {{ .Values.mode }}'];
    chart('1.0.0', 'size: small\nmode: safe\nhost: x', ...common, 'host: {{ .Values.host }}');
    chart('2.0.0', 'size: large\nmode: fast\nhostname: x', ...common, 'host: {{ .Values.hostname }}');
    const main = (version) =>
      release('app', version, "values: { size: 'tiny', host: 'mine' }").replace('/charts', '/values');
    const project = committed(main("'1.0.0'"));
    expect(project.cli(['update', '--latest'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('values.host has no effect'),
    });
    expect(project.git('status', '--porcelain')).toBe('');

    project.write({ 'main.ts': mainTs(main("'2.0.0'")) });
    project.git('clean', '-fdx', '.argosmith');
    const { verdict, entries } = JSON.parse(project.cli(['diff', '--format', 'json']).stdout);
    const on = (topic) => entries.find((entry) => entry.topic === topic);
    expect(verdict).toBe('blocked');
    expect(on('dead-value').details[0]).toContain('values.host has no effect in chart demo 2.0.0');
    expect(on('default').details).toEqual(['~ mode: safe -> fast', '+ new keys: hostname']);
    expect(on('object').fields).toContainEqual({ path: 'data.host', before: 'mine', after: 'x' });
    expect(pinned(project)).toEqual(['1.0.0']);
  });
});
