import { ArgoCd, GitOpsChart, SecretValue } from 'argosmith';
import { ApiObject } from 'cdk8s';
import { isDestinationPermitted, matchesGlob, sourceMatcher } from '../../src/checks/argocd/matching';
import { REPO_PROPS, chartOf, configMap, secret, testApp } from '../support/app';
import {
  application,
  autoscaler,
  deployment,
  expectFindings,
  findingsOf,
  inApp,
  lines,
  lint,
  object,
  project,
} from './support';

const URL = 'https://git.example.com/me/apps.git';
const HERE = 'https://kubernetes.default.svc';
const labelled = (type, name, stringData) => ({
  ...secret(name, stringData),
  metadata: { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': type } },
});
const inTeam = (projectSpec, spec = {}, ...more) =>
  lint([project('team', projectSpec), application('web', { project: 'team', ...spec }), ...more]);

describe('matching', () => {
  test.each([
    [['*'], URL, true],
    [['https://git.example.com/*'], URL, false],
    [['https://git.example.com/**'], URL, true],
    [['https://git.example.com/me/*'], URL, true],
    [['HTTPS://git.example.com/me/apps'], URL, true],
    [[URL], 'https://git.example.com/me/apps/', false],
    [['ssh://git@git.example.com/me/*'], 'git@git.example.com:me/apps.git', true],
    [['https://git.example.com/me/{apps,infra}'], URL, false],
    [['!https://git.example.com/you/*'], URL, true],
    [['*', '!https://git.example.com/me/*'], URL, false],
    [[], URL, false],
  ])('sourceRepos %j and %s', (patterns, url, expected) => expect(sourceMatcher(patterns)(url)).toBe(expected));

  test.each([
    [[{ server: '*', namespace: 'team-*' }], true],
    [[{ name: 'in-cluster', namespace: '{team-a,team-b}' }], true],
    [[{ server: HERE, namespace: 'team-[!a]' }], false],
    [
      [
        { server: '*', namespace: '*' },
        { server: '*', namespace: '!team-a' },
      ],
      false,
    ],
    [[{ server: 'https://other.example.com', namespace: '*' }], false],
  ])('destinations %j', (allowed, expected) => {
    expect(
      isDestinationPermitted(
        allowed.map((entry) => ({ server: '', name: '', ...entry })),
        { server: HERE, name: 'in-cluster', namespace: 'team-a' },
      ),
    ).toBe(expected);
  });

  test('a malformed glob matches nothing', () =>
    expect(['[a', '{a', 'a('].map((glob) => matchesGlob(`${glob}*`, 'a'))).toEqual([false, false, false]));
});

describe('argocd-project', () => {
  test('a source, a destination or a new namespace that the project does not allow', () => {
    expectFindings(
      inTeam({ sourceRepos: ['https://git.example.com/*'] }),
      /^error argocd-project: spec\.source\.repoURL .*does not cross a slash/,
    );
    expectFindings(
      inTeam({ destinations: [{ server: HERE, namespace: 'shop' }] }),
      /^error argocd-project: spec\.destination is the namespace "web"/,
    );
    expectFindings(
      inTeam({}, { syncPolicy: { syncOptions: ['CreateNamespace=true'] } }),
      /^error .*does not allow Namespaces/,
    );
    expect(
      inTeam(
        { clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }] },
        { syncPolicy: { syncOptions: ['CreateNamespace=true'] } },
      ),
    ).toEqual([]);
  });

  test('a cluster is matched by name and by address, where its Secret gives both', () => {
    const [allowed, spec] = [
      { destinations: [{ server: 'https://prod.example.com', namespace: '*' }] },
      { destination: { name: 'edge', namespace: 'web' } },
    ];
    expect(inTeam(allowed, spec)).toEqual([]);
    expectFindings(
      inTeam(allowed, spec, labelled('cluster', 'edge', { name: 'edge', server: 'https://edge.example.com' })),
      /^error argocd-project/,
    );
  });

  test('a repository that is scoped to the project is allowed', () => {
    expect(inTeam({ sourceRepos: [] }, {}, labelled('repository', 'apps', { url: URL, project: 'team' }))).toEqual([]);
  });

  test('a project that is not there, unless it is the default', () => {
    expectFindings(
      inApp([application('web', { project: 'gitosp' })]),
      /^error argocd-project: .*did you mean gitops\?/,
    );
    expect(lines(inApp([application('web')]))).toEqual([]);
  });

  test("the objects of an app's own Applications", () => {
    const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'reader');
    expectFindings(
      inApp([role], { project: { clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }] } }),
      /ClusterRole reader; allow \{ group: 'rbac\.authorization\.k8s\.io', kind: 'ClusterRole' \} through its clusterResourceWhitelist/,
    );
    expectFindings(
      inApp([configMap('a')], { project: { spec: { namespaceResourceBlacklist: [{ group: '', kind: 'Config*' }] } } }),
      /through its namespaceResourceBlacklist/,
    );
    const destinations = ['argocd', 'shop'].map((namespace) => ({ server: HERE, namespace }));
    expectFindings(
      inApp([{ ...configMap('a'), metadata: { name: 'a', namespace: 'other' } }], { project: { destinations } }),
      /add the namespace other to its destinations/,
    );
  });

  test("an ApplicationSet's template, but for what its generators fill in", () => {
    const set = (repoURL) =>
      object('argoproj.io/v1alpha1', 'ApplicationSet', 'all', {
        metadata: { namespace: 'argocd' },
        spec: {
          generators: [],
          template: {
            metadata: {},
            spec: { project: 'team', source: { repoURL, path: '{{path}}' }, destination: { server: '{{server}}' } },
          },
        },
      });
    const team = project('team', { sourceRepos: [], destinations: [] });
    expect(lint([team, set('{{url}}')])).toEqual([]);
    expectFindings(lint([team, set(URL)]), /spec\.template\.spec\.source\.repoURL/);
  });
});

