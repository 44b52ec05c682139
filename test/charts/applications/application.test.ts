import { Application, ArgoCd, RemoteCluster } from 'argosmith';
import { REPO_PROPS, synth, testApp } from '../../support/app';

const source = { repoURL: 'https://git.example.com/me/shop.git', targetRevision: 'main', path: '.' };
const SOURCE_YAML = 'repoURL: https://git.example.com/me/shop.git\ntargetRevision: main\npath: .\n';

function build(props, app = testApp(REPO_PROPS)) {
  new Application(app, 'shop', { source, ...props });
  const result = synth(app);
  return { ...result, application: result.find('Application', 'shop') };
}

test("it goes into Argo CD's namespace and the app's project, which admits its source", () => {
  const app = testApp(REPO_PROPS);
  new ArgoCd(app, 'argocd', { namespace: 'gitops' });
  const { application, find, tree } = build({ namespace: 'shop' }, app);
  expect(Object.keys(tree)).toContain('apps/application_gitops_shop.yaml');
  expect(application.spec).toMatchObject({
    project: 'gitops',
    source,
    destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
    syncPolicy: { automated: { prune: true } },
  });
  expect(find('AppProject').spec.sourceRepos).toContain(source.repoURL);
  expect(find('Namespace', 'shop')).toBeDefined();
});

test('removing it deletes nothing, unless asked to', () => {
  expect(build({}).application.metadata.finalizers).toBeUndefined();
  expect(build({ cascadeDelete: true }).application.metadata.finalizers).toEqual([
    'resources-finalizer.argocd.argoproj.io',
  ]);
});

test.each([
  ['plain', SOURCE_YAML],
  ['indented', `\n${SOURCE_YAML.replace(/^/gm, '    ')}`],
  ['with its key', `source:\n${SOURCE_YAML.replace(/^/gm, '  ')}`],
  ['with CRLF and a byte order mark', `\uFEFF${SOURCE_YAML.replaceAll('\n', '\r\n')}`],
])('a pasted source, %s, means the same as the object', (_title, yaml) => {
  expect(build({ source: yaml }).application.spec.source).toEqual(source);
});

test.each([
  ['automated:\n  selfHeal: true', { selfHeal: true }],
  ['automated: {}', {}],
  ['syncOptions: [CreateNamespace=true]', undefined],
  [{}, undefined],
])('the sync policy %j gains no pruning', (syncPolicy, automated) => {
  expect(build({ syncPolicy }).application.spec.syncPolicy.automated).toEqual(automated);
});

test('it takes several sources', () => {
  const sources = [
    {
      repoURL: 'https://charts.example.com',
      chart: 'shop',
      targetRevision: '1.0.0',
      helm: { valuesObject: { removed: null } },
    },
    { ...source, ref: 'values' },
  ];
  const { application, find } = build({ source: undefined, sources });
  expect(application.spec.sources).toEqual(sources);
  expect(find('AppProject').spec.sourceRepos).toEqual(expect.arrayContaining(sources.map(({ repoURL }) => repoURL)));
});

test('in another cluster its namespace is created there, not here', () => {
  const app = testApp(REPO_PROPS);
  const cluster = new RemoteCluster(app, 'edge', {
    server: 'https://edge.example.com/',
    awsAuthConfig: { clusterName: 'edge' },
  });
  const { application, find } = build({ cluster, namespace: 'shop' }, app);
  expect(application.spec).toMatchObject({
    destination: { server: 'https://edge.example.com', namespace: 'shop' },
    syncPolicy: { syncOptions: ['CreateNamespace=true'] },
  });
  expect(find('AppProject').spec.destinations).toContainEqual({ server: 'https://edge.example.com', namespace: '*' });
  expect(find('Namespace', 'shop')).toBeUndefined();
  expect(build({ cluster: { name: 'edge' } }).application.spec.destination).toEqual({ name: 'edge' });
});

test.each([
  [{ source: undefined }, /source is missing/],
  [{ sources: [source] }, /no effect beside sources/],
  [{ source: 'https://git.example.com/me/shop.git' }, /source must be a map/],
  [{ source: 'path: a\npath: b' }, /line 2 of source/],
  [{ syncPolicy: '' }, /syncPolicy must be a map/],
  [{ cluster: { name: 'edge' }, namespace: 'shop', namespaceLabels: { a: 'b' } }, /no effect in another cluster/],
])('refuses %j', (props, message) => {
  expect(() => build(props)).toThrow(message);
});
