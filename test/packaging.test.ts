// Installs the package as a user would. That reaches the npm registry, so it runs only under ARGOSMITH_PACKAGING.

import { readdirSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { filesOf } from './docs/pages';
import { API_SERVER_PROGRAMS, startApiServer } from './support/api-server';
import { writeFiles, REPO, readTree, tempFolder } from './support/files';
import { describeWith, mustRun } from './support/programs';
import { createProject } from './support/project';

const MINUTES = 60_000;

describeWith(['ARGOSMITH_PACKAGING', 'npm', ...API_SERVER_PROGRAMS], 'the package, outside the checkout', () => {
  const sources = {};
  let npmSettings;
  let packed;
  let server;

  /** Runs programs as a user with a home folder of their own and this machine's npm settings. */
  function newUser() {
    const inherited = Object.keys(process.env).filter((name) => /^npm_(?!config_(registry|cafile|.*proxy))/.test(name));
    const env = {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      ...createProject().env,
      ...npmSettings,
    };
    env.PATH = process.env.PATH.split(':')
      .filter((folder) => !folder.includes('node_modules'))
      .join(':');
    return (cwd, program, ...args) =>
      mustRun(
        program,
        program === 'git' ? ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args] : args,
        { cwd, env },
      );
  }

  beforeAll(async () => {
    const setting = (name) => mustRun('npm', ['config', 'get', name]).trim();
    npmSettings = {
      npm_config_userconfig: setting('userconfig'),
      npm_config_cache: setting('cache'),
      npm_config_prefer_offline: 'true',
    };
    // A copy, since packing rebuilds lib/ while other tests use it.
    const [copy, user] = [tempFolder(), newUser()];
    const files = mustRun('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: REPO }).split(
      '\0',
    );
    for (const file of files.filter((path) => path && existsSync(join(REPO, path))))
      cpSync(join(REPO, file), join(copy, file));
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Copy'],
    ])
      user(copy, 'git', ...args);
    user(copy, 'npm', 'ci');
    [packed] = Object.values(JSON.parse(user(copy, 'npm', 'pack', '--json')));
    sources.archive = join(copy, packed.filename);
    sources.git = `git+${pathToFileURL(copy)}`;
    server = await startApiServer();
  }, 10 * MINUTES);
  afterAll(() => server?.stop());

  test('holds the build and its sources, and nothing else', () => {
    const paths = packed.files.map(({ path }) => path);
    expect(paths).toEqual(
      expect.arrayContaining([
        'bin/argosmith.js',
        'lib/start.js',
        'lib/index.js',
        'lib/tasks.js',
        'lib/types/src/index.d.ts',
        'LICENSE',
      ]),
    );
    expect(
      paths.filter(
        (path) =>
          !/^(bin\/|lib\/|imports\/|docs\/|presets\/|src\/|charts\/|scripts\/build|tsconfig|\w+\.md$|LICENSE$|package\.json$)/.test(
            path,
          ),
      ),
    ).toEqual([]);
  });

  test.each([
    ['npx, from the archive', 'archive', false],
    ['npx, from a git URL', 'git', false],
    ['npm install, from the archive', 'archive', true],
  ])(
    'through %s, init and synth give a dist that applies',
    (_title, kind, isInstalledFirst) => {
      const [dir, clone, user] = [tempFolder(), tempFolder(), newUser()];
      user(dir, 'git', 'init', '-q');
      if (isInstalledFirst) user(dir, 'npm', 'install', '--prefix', '.', sources[kind]);
      const npx = isInstalledFirst
        ? ['--no-install']
        : ['--yes', '--allow-git=all', '--ignore-scripts', '--package', sources[kind]];
      user(dir, 'npx', ...npx, 'argosmith', 'init', '--yes', '--repo', 'https://git.example.com/me/lab.git');
      expect(JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')).dependencies.argosmith).toMatch(
        /^file:.*\.tgz$/,
      );

      user(dir, 'npx', '--no-install', 'cdk8s', 'synth', '--no-check-upgrade');
      const dist = readTree(join(dir, 'dist'));
      expect(user(dir, 'npx', '--no-install', 'argosmith', 'synth')).toContain('up to date');
      user(dir, 'npx', '--no-install', 'tsc', '--noEmit');
      expect(server.kubectl(['apply', '-f', 'dist'], { cwd: dir })).toMatchObject({ status: 0 });

      for (const args of [
        ['add', '-A'],
        ['commit', '-qm', 'Start'],
        ['clone', '-q', '.', clone],
      ])
        user(dir, 'git', ...args);
      const stranger = newUser();
      stranger(clone, 'npm', 'ci');
      stranger(clone, 'npx', '--no-install', 'argosmith', 'check');
      user(clone, 'npm', 'run', 'synth');
      expect(readTree(join(clone, 'dist'))).toEqual(dist);
    },
    10 * MINUTES,
  );

  test(
    "a chart library, written from the guide, passes its own test and works in a user's project",
    () => {
      const { 'main.ts': main, ...files } = filesOf('docs/guides/write-a-chart.md');
      const [library, dir, user] = [tempFolder(files), tempFolder(), newUser()];
      user(dir, 'npx', '--yes', '--package', sources.archive, 'argosmith', 'init', '--yes', '--repo', 'none');
      const archive = join(dir, 'vendor', readdirSync(join(dir, 'vendor'))[0]);
      user(library, 'npm', 'install', '--save-dev', archive, 'cdk8s', 'constructs', 'typescript', 'jest');
      user(library, 'npm', 'test');
      user(library, 'npm', 'pack');

      user(dir, 'npm', 'install', join(library, 'example-charts-1.0.0.tgz'));
      writeFiles(dir, { 'main.ts': main });
      user(dir, 'npx', '--no-install', 'argosmith', 'synth');
      expect(readFileSync(join(dir, 'dist/50-deployment_shop_shop.yaml'), 'utf8')).toContain(
        'registry.example.com/shop:1.0',
      );
      writeFiles(dir, { 'main.ts': main.replace('registry.example.com', 'example.com') });
      expect(() => user(dir, 'npx', '--no-install', 'argosmith', 'synth')).toThrow(
        /main.ts:5 .*pulls.*\[own-registry\]/,
      );
    },
    10 * MINUTES,
  );
});
