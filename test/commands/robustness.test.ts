import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { REPO, readTree } from '../support/files';
import { describeWith, run, testWith } from '../support/programs';
import { CLI, createProject, mainTs } from '../support/project';

const KILLS = Number(process.env.ARGOSMITH_KILLS ?? 20);

/** Every edition differs from the last in added, changed and removed files, across folders. */
const mainOf = (edition, padding = 0) => ({
  'main.ts': mainTs(
    `for (let i = ${edition}; i < ${edition} + 40; i++) {
      const chart = new Chart(app, 'c' + i, { namespace: 'n' + i });
      new ApiObject(chart, 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { edition: '${edition}' + ' '.repeat(i === 30 ? ${padding} : 0) } });
    }
    new ApiObject(new Chart(app, 'keys'), 'a', { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { edition: '${edition}', key: SecretValue.generated() } });
    console.log('synth starts');`,
    "{ repo: { url: 'https://git.example.com/a.git' } }",
  ),
});
const start = (project) =>
  spawn(process.execPath, [CLI, 'synth'], {
    cwd: project.dir,
    env: { ...process.env, ...project.env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });

testWith(
  ['git'],
  `killed at ${KILLS} random moments, synth leaves the old output or the new, and keeps its secrets`,
  async () => {
    const project = createProject();
    project.git('init', '-q');
    const editions = [];
    let duration;
    for (const edition of [0, 1]) {
      project.write(mainOf(edition));
      const child = start(project);
      const began = await once(child.stdout, 'data').then(() => Date.now());
      await once(child, 'exit');
      duration = Date.now() - began;
      editions.push(JSON.stringify(project.dist()));
    }

    let current = 1;
    for (const share of fc.sample(fc.nat(1200), { seed: 1, numRuns: KILLS, unbiased: true })) {
      project.write(mainOf(1 - current));
      const child = start(project);
      const exited = once(child, 'exit');
      await once(child.stdout, 'data');
      await sleep((duration * share) / 1000);
      child.kill('SIGKILL');
      await exited;
      // Of a local Secret, git may take only the link.
      const taken = project.git('ls-files', '--others', '--exclude-standard').split('\n');
      const secrets = taken.filter((path) => /secret\.yml|secrets\.json|#local/.test(path));
      expect(secrets.filter((path) => !lstatSync(project.path(path)).isSymbolicLink())).toEqual([]);
      // Between the writer's two renames the folder is aside, whole, until the next run puts it back.
      const isAside = !readdirSync(project.dir).includes('dist');
      current = editions.indexOf(
        JSON.stringify(isAside ? readTree(project.path('.dist.argosmith-staging/old')) : project.dist()),
      );
      expect(current).not.toBe(-1);
    }
    project.write(mainOf(0));
    project.synth();
    expect(JSON.stringify(project.dist())).toBe(editions[0]);
  },
  900_000,
);

test('several first runs at once agree on one secret', async () => {
  const project = createProject(mainOf(0));
  const statuses = await Promise.all([1, 2, 3, 4].map(async () => (await once(start(project), 'exit'))[0]));
  expect(statuses).toEqual([0, 0, 0, 0]);
  expect(project.synth()).toContain('is up to date');
});

describeWith(['sh'], 'a disk that takes no more', () => {
  test('leaves the output as it was', () => {
    const project = createProject(mainOf(0));
    project.synth();
    const before = project.dist();
    project.write(mainOf(1, 200_000));
    const result = run('sh', ['-c', 'ulimit -f 100; exec "$0" "$1" synth', process.execPath, CLI], {
      cwd: project.dir,
      env: project.env,
    });
    expect(result).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('could not be written, and is as it was'),
    });
    expect([project.dist(), readdirSync(project.dir).filter((name) => name.includes('staging'))]).toEqual([before, []]);
  });
});

