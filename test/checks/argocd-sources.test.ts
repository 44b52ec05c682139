import { Application, ArgoCd, Cluster, SecretValue } from 'argosmith';
import { chartOf, testApp } from '../support/app';
import { tempFolder } from '../support/files';
import { describeWith, mustRun } from '../support/programs';
import { application, expectFindings, findingsOf, lint, object } from './support';

const URL = 'https://git.example.com/me/platform.git';
const SSH_URL = 'git@github.com:example/platform.git';

/** The findings of an app with Argo CD and whatever `add` adds. */
function withArgoCd({ app: appProps = {}, argocd = {}, add = () => {} }) {
  const app = testApp({ repo: { url: URL }, ...appProps });
  new ArgoCd(app, 'argocd', argocd);
  add(app);
  return findingsOf(app).filter(({ rule, severity }) => rule || severity === 'error');
}

describe('a source', () => {
  const withSource = (source) => lint([application('web', { source: { targetRevision: '1.0.0', ...source } })]);

  test('with an oci:// URL has no use for chart', () => {
    expectFindings(
      withSource({ repoURL: 'oci://registry.example.com/charts', chart: 'web' }),
      /^error argocd-source: .*ignores chart.*; write repoURL: registry\.example\.com\/charts, without oci/,
    );
    expectFindings(withSource({ repoURL: 'registry.example.com/charts', chart: 'web' }));
    expectFindings(withSource({ repoURL: 'oci://registry.example.com/charts/web', chart: 'web' }));
    expectFindings(withSource({ repoURL: 'oci://registry.example.com/charts/web', path: '.' }));
  });

  test('on gitlab.com needs .git, which is said once for all Applications', () => {
    const add = (app) => ['a', 'b'].map((name) => chartOf(app, name, [object('v1', 'ConfigMap', name)]));
    const findingsFor = (url) => withArgoCd({ app: { repo: { url } }, add });
    expectFindings(
      findingsFor('https://gitlab.com/example/platform'),
      /^error argocd-source: .*end the URL with \.git/,
    );
    expectFindings(findingsFor('https://gitlab.com/example/platform.git'));
    expectFindings(withSource({ repoURL: 'https://gitlab.com/api/v4/projects/1/packages/helm/stable', chart: 'web' }));
  });
});

describeWith(['git'], "a source in the app's own repository", () => {
  function withSources(sources, { inCluster, ...appProps } = {}) {
    const files = { '.gitignore': 'local/\n', 'apps/web/values.yaml': '', 'local/a.yaml': '', 'deploy/main.ts': '' };
    const top = tempFolder(files);
    mustRun('git', ['init', '-q', top]);
    const app = testApp({ rootDir: `${top}/deploy`, repo: { url: URL, path: 'deploy/dist' }, ...appProps });
    const all = sources.map((source) => ({ repoURL: URL, targetRevision: 'HEAD', ...source }));
    new Application(inCluster ? new Cluster(app, 'prod') : app, 'web', { namespace: 'web', sources: all });
    return findingsOf(app).filter(({ rule }) => rule === 'argocd-source');
  }
  const chart = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };

  test.each([
    [[{ path: 'apps/wbe' }], /path is "apps\/wbe", which is not in this repository/],
    [[{ path: 'local' }], /which git leaves out/],
    [[{ path: 'apps/web', helm: { valueFiles: ['prod.yaml'] } }], /valueFiles\[0\] is "prod\.yaml"/],
    [[{ ...chart, helm: { valueFiles: ['$own/web.yaml'] } }, { ref: 'own' }], /"\$own\/web\.yaml", which is not/],
  ])('must be there: %j', (sources, finding) => {
    expectFindings(withSources(sources), finding);
    expectFindings(withSources(sources, { inCluster: true }), finding);
  });

  test.each([
    [[{ path: 'apps/web', helm: { valueFiles: ['values.yaml', '/apps/web/values.yaml', 'more/*.yaml'] } }]],
    [[{ path: 'apps/web', helm: { valueFiles: ['prod.yaml'], ignoreMissingValueFiles: true } }]],
    [[{ ...chart, helm: { valueFiles: ['$own/apps/web/values.yaml'] } }, { ref: 'own' }]],
    [[{ path: 'apps/old', targetRevision: 'v1' }]],
    [[{ path: 'apps/other', repoURL: 'https://git.example.com/me/other.git' }]],
  ])('passes: %j', (sources) => expectFindings(withSources(sources)));

  test('is not looked for where the output goes to another repository', () =>
    expectFindings(withSources([{ path: 'apps/wbe' }], { outdir: tempFolder() })));
});

