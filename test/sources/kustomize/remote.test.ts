import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { parseRemote } from '../../../src/sources/kustomize/remote';
import { configMap } from '../../support/app';
import { widgetCrd } from '../../support/objects';
import { describeWith } from '../../support/programs';
import { createProject } from '../../support/project';
import { startRepositories } from '../helm/repository';
import { startFileServer } from '../lock/support';
import { asFiles, kustomizeBuild, mainTs } from './support';

const lockOf = (project) => JSON.parse(readFileSync(project.path('argosmith.lock'), 'utf8'));
const configMapsIn = (objects) => objects.filter(({ kind }) => kind === 'ConfigMap');
const projectOf = (fields, more = {}, props = {}) =>
  createProject({
    'main.ts': mainTs(props),
    ...asFiles({ 'k/kustomization.yaml': { namespace: 'shop', ...fields }, ...more }),
  });

test.each([
  ['../base', undefined],
  ['https://example.com/v1/install.yaml', { url: 'https://example.com/v1/install.yaml' }],
  ['https://example.com/get/install', { url: 'https://example.com/get/install' }],
  [
    'https://github.com/me/r/releases/download/v1/a.yaml',
    { url: 'https://github.com/me/r/releases/download/v1/a.yaml' },
  ],
  ['github.com/me/r/deploy/base?ref=v1', { repo: 'https://github.com/me/r', ref: 'v1', path: 'deploy/base' }],
  ['https://github.com/me/r/deploy', { repo: 'https://github.com/me/r', ref: 'HEAD', path: 'deploy' }],
  ['https://example.com/a/b/c//d/?version=v1', { repo: 'https://example.com/a/b/c', ref: 'v1', path: 'd/' }],
  ['git::https://example.com/a/b/c.git/d', { repo: 'https://example.com/a/b/c.git', ref: 'HEAD', path: 'd' }],
  ['git@example.com:me/r.git?ref=a/b&timeout=9', { repo: 'git@example.com:me/r.git', ref: 'a/b', path: '' }],
  ['https://example.com/o/p/_git/r/d', { repo: 'https://example.com/o/p/_git/r', ref: 'HEAD', path: 'd' }],
  ['ssh://git@example.com:22/me/r/d', { repo: 'ssh://git@example.com:22/me/r', ref: 'HEAD', path: 'd' }],
])('%s is read as kustomize reads it', (entry, expected) => expect(parseRemote(entry)).toEqual(expected));

describeWith(['kustomize', 'git'], 'a remote base', () => {
  function upstreamOf(files) {
    const upstream = createProject();
    upstream.git('init', '-b', 'main');
    const commit = (more) => {
      upstream.write(asFiles(more));
      upstream.git('add', '-A');
      upstream.git('commit', '-m', 'change');
      return upstream.git('rev-parse', 'HEAD').trim();
    };
    return { ...upstream, commit, first: commit(files), url: `file://${upstream.dir}` };
  }

  test('is pinned with the file that it names, and needs no network afterwards', async () => {
    const server = await startFileServer();
    server.publish({ 'b.yaml': JSON.stringify(configMap('b')) });
    const upstream = upstreamOf({
      'deploy/kustomization.yaml': { resources: ['../base', `${server.url}/b.yaml`] },
      'base/kustomization.yaml': { resources: ['a.yaml'] },
      'base/a.yaml': configMap('a'),
    });
    const project = projectOf({ resources: [`${upstream.url}//deploy?ref=main`] });
    try {
      project.synth();
      const expected = kustomizeBuild(project.path('k'));
      expect(configMapsIn(project.objects())).toEqual(expected);
      expect(lockOf(project)).toMatchObject({
        bases: [{ repo: upstream.url, ref: 'main', commit: upstream.first }],
        files: [{ url: `${server.url}/b.yaml` }],
      });

      upstream.commit({ 'base/a.yaml': configMap('moved') });
      rmSync(project.path('.argosmith'), { recursive: true });
      expect(project.cli(['check']).status).toBe(0);
      project.synth();
      expect(configMapsIn(project.objects())).toEqual(expected);
    } finally {
      await server.stop();
    }
    rmSync(upstream.dir, { recursive: true });
    rmSync(project.path('.argosmith/cache'), { recursive: true });
    expect(project.cli(['synth'])).toMatchObject({ status: 0, stderr: '' });
  });

  test.each(['../../secret.txt', '/etc/hostname', 'link'])('cannot read %s', (file) => {
    const upstream = upstreamOf({ README: '' });
    symlinkSync('/etc/hostname', upstream.path('link'));
    upstream.commit({ 'kustomization.yaml': { configMapGenerator: [{ name: 'a', files: [file] }] } });
    const project = projectOf({ resources: [upstream.url] }, { 'secret.txt': 'x' });
    expect(project.cli(['synth'])).toMatchObject({ status: 1, stderr: expect.stringContaining(`there is no ${file}`) });
  });

  test('with a wrong ref is an error at its line', () => {
    const project = projectOf({ resources: [`${upstreamOf({ README: '' }).url}?ref=v9`] });
    expect(project.cli(['synth']).stderr).toMatch(/kustomization\.yaml:3 .*has no branch, tag or commit v9/);
  });
});