describeWith(['helm'], 'the cache', () => {
  const chart = readTree(`${REPO}/test/fixtures/small-argo-cd`);
  const filesOf = (state) => ({
    ...Object.fromEntries(
      Object.entries(chart).map(([path, text]) => [
        `chart/${path}`,
        text
          .replaceAll('argocd:1', `argocd:${state.template}`)
          .replace('served: true', `served: true\n      deprecated: ${state.crd % 2 === 0}`),
      ]),
    ),
    'chart/files/note.txt': `note ${state.chartFile}`,
    'chart/templates/note.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: note}\ndata: {note: {{ .Files.Get "files/note.txt" }}, kube: {{ .Capabilities.KubeVersion.Version }}}\n',
    'values.yaml': `server: {replicas: ${state.valuesFile}}`,
    'raw.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: raw}\ndata: {a: x${state.yaml}}`,
    'imported.ts': `export default 'x${state.imported}';`,
    'secret.txt': `not-a-real-secret-${state.secret}`,
    'main.ts': `import imported from './imported';\n${mainTs(
      `new ArgoCd(app, 'argocd', { hostname: 'h${state.prop}.example.com', tls: false, chart: { path: 'chart' }, valuesFiles: ['values.yaml'], values: { configs: { cm: { 'ui.bannercontent': imported + ${state.values} } } },
        repositories: [{ url: 'https://git.example.com/a.git', password: SecretValue.fromFile('secret.txt') }] });
      new Manifests(app, 'raw', { path: 'raw.yaml' });`,
      `{ kubernetesVersion: '1.3${state.kubernetes}' }`,
    )}`,
  });

  test('never changes a result, through random edits, damage and another build of argosmith', () => {
    const state = {
      prop: 1,
      values: 1,
      valuesFile: 1,
      template: 1,
      crd: 1,
      chartFile: 1,
      yaml: 1,
      imported: 1,
      secret: 1,
      kubernetes: 1,
      build: 1,
      damage: 1,
    };
    const [warm, cold] = [createProject(), createProject()];
    // A build that writes CRDs differently, as a later version might.
    const bundles = ['start', 'index', 'tasks'].map((name) => [
      `own/lib/${name}.js`,
      readFileSync(`${REPO}/lib/${name}.js`, 'utf8'),
    ]);
    const rebuilt = (code) =>
      code
        .replace(/sha256\("[0-9a-f]{64}"/g, `$& + "${state.build}"`)
        .replace('.sort(compareKeys)', state.build % 2 ? '$&' : '$&.reverse()');
    const buildOf = () => ({
      'own/package.json': readFileSync(`${REPO}/package.json`),
      'own/bin/argosmith.js': readFileSync(CLI),
      ...Object.fromEntries(bundles.map(([path, code]) => [path, rebuilt(code)])),
    });
    expect(rebuilt(bundles[1][1])).toMatch(/^(?=.*[0-9a-f]{64}" \+ "1")(?=.*\.sort\(compareKeys\))/s);

    const keys = Object.keys(state);
    const edits = fc.sample(fc.shuffledSubarray(keys, { minLength: keys.length }), { seed: 1, numRuns: 2 }).flat();
    for (const [index, edit] of ['prop', ...edits].entries()) {
      state[edit] = (state[edit] % 3) + 1;
      const entries =
        edit === 'damage'
          ? ['.argosmith/cache', 'own/.argosmith/cache'].flatMap((folder) =>
              readdirSync(warm.path(folder), { recursive: true }).map((path) => warm.path(folder, path)),
            )
          : [];
      for (const file of entries.filter((path) => statSync(path).isFile()))
        writeFileSync(file, readFileSync(file, 'latin1').replace(/Namespaced|argocd|$/, 'damaged'), 'latin1');
      rmSync(cold.path('.argosmith'), { recursive: true, force: true });
      for (const project of [warm, cold]) {
        project.write({
          ...filesOf(state),
          ...buildOf(),
          ...(index === 0
            ? Object.fromEntries(
                Object.entries(readTree(`${REPO}/imports/data`)).map(([path, text]) => [
                  `own/imports/data/${path}`,
                  text,
                ]),
              )
            : {}),
        });
        const result = run(process.execPath, ['own/bin/argosmith.js', 'synth'], {
          cwd: project.dir,
          env: { ...project.env, NODE_PATH: `${REPO}/node_modules` },
        });
        expect({ edit, ...result }).toMatchObject({ status: 0 });
      }
      expect({ edit, dist: warm.dist() }).toEqual({ edit, dist: cold.dist() });
    }
  }, 300_000);
});
