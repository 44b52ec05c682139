// Real Renovate with the preset. It may talk to loopback only, and extends no preset of others.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import preset from '../../../presets/renovate.json';
import { toYaml } from '../../../src/base/yaml/write';
import { diffObjects } from '../../../src/commands/diff/objects';
import { entriesOf } from '../../../src/commands/diff/report/entries';
import { toMarkdown } from '../../../src/commands/diff/report/markdown';
import { reportOf } from '../../../src/commands/diff/report/model';
import { ARGOCD_VERSION } from '../../../src/model/versions';
import { archiveOf, startRepositories } from '../../sources/helm/repository';
import { chartFiles, template } from '../../sources/helm/support';
import { configMap } from '../../support/app';
import { tempFolder } from '../../support/files';
import { deployment } from '../../support/objects';
import { eventually, freePorts, startProcess } from '../../support/processes';
import { describeWith, mustRun, testWith } from '../../support/programs';
import { createProject } from '../../support/project';
import { startGitea } from './gitea';
import { cloneOf, readYaml, runOnGitHub } from './runner';

const MINUTES = 60_000;

/** Gives its report. */
function renovate(cwd, config) {
  const home = tempFolder();
  const RENOVATE_CONFIG = JSON.stringify({
    onboarding: false,
    baseDir: home,
    reportType: 'file',
    reportPath: join(home, 'report.json'),
    fetchChangeLogs: 'off',
    enabledManagers: ['custom.regex', 'kubernetes'],
    hostRules: [{ enabled: false }, { matchHost: '127.0.0.1', enabled: true, insecureRegistry: true }],
    ...config,
  });
  mustRun(process.env.ARGOSMITH_RENOVATE, [], { cwd, env: { HOME: home, RENOVATE_CONFIG, no_proxy: '127.0.0.1' } });
  return JSON.parse(readFileSync(join(home, 'report.json'), 'utf8'));
}

testWith(
  ['git', 'ARGOSMITH_RENOVATE'],
  'Renovate finds every form, and nothing in comments',
  () => {
    const project = createProject({
      'renovate.json': JSON.stringify(preset),
      'dist/a.yaml': JSON.stringify(deployment('a')),
      'versions.yaml': '# renovate: datasource=docker depName=example.com/data\nstaging: 1.2.3\nprod: 1.2.2\n',
      'main.ts': `const app = new GitOpsApp({ repo: { url: 'https://git.example.com/me/lab.git' }, kubernetesVersion: '1.34.0' });
new ArgoCd(new Cluster(app, 'prod'), 'argocd', {
  // chart: { version: '9.0.0' },
  adminPassword: SecretValue.generated(),
  chart: { version: '10.1.1' },
  version: 'v3.5.13',
});
new ArgoWorkflows(app, 'workflows', { version: "v4.0.18", chart: { version: "1.0.18" } })
new IstioMesh(app, 'mesh', { chart: { version: '1.31.0' } })
new Kiali(app, 'kiali', { chart: { version: '2.29.0' } })
new HelmRelease(app, 'a', {
  chart: {
    // version: '0.9.0',
    version: 'v1.0.0',
    name: 'a',
    repo: 'https://charts.example.com',
  },
  values: { image: { registry: 'example.com', repository: 'me/a', tag: '1.0' }, side: { tag: '2', repository: 'side' } },
});
new HelmRelease(app, 'b', { chart: { repo: 'oci://registry.example.com/charts', name: 'b', version: '^6.7' } });
// new HelmRelease(app, 'old', { chart: { repo: 'https://charts.example.com', name: 'old', version: '1.0.0' } });
new Deployment(web, 'web', { containers: [{ image: 'postgres:17' }, { image: 'example.com:5000/untagged' }] });
new Manifests(app, 'c', { url: 'https://github.com/me/c/releases/download/v1.6.1/install.yaml' });
new Manifests(app, 'd', { url: 'https://raw.githubusercontent.com/me/d/v2.0.0/deploy/install.yaml' });
// renovate: datasource=git-tags depName=https://git.example.com/me/e
new Manifests(app, 'e', { url: 'https://example.com/v1.6.1/standard-install.yaml' });`,
    });
    project.git('init');
    project.git('add', '-A');
    const { repositories } = renovate(project.dir, { platform: 'local', dryRun: 'extract' });
    const found = Object.values(repositories.local.packageFiles)
      .flat()
      .flatMap(({ deps }) => deps);
    expect(
      found
        .map(
          ({ datasource, packageName, depName, currentValue }) =>
            `${datasource} ${packageName ?? depName} ${currentValue}`,
        )
        .sort(),
    ).toEqual([
      'docker example.com/data 1.2.3',
      'docker example.com/me/a 1.0',
      'docker postgres 17',
      'docker quay.io/argoproj/argocd v3.5.13',
      'docker quay.io/argoproj/workflow-controller v4.0.18',
      'docker registry.example.com/charts/b 6.7',
      'docker side 2',
      'git-tags https://git.example.com/me/e v1.6.1',
      'git-tags https://github.com/me/c v1.6.1',
      'git-tags https://github.com/me/d v2.0.0',
      'helm a v1.0.0',
      'helm argo-cd 10.1.1',
      'helm argo-workflows 1.0.18',
      'helm istiod 1.31.0',
      'helm kiali-operator 2.29.0',
    ]);
  },
  3 * MINUTES,
);