describe('argocd-credentials', () => {
  const from = (repoURL, name = 'web') => application(name, { source: { repoURL, path: name } });

  test.each([
    ['repository', 'https://git.example.com/me/apps/', /trailing slash/],
    ['repository', 'git@git.example.com:me/apps.git', /scheme, user, port/],
    ['repository', 'https://git.example.com/me', /secret-type repo-creds/],
    ['repo-creds', 'http://git.example.com/me', /scheme/],
  ])('a %s for %s', (type, url, fix) =>
    expectFindings(
      lint([from(URL), labelled(type, 'git', { url })]),
      new RegExp(`^error argocd-credentials: .*${fix.source}`),
    ),
  );

  test.each([
    ['repository', 'https://GIT.example.com/me/apps'],
    ['repo-creds', 'https://git.example.com/me/'],
    ['repository', 'https://git.example.com/me/app'],
  ])('a %s for %s matches, or is for something else', (type, url) =>
    expect(lint([from(URL), labelled(type, 'git', { url })])).toEqual([]),
  );

  test('credentials that serve another source give only a warning', () => {
    const ssh = 'git@git.example.com:me/apps.git';
    expectFindings(
      lint([from(URL), from(ssh, 'other'), labelled('repository', 'git', { url: ssh })]),
      /^warning argocd-credentials/,
    );
  });

  test("the app's own repo and ArgoCd's repositories", () => {
    const app = testApp(REPO_PROPS);
    new ArgoCd(app, 'argocd', {
      repositories: [{ url: `${REPO_PROPS.repo.url}/`, username: 'ci', password: SecretValue.generated() }],
    });
    expectFindings(findingsOf(app), /^error argocd-credentials/);
  });
});

describe('argocd-application', () => {
  test.each([
    [{ destination: { server: HERE, name: 'in-cluster' } }, /destination\.server cannot be combined with name/],
    [{ source: { repoURL: URL } }, /source\.path is missing/],
    [
      { source: { repoURL: 'ssh://git@git.example.com:me/apps.git', path: '.' } },
      /repoURL cannot be .*slash after the host/,
    ],
    [{ source: { repoURL: URL, chart: 'web' } }, /targetRevision is missing/],
    [{ syncPolicy: { syncOptions: ['CreateNamespace=True'] } }, /did you mean CreateNamespace=true\?/],
  ])('%j', (spec, pattern) => expectFindings(lint([application('web', spec)]), pattern));

  test('annotations and labels that Argo CD would ignore', () => {
    const annotations = {
      'argocd.argoproj.io/sync-wave': 'first',
      'argocd.argoproj.io/sync-options': 'Prune=false, Replce=true',
    };
    expectFindings(
      lint([{ ...configMap('a'), metadata: { name: 'a', annotations } }, labelled('repo', 'git', { url: URL })]),
      /sync-wave.*whole number/,
      /did you mean Replace=true\?/,
      /secret-type" cannot be "repo"/,
    );
  });
});

