import { GitOpsChart, Manifests } from 'argosmith';
import { REPO_PROPS, chartOf, configMap, testApp } from '../support/app';

const FILES = { 'a.yaml': JSON.stringify(configMap('a')), 'b.yaml': JSON.stringify(configMap('b')) };
const applicationOf = ({ objects }, name) =>
  objects.find(({ kind, metadata }) => kind === 'Application' && metadata.name === name);
const waveOf = (rendered, name) =>
  Number(applicationOf(rendered, name).metadata.annotations['argocd.argoproj.io/sync-wave']);

test("syncWave and applicationMetadata reach the chart's own Application", () => {
  const app = testApp(REPO_PROPS, FILES);
  const applicationMetadata = { name: 'shop.a', labels: { team: 'a' }, annotations: { note: 'b' }, finalizers: [] };
  new Manifests(app, 'a', { path: 'a.yaml', syncWave: -2, applicationMetadata });
  expect(applicationOf(app.render(), 'shop.a').metadata).toEqual({
    name: 'shop.a',
    namespace: 'argocd',
    labels: { team: 'a' },
    annotations: { note: 'b', 'argocd.argoproj.io/sync-wave': '-2' },
  });
});

test('they are an error where there is no Application', () => {
  const app = testApp({}, FILES);
  new Manifests(app, 'a', { path: 'a.yaml', syncWave: 1 });
  expect(() => app.render()).toThrow('this chart gets no Application');
});

test('inParent gives two sources one Application, which takes over their dependencies', () => {
  const app = testApp(REPO_PROPS, FILES);
  const inner = new Manifests(new Manifests(app, 'a', { path: 'a.yaml', namespace: 'shop' }), 'b', {
    path: 'b.yaml',
    inParent: true,
  });
  inner.addDependency(chartOf(app, 'before', [configMap('c')]));
  chartOf(app, 'after', [configMap('d')]).addDependency(inner);
  const rendered = app.render();
  expect(Object.keys(rendered.files).filter((path) => /^workloads\/a\b/.test(path))).toEqual([
    'workloads/a/configmap_shop_a.yaml',
    'workloads/a/configmap_shop_b.yaml',
  ]);
  expect(waveOf(rendered, 'before')).toBeLessThan(waveOf(rendered, 'a'));
  expect(waveOf(rendered, 'a')).toBeLessThan(waveOf(rendered, 'after'));
});

test('inParent needs a chart around it, and no Application of its own', () => {
  const app = testApp(REPO_PROPS);
  expect(() => new GitOpsChart(app, 'a', { inParent: true })).toThrow('no chart around');
  expect(() => new GitOpsChart(new GitOpsChart(app, 'b'), 'c', { inParent: true, syncWave: 1 })).toThrow(
    'syncWave has no effect',
  );
});

test('an Argo CD that the app does not install may be in another namespace', () => {
  const app = testApp({ ...REPO_PROPS, rootApplication: { namespace: 'gitops' } }, FILES);
  new Manifests(app, 'a', { path: 'a.yaml', namespace: 'shop' });
  const namespaces = app.render().objects.map(({ metadata }) => metadata.namespace);
  expect(new Set(namespaces.filter(Boolean))).toEqual(new Set(['gitops', 'shop']));
});