describeWith(
  ['git', 'helm', 'curl', 'jq', 'ARGOSMITH_CRANE', 'ARGOSMITH_RENOVATE', 'ARGOSMITH_GITEA'],
  'on a real forge',
  () => {
    const newerArgoCd = ARGOCD_VERSION.replace(/\d+$/, (patch) => String(Number(patch) + 1));
    let gitea, charts, registry, images;
    beforeAll(async () => {
      images = `127.0.0.1:${(await freePorts(1))[0]}`;
      registry = startProcess(process.env.ARGOSMITH_CRANE, ['registry', 'serve', `--address=${images}`]);
      [gitea, charts] = await Promise.all([startGitea(), startRepositories()]);
      await eventually(() => fetch(`http://${images}/v2/`));
    });
    afterAll(() => Promise.all([gitea, charts, registry].map((server) => server?.stop())));

    async function publish(version, argoCd) {
      const login = template('Secret', 'login', 'password: {{ .Values.password | b64enc }}').replace(
        'name: login',
        'name: login\n  labels: { version: {{ .Chart.Version }} }',
      );
      charts.publish('http', version, version, { 'templates/b.yaml': login });
      const other = chartFiles(
        { 'templates/a.yaml': template('ConfigMap', 'a', `text: ${version}`) },
        { name: 'other', version },
      );
      const home = tempFolder({ 'other.tgz': archiveOf(other) });
      mustRun('helm', ['push', '--plain-http', 'other.tgz', `oci://${images}/charts`], {
        cwd: home,
        env: { HOME: home },
      });
      const layer = join(tempFolder({ 'layer.tgz': archiveOf({ 'chart/version': version }) }), 'layer.tgz');
      for (const image of [`app:${version}`, `tool:${version}`, `argocd:${argoCd}`])
        mustRun(process.env.ARGOSMITH_CRANE, ['append', '-f', layer, '-t', `${images}/me/${image}`]);
      const { id } = await gitea.api('/repos/me/operator/releases', { tag_name: `v${version}` });
      const form = new FormData();
      form.set('attachment', new Blob([template('ConfigMap', 'operator', `version: "${version}"`)]), 'install.yaml');
      await gitea.api(`/repos/me/operator/releases/${id}/assets`, form);
    }

    test(
      'Renovate proposes each kind of update, and the pipeline takes its branch to a passing check',
      async () => {
        await gitea.api('/user/repos', { name: 'operator', auto_init: true });
        await gitea.api('/user/repos', { name: 'lab', default_branch: 'main' });
        await publish('1.0.0', ARGOCD_VERSION);
        const remote = `${gitea.url.replace('://', `://me:${gitea.token}@`)}/me/lab.git`;
        const project = createProject({ 'package.json': JSON.stringify({ dependencies: { argosmith: '0.1.0' } }) });
        project.git('init', '--initial-branch=main');
        project.cli(['init', '--yes', '--no-install', '--renovate', '--repo', 'https://git.example.com/me/lab.git']);
        const added = `const values = { password: SecretValue.generated() };
new HelmRelease(app, 'a', { namespace: 'a', values, chart: { repo: 'http://${charts.host}/http', name: 'demo', version: '1.0.0' } });
new HelmRelease(app, 'b', { namespace: 'b', chart: { repo: 'oci://${images}/charts', name: 'other', version: '^1.0.0' } });
new Manifests(app, 'operator', { namespace: 'c', url: '${gitea.url}/me/operator/releases/download/v1.0.0/install.yaml' });
new Manifests(app, 'tool', { namespace: 'd', path: 'tool.yaml' });
new Deployment(new GitOpsChart(app, 'web', { namespace: 'e' }), 'web', { containers: [{ image: '${images}/me/app:1.0.0' }] });
app.synth();`;
        const start = readFileSync(project.path('main.ts'), 'utf8').replace(
          '{ ArgoCd,',
          '{ ArgoCd, GitOpsChart, HelmRelease, Manifests,',
        );
        project.write({
          'main.ts': `import { Deployment } from 'cdk8s-plus-28';\n${start.replace('app.synth();', added)}`,
          'tool.yaml': toYaml(deployment('tool', { image: `${images}/me/tool:1.0.0` })),
        });
        project.synth();
        expect(project.objects().map(({ kind }) => kind)).toContain('SealedSecret');
        project.git('add', '-A');
        project.git('commit', '-m', 'Start');
        project.git('push', remote, 'main');

        await publish('1.1.0', newerArgoCd);
        const runRenovate = () =>
          renovate(project.dir, {
            platform: 'gitea',
            endpoint: gitea.url,
            token: gitea.token,
            repositories: ['me/lab'],
            gitAuthor: 'Renovate <renovate@example.com>',
            prHourlyLimit: 0,
            packageRules: [
              { matchDepNames: ['quay.io/argoproj/argocd'], overridePackageName: `${images}/me/argocd` },
              { matchDatasources: ['kubernetes-api'], enabled: false },
            ],
          });
        runRenovate();

        const workflow = readYaml(project, '.github/workflows/argosmith.yml');
        let comments = '';
        for (const { number, head } of await gitea.api('/repos/me/lab/pulls')) {
          const request = {
            remote,
            branch: head.ref,
            api: `${gitea.url}/api/v1`,
            repository: 'me/lab',
            number,
            token: gitea.token,
            author: 'me',
          };
          expect(runOnGitHub(workflow, request)).toMatchObject({
            check: { status: 0 },
            comment: { status: 0 },
            push: { status: 0 },
          });
          expect(cloneOf(remote, head.ref).cli(['check']).status).toBe(0);
          comments += (await gitea.api(`/repos/me/lab/issues/${number}/comments`))[0].body;
        }
        for (const line of [
          /demo: 1.0.0 -> 1.1.0[^#]*ConfigMap a\/a/,
          /other: 1.0.0 -> 1.1.0[^#]*ConfigMap b\/a/,
          /me\/app: 1.0.0 -> 1.1.0/,
          /me\/tool: 1.0.0 -> 1.1.0/,
          /v1.0.0\/install.yaml -> .*v1.1.0\/install.yaml[^#]*version: 1.0.0 -> 1.1.0/,
          `argoproj/argocd: ${ARGOCD_VERSION} -> ${newerArgoCd}`,
        ])
          expect(comments).toMatch(line);

        // The pipeline's commits do not make Renovate give up its branches.
        const [{ branches }] = Object.values(runRenovate().repositories);
        expect(branches.map(({ result }) => result)).toEqual(Array(6).fill(expect.not.stringMatching(/edited|error/)));
      },
      10 * MINUTES,
    );

    test('a configuration that was there finds Argo CD with the line that init names', async () => {
      await gitea.api('/user/repos', { name: 'own', default_branch: 'main' });
      const project = createProject({
        'renovate.json': '{}',
        'package.json': JSON.stringify({ dependencies: { argosmith: '0.1.0' } }),
      });
      project.git('init', '--initial-branch=main');
      const { stderr } = project.cli([
        'init',
        '--yes',
        '--no-install',
        '--renovate',
        '--repo',
        'https://git.example.com/me/own.git',
      ]);
      project.write({ 'renovate.json': `{ "extends": [${/add (".*") to/.exec(stderr)[1]}] }` });
      project.git('add', '-A');
      project.git('commit', '-m', 'Start');
      project.git('push', `${gitea.url.replace('://', `://me:${gitea.token}@`)}/me/own.git`, 'main');
      const config = {
        platform: 'gitea',
        endpoint: gitea.url,
        token: gitea.token,
        repositories: ['me/own'],
        dryRun: 'extract',
      };
      await eventually(async () => expect((await gitea.api('/repos/me/own')).empty).toBe(false));
      const { packageFiles } = renovate(project.dir, config).repositories['me/own'];
      expect(packageFiles.regex[0].deps).toMatchObject([
        { depName: 'quay.io/argoproj/argocd', currentValue: ARGOCD_VERSION },
      ]);
    });

    test('a comment renders with no markup, link or mention from an object', async () => {
      const text = '</details><img src=x> @me #1 [a](http://example.com) ```\n```\n# @me';
      const changes = diffObjects([configMap(text)], [configMap(text, { [text]: text })]);
      const markdown = toMarkdown(reportOf([{ total: { title: text, summary: '' }, entries: entriesOf(changes) }]));
      const html = await gitea.api('/markdown', { Text: markdown, Mode: 'comment', Context: 'me/lab' });
      expect(html).toContain('&lt;img src=x&gt; @me');
      expect(html).not.toMatch(/<(img|a|h1)\b/);
      expect(await gitea.api('/markdown', { Text: text, Mode: 'comment', Context: 'me/lab' })).toMatch(/<a\b/);
    });
  },
);