describeWith(['kustomize', 'helm'], 'helmCharts', () => {
  let server;
  beforeAll(async () => {
    server = await startRepositories();
    server.publish('charts', '1.0.0', '{{ .Release.Name }} {{ .Release.Namespace }} {{ .Values.more }}', {
      'crds/widget.yaml': JSON.stringify(widgetCrd()),
    });
  });
  afterAll(() => server.stop());
  const chart = (fields) => ({
    name: 'demo',
    repo: `http://${server.host}/charts`,
    version: '1.0.0',
    ...fields,
  });

  test.each([
    [{ releaseName: 'web', valuesInline: { suffix: 'inline' }, valuesFile: 'values.yaml', includeCRDs: true }],
    [{ valuesInline: { suffix: 'inline' }, valuesFile: 'values.yaml', valuesMerge: 'merge', kubeVersion: '1.31.0' }],
    [{ namespace: 'shop', valuesInline: { suffix: 'inline' }, additionalValuesFiles: ['values.yaml'] }],
  ])('%j gives what kustomize gives, from a pinned chart', (fields) => {
    const project = projectOf(
      { helmCharts: [chart(fields)], commonAnnotations: { a: 'b' } },
      { 'k/values.yaml': { suffix: 'file', more: 'more' } },
    );
    project.synth();
    const summary = (objects) =>
      objects
        .filter(({ kind }) => kind !== 'Namespace')
        .map(({ kind, data, metadata }) => [kind, data, metadata.annotations.a]);
    expect(lockOf(project).charts).toMatchObject([{ name: 'demo', resolved: '1.0.0' }]);
    expect(summary(project.objects())).toEqual(summary(kustomizeBuild(project.path('k'), ['--enable-helm'])));
  });

  test('a dead value is an error at its line, until it is allowed', () => {
    const helmCharts = [chart({ valuesFile: 'values.yaml' }), chart({ namespace: 'other' })];
    const project = projectOf({ helmCharts }, { 'k/values.yaml': 'more: a\nsufix: b\n' });
    expect(project.cli(['synth']).stderr).toMatch(/k\/values\.yaml:2 .*sufix has no effect/);
    project.write({ 'main.ts': mainTs({ allowUnusedValues: ['sufix', 'gone'] }) });
    expect(project.cli(['synth']).stderr).toContain('allowUnusedValues names gone,');
    project.write({ 'main.ts': mainTs({ allowUnusedValues: ['sufix'] }) });
    expect(project.cli(['synth']).stderr).not.toContain('sufix');
  });
});