describe('an SSH URL', () => {
  const app = { repo: { url: SSH_URL } };
  const sshPrivateKey = SecretValue.fromEnv('DEPLOY_KEY');

  test('needs a key', () => {
    expectFindings(withArgoCd({ app }), /^error argocd-credentials: .*no key.*sshPrivateKey/);
    expectFindings(withArgoCd({ app, argocd: { repositories: [{ url: SSH_URL }] } }), /no key/);
  });

  test('takes one for itself or for a prefix', () => {
    for (const repository of [{ url: SSH_URL }, { urlPrefix: 'git@github.com:example' }])
      expectFindings(withArgoCd({ app, argocd: { repositories: [{ ...repository, sshPrivateKey }] } }));
  });

  test('takes one that comes from elsewhere', () => {
    const existing = [{ kind: 'Secret', namespace: 'argocd', name: 'deploy-key' }];
    expectFindings(withArgoCd({ app: { ...app, existing } }));
    const template = { metadata: { labels: { 'argocd.argoproj.io/secret-type': 'repository' } } };
    const sealed = object('bitnami.com/v1alpha1', 'SealedSecret', 'key', { spec: { encryptedData: {}, template } });
    const add = (scope) => chartOf(scope, 'keys', [sealed], { namespace: 'argocd' });
    expect(withArgoCd({ app, add }).filter(({ rule }) => rule === 'argocd-credentials')).toEqual([]);
  });
});

describe('a kind that Argo CD does not watch', () => {
  const slice = object('discovery.k8s.io/v1', 'EndpointSlice', 'db', { addressType: 'IPv4', endpoints: [] });
  const withSettings = (cm, one = slice) =>
    withArgoCd({ argocd: { values: { configs: { cm } } }, add: (app) => chartOf(app, 'shop', [one]) });

  test('is an error under the default exclusions, and the fix works', () => {
    expectFindings(withSettings({}), /^error argocd-exclusions: .*never applies it; .*resource\.exclusions.*'\[\]'/);
    expectFindings(withSettings({ 'resource.exclusions': '[]' }));
  });

  test.each([
    ['[{ apiGroups: ["*.k8s.io"], kinds: [EndpointSlice] }]', 1],
    ['[{ apiGroups: [discovery.k8s.io], kinds: ["*"], clusters: ["*"] }]', 1],
    ['[{ apiGroups: [discovery.k8s.io], clusters: ["https://other.example.com"] }]', 0],
    ['[{ apiGroups: [""], kinds: [EndpointSlice] }]', 0],
  ])('under the exclusions %s', (text, count) =>
    expect(withSettings({ 'resource.exclusions': text })).toHaveLength(count),
  );

  test('is an error if the inclusions lack it', () => {
    const cm = {
      'resource.exclusions': '[]',
      'resource.inclusions': '[{ apiGroups: ["", "{apps,batch,argoproj.io}", "{rbac,net,api}*"] }]',
    };
    expectFindings(withSettings(cm), /^error argocd-exclusions: .*resource\.inclusions in argocd-cm lacks/);
  });

  test('is a warning if no setting can change that', () =>
    expectFindings(
      withSettings({}, object('coordination.k8s.io/v1', 'Lease', 'leader')),
      /^warning argocd-exclusions/,
    ));
});