describe('argocd-drift', () => {
  test.each([
    { directory: { recurse: false } },
    { directory: { recurse: false, include: '*.yaml' } },
    { helm: {} },
    { kustomize: { images: [] } },
  ])('%j', (zero) => {
    const objects = [application('web', { source: { repoURL: URL, path: 'web', ...zero } })];
    expectFindings(inApp(objects), /^error argocd-drift: .*never synced/);
    expectFindings(lint(objects), /^warning argocd-drift/);
  });

  test('Helm values are no defaults, even when all are false', () => {
    expect(
      lines(
        inApp([
          application('web', {
            source: { repoURL: URL, path: 'web', helm: { valuesObject: { ingress: { enabled: false } } } },
          }),
        ]),
      ),
    ).toEqual([]);
  });

  test('replicas beside an autoscaler, unless the Application ignores them', () => {
    const objects = [
      deployment('web', { spec: { replicas: 2 }, container: { resources: { requests: { cpu: 1 } } } }),
      autoscaler('web'),
    ];
    expectFindings(inApp(objects), /^warning argocd-drift: spec\.replicas/);
    const app = testApp(REPO_PROPS);
    const ignoreDifferences = [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }];
    const chart = new GitOpsChart(app, 'shop', { namespace: 'shop', application: { ignoreDifferences } });
    objects.forEach((one, index) => new ApiObject(chart, `object-${index}`, one));
    expect(lines(findingsOf(app))).toEqual([]);
  });

  test('a Job that deletes itself, unless it is a hook', () => {
    const job = (annotations) =>
      object('batch/v1', 'Job', 'once', {
        metadata: { annotations },
        spec: {
          ttlSecondsAfterFinished: 60,
          template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } },
        },
      });
    expectFindings(inApp([job()]), /^warning argocd-drift: .*runs it again for ever/);
    expect(lines(inApp([job({ 'argocd.argoproj.io/hook': 'Sync' })]))).toEqual([]);
  });
});

describe('argocd-ownership', () => {
  test('two Applications with one source and destination', () => {
    const twin = (spec) =>
      application('twin', {
        source: { repoURL: URL, path: './web/' },
        destination: { name: 'in-cluster', namespace: 'web' },
        ...spec,
      });
    expectFindings(inApp([application('web'), twin()]), /^error argocd-ownership: .*as Application argocd\/twin/);
    expect(lines(inApp([application('web'), twin({ destination: { server: HERE, namespace: 'staging' } })]))).toEqual(
      [],
    );
  });

  test('an Application that reaches into the output folder', () => {
    const reading = (path, directory) =>
      inApp([configMap('a'), application('all', { source: { repoURL: REPO_PROPS.repo.url, path, directory } })]);
    expectFindings(reading('.', { recurse: true }), /^error argocd-ownership: spec\.source takes in dist\//);
    expectFindings(reading('dist/workloads/shop'), /which the Application shop already follows/);
    expect(
      lines([
        ...reading('.'),
        ...reading('.', { recurse: true, exclude: 'dist/*' }),
        ...reading('distant', { recurse: true }),
      ]),
    ).toEqual([]);
  });
});

describe('argocd-flags', () => {
  const server = (tag, ...args) =>
    lint([
      deployment('server', {
        container: { image: `quay.io/argoproj/argocd:${tag}`, args: ['/usr/local/bin/argocd-server', ...args] },
      }),
    ]).filter(({ rule }) => rule === 'argocd-flags');

  test('by the version of the image', () => {
    expect(server('v3.4.19', '--insecure', '--port=8080', '--rootpath', '/argocd', '--hydrator-enabled')).toEqual([]);
    expectFindings(server('v3.4.19', '--insecur'), /^error argocd-flags: .*did you mean --insecure\?/);
    expectFindings(server('v2.11.3', '--hydrator-enabled'), /^error .*only from version 2\.14 on/);
    expectFindings(server('v9.0.0', '--brand-new'), /^warning argocd-flags/);
  });
});

test('argocd-settings', () => {
  expectFindings(inApp([configMap('argocd-cm')]), /^error argocd-settings: .*does not see this ConfigMap/);
  expectFindings(
    lint([configMap('argocd-cmd-params-cm', { 'server.insecure': 'true', 'application.instanceLabelKey': 'a' })]),
    /^error argocd-settings: .*move it to argocd-cm/,
  );
});

test('argocd-folder-size, at the limit that Argo CD is given', () => {
  const withLimit = (params) => {
    const app = testApp(REPO_PROPS);
    new ArgoCd(app, 'argocd', { params });
    chartOf(
      app,
      'shop',
      Array.from({ length: 11 }, (_, index) => configMap(`part-${index}`, { blob: 'x'.repeat(950_000) })),
    );
    return findingsOf(app).filter(({ rule }) => rule);
  };
  expect(withLimit({})).toMatchObject([
    {
      rule: 'argocd-folder-size',
      subject: 'Application argocd/shop',
      message: expect.stringContaining('at most 10000000'),
    },
  ]);
  expect(withLimit({ 'reposerver.max.combined.directory.manifests.size': '20M' })).toEqual([]);
});
