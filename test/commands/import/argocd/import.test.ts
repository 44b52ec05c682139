import { existsSync } from 'node:fs';
import { configMap } from '../../../support/app';
import { job } from '../../../support/objects';
import { describeWith } from '../../../support/programs';
import { FINALIZER, URL, argoObjects, chartFiles, imported, platformFiles, yaml } from './support';

const { application, set, project: appProject } = argoObjects();
const folder = (name, ...more) => ({ [`${name}/a.yaml`]: yaml(configMap(name), ...more) });
const withApps = (apps, files, ...rest) => imported({ 'argocd/apps.yaml': yaml(...apps), ...files }, ...rest);
/** As `kubectl get` prints them. */
const piped = (items, files, args = []) =>
  imported(files, ['-', ...args], { input: yaml({ apiVersion: 'v1', kind: 'List', items }) });

describeWith(['git', 'helm', 'kustomize'], 'import argocd', () => {
  describe('of an app of apps', () => {
    let project, find;
    beforeAll(() => {
      project = imported(platformFiles(), ['argocd/root.yaml']);
      find = project.output();
    });

    test('says what became of each', () => {
      expect(project.result.stdout).toContain(`converted 7 of 8 Applications
replaced by the Applications that they made:
  Application root
  ApplicationSet tenants
in main.ts as they are, for Argo CD to render:
  Application script: it holds Jsonnet
old faults, which main.ts allows by name:
  values/web.yaml:2  web: values.tagg has no effect`);
      expect(project.result.stdout).toMatch(/shop\/secret\.yaml:\d+ +Secret shop\/login.*\[leak-plain-secret\]/);
    });

    test('writes constructs that use the files in place', () => {
      expect(project.read('main.ts')).toContain(`const webChart = new HelmRelease(app, 'web', {
  chart: { path: 'charts/web' },
  valuesFiles: ['values/web.yaml'],
  set: [{ name: 'text', value: 'a\\\\,b' }],
  namespace: 'web',
  allowUnusedValues: ['tagg'],
  application: inDefault,
});
new Manifests(webChart, 'manifests', { path: 'extras', inParent: true });`);
      expect(find('ConfigMap', 'text').data).toEqual({ text: 'a,b' });
      expect(find('Deployment', 'c-app').metadata.namespace).toBe('cache');
      expect(Object.keys(project.dist())).toContain('workloads/web/configmap_web_extra.yaml');
    });

    test('keeps names, projects, waves, sync policies and ignored differences', () => {
      const { metadata, spec } = find('Application', 'shop');
      expect(metadata.finalizers).toEqual([FINALIZER]);
      expect(spec).toEqual({
        ...application('shop', {}).spec,
        project: 'team',
        ignoreDifferences: [{ kind: 'Deployment', group: 'apps', jsonPointers: ['/spec/replicas'] }],
        source: expect.objectContaining({ repoURL: URL, targetRevision: 'main', path: 'dist/workloads/shop' }),
      });
      for (const name of ['infra', 'cache'])
        expect(find('Application', name).metadata.annotations['argocd.argoproj.io/sync-wave']).toBe('-1');
      expect(find('Application', 'script').spec).toEqual(application('script', { path: 'script' }).spec);
      expect([find('Application', 'root'), find('AppProject', 'team').spec.sourceRepos]).toEqual([undefined, [URL]]);
    });

    test('disarms each parent before it is deleted, and before its children', () => {
      const steps = project.result.stdout.match(/^ +kubectl -n argocd .*/gm).map((line) => {
        const names = line.match(/(?<=argoproj\.io\/)[\w-]+(?= |$)/g).sort();
        return `${/delete --cascade=orphan/.test(line) ? 'delete' : /"finalizers":null/.test(line) ? 'disarm' : 'untrack'} ${names}`;
      });
      expect(steps).toEqual([
        'disarm root',
        'disarm infra,script,shop,web',
        'untrack team',
        'disarm tenants',
        'delete tenants',
        'disarm blue,cache,green',
        'delete root',
      ]);
    });
  });

  test('keeps odd settings as they are', () => {
    const metadata = {
      finalizers: undefined,
      labels: { team: 'a' },
      annotations: { 'notifications.argoproj.io/subscribe.x': "it's `${a}`" },
    };
    const project = withApps(
      [
        application(
          'a.b',
          { path: 'a' },
          { namespace: 'a', metadata: { ...metadata, namespace: 'gitops' }, syncPolicy: undefined },
        ),
        application(
          'c',
          { path: 'c' },
          { metadata: { namespace: 'gitops' }, project: 'narrow', syncPolicy: { automated: {}, retry: { limit: 2 } } },
        ),
        {
          ...appProject('narrow', { sourceRepos: ['https://example.com/other'] }),
          metadata: { name: 'narrow', namespace: 'gitops' },
        },
      ],
      { ...folder('a'), ...folder('c') },
    );
    const find = project.output();
    expect(find('Application', 'a.b')).toMatchObject({
      metadata: { namespace: 'gitops', labels: metadata.labels, annotations: metadata.annotations },
    });
    expect(find('Application', 'a.b').metadata.finalizers).toBeUndefined();
    expect(find('Application', 'a.b').spec.syncPolicy?.automated).toBeUndefined();
    expect(find('Application', 'c').spec.syncPolicy).toEqual({
      automated: { prune: false, selfHeal: false },
      retry: { limit: 2, backoff: { duration: '5s', factor: 2, maxDuration: '3m' } },
    });
    expect(find('AppProject', 'narrow').spec.sourceRepos).toEqual(['https://example.com/other', URL]);
    expect(find('Namespace', 'c')).toBeUndefined();

    project.write({ 'a/a.yaml': yaml(configMap('renamed')) });
    project.synth();
    expect(Object.keys(project.dist()).filter((path) => path.startsWith('workloads/a.b/configmap'))).toEqual([
      'workloads/a.b/configmap_a_renamed.yaml',
    ]);
  });

  test('reads of a folder what Argo CD reads', () => {
    const files = {
      ...folder('a'),
      'a/values.yaml': 'replicas: 2\n',
      'a/skipped.yaml': `# +argocd:skip-file-rendering\n${yaml(configMap('skipped'))}`,
      'a/deep/b.yaml': yaml(configMap('deep')),
      'a/deep/old.yaml': yaml(configMap('old')),
    };
    const { read } = withApps(
      [
        application('flat', { path: 'a' }),
        application('deep', { path: 'a/', directory: { recurse: true, exclude: '*old*' } }),
      ],
      files,
    );
    expect(read('main.ts')).toContain("path: 'a/a.yaml'");
    expect(read('main.ts')).toContain("path: ['a/a.yaml', 'a/deep/b.yaml']");
  });

  test('of several sources, the last one wins, and a chart among them is rendered for the namespace', () => {
    const template = JSON.stringify(configMap('a', { key: '{{ .Release.Name }} {{ .Release.Namespace }}' }));
    const files = { ...folder('a', configMap('b')), ...chartFiles('c', {}, { 'a.yaml': template }), ...folder('d') };
    const find = withApps([application('app', [{ path: 'a' }, { path: 'c' }, { path: 'd' }])], files).output();
    expect(['a', 'b', 'd'].map((name) => find('ConfigMap', name).data.key)).toEqual(['app app', 'value', 'value']);
  });

  test('a hook with only generateName gets a lasting name, and is made anew at each sync', () => {
    const annotations = {
      'argocd.argoproj.io/hook': 'PreSync',
      'argocd.argoproj.io/hook-delete-policy': 'HookSucceeded',
    };
    const hook = (name) => ({ ...job(name), metadata: { generateName: 'migrate-', annotations } });
    const project = withApps([application('a', { path: 'a' })], folder('a', hook('one'), hook('two')));
    project.output();
    const jobs = project.objects().filter(({ kind, metadata }) => kind === 'Job' && metadata.namespace === 'a');
    const policy = { 'argocd.argoproj.io/hook-delete-policy': 'HookSucceeded,BeforeHookCreation' };
    const metadata = { name: expect.stringMatching(/^migrate-\w{10}$/), annotations: policy };
    expect(jobs).toMatchObject([{ metadata }, { metadata }]);
  });

  test('what cannot be converted stays, with its reason', () => {
    const clusters = set('everywhere', [{ clusters: {} }], { name: '{{name}}-x', path: 'a' }, { namespace: 'x' });
    const project = withApps(
      [
        application('plugin', { path: 'a', plugin: { name: 'p' } }),
        application('other', { path: 'a', repoURL: 'https://git.example.com/team/app.git' }),
        application('branch', { path: 'a', targetRevision: 'next' }),
        application('remote', { path: 'a' }, { destination: { name: 'edge', namespace: 'a' } }),
        application('first', { path: 'a' }, { namespace: 'same' }),
        application('second', { path: 'b' }, { namespace: 'same' }),
        application('random', { path: 'random' }),
        application('job', { path: 'job' }, { syncPolicy: { syncOptions: ['ServerSideApply=true'] } }),
        clusters,
      ],
      {
        ...folder('a'),
        'b/a.yaml': yaml(configMap('a')),
        'job/job.yaml': yaml(job('migrate')),
        ...chartFiles('random', {}, { 'a.yaml': JSON.stringify(configMap('r', { a: '{{ randAlpha 9 }}' })) }),
      },
    );
    const find = project.output();
    for (const line of [
      'plugin: a plugin renders it',
      'other: it reads another repository',
      'branch: it follows next, where the others follow main',
      'remote: it deploys to the cluster edge',
      'second: it shares ConfigMap same/a with Application first',
      'random: data.a of ConfigMap',
      'job: Job job/migrate: would get another name',
      'everywhere: its clusters generator finds new Applications',
    ])
      expect(project.result.stdout).toContain(line);
    expect(find('Application', 'remote').spec.destination).toEqual({ name: 'edge', namespace: 'a' });
    expect(find('ApplicationSet', 'everywhere').spec).toEqual({ ...clusters.spec, goTemplate: false });
  });

  test('a ServiceMonitor that a chart makes only where the API exists is kept', () => {
    const monitor = `{{ if and .Values.monitor (.Capabilities.APIVersions.Has "example.com/v1") }}
{ apiVersion: example.com/v1, kind: Monitor, metadata: { name: m } }
{{ end }}`;
    const files = chartFiles('c', { monitor: false }, { 'm.yaml': monitor, 'a.yaml': yaml(configMap('a')) });
    const project = withApps([application('c', { path: 'c', helm: { values: 'monitor: true' } })], files);
    expect(project.output()('Monitor', 'm')).toBeDefined();
    expect(project.read('main.ts')).toContain("apiVersions: ['example.com/v1']");
  });

  test('a secret that only the cluster has never reaches a file that git takes', () => {
    const PASSWORD = 'set-by-hand-9x7q';
    const helm = { parameters: [{ name: 'password', value: PASSWORD }] };
    const template =
      '{ apiVersion: v1, kind: Secret, metadata: { name: s }, stringData: { password: {{ quote .Values.password }} } }';
    const project = piped(
      [
        application('a', { path: 'c', helm }),
        application('b', { path: 'c', helm: { values: `password: ${PASSWORD}` }, targetRevision: 'next' }),
        application('d', { path: 'd' }),
      ],
      { ...chartFiles('c', { password: '' }, { 's.yaml': template, 'a.yaml': yaml(configMap('a')) }), ...folder('d') },
    );
    const secret = project.output()('Secret', 's');
    expect(JSON.stringify(secret)).toMatch(new RegExp(`${PASSWORD}|${btoa(PASSWORD)}`));
    expect(project.result.stdout).toContain('Application b: it cannot be converted, and holds a secret');
    project.git('add', '-A');
    expect(() => project.git('grep', '--cached', '-e', PASSWORD, '-e', btoa(PASSWORD))).toThrow('exited with 1');
    expect(project.result.output).not.toContain(PASSWORD);

    const first = project.read('main.ts');
    expect(project.cli(['import', 'argocd', '-', '--force', '--no-install'], project.options)).toMatchObject({
      status: 0,
    });
    expect(project.read('main.ts')).toBe(first);
  });

  test('an Application that a set has made is taken as it runs, whichever comes first', () => {
    const ownerReferences = [{ apiVersion: 'argoproj.io/v1alpha1', kind: 'ApplicationSet', name: 'all', uid: 'u' }];
    const all = set('all', [{ list: { elements: [{ name: 'a' }] } }], { name: '{{ slugify .name }}', path: 'a' });
    const project = piped([application('a', { path: 'a' }, { metadata: { ownerReferences } }), all], folder('a'));
    expect(project.result.stdout).toContain('converted 1 of 1 Application\nreplaced by');
    expect(project.output()('Application', 'a').metadata.ownerReferences).toBeUndefined();
  });

  test('what a parent outside the import makes is left alone', () => {
    const trackedBy = (parent, name) => ({
      metadata: {
        annotations: { 'argocd.argoproj.io/tracking-id': `${parent}:argoproj.io/Application:argocd/${name}` },
      },
    });
    const project = piped(
      [
        application('far', { path: 'apps', repoURL: 'https://git.example.com/other.git' }),
        application('a', { path: 'a' }, trackedBy('far', 'a')),
        application('b', { path: 'b' }, trackedBy('unknown', 'b')),
      ],
      { ...folder('a'), ...folder('b') },
    );
    expect(project.result.stdout).toContain('made by the Application far: a');
    expect(project.result.stdout).toContain('Application b: the Application unknown makes it');
    expect(project.result.stdout).not.toMatch(/argoproj\.io\/[ab]\b(?!\w)/);
  });

  test('writes no field that Argo CD would remove or change, for Applications that sync by hand', () => {
    const apps = [
      application('a', { path: 'a' }, { syncPolicy: undefined }),
      application('b', { path: 'b' }, { syncPolicy: { syncOptions: [] }, project: '' }),
      application('c', { path: 'c', repoURL: 'https://git.example.com/other.git' }, { syncPolicy: undefined }),
    ];
    const project = withApps(apps, { ...folder('a'), ...folder('b') });
    expect(project.result.stdout).not.toContain('old faults');
    const find = project.output();
    for (const name of ['a', 'b', 'c']) {
      const { source: _source, destination: _destination, ...rest } = find('Application', name).spec;
      expect(rest).toEqual({ project: 'default' });
    }
  });

  test.each([
    [{ 'argocd/a.yaml': yaml(configMap('a')) }, 'there is no Application or ApplicationSet in argocd'],
    [{ 'argocd/a.yaml': yaml(application('a', { repoURL: 'https://example.com/r' })) }, '--repo https://example.com/r'],
    [{ 'argocd/a.yaml': yaml(application('a', { path: 'a' })), 'main.ts': '' }, 'add --force'],
  ])('stops before it writes anything (%#)', (files, message) => {
    const { result, path } = imported(files);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
    expect(existsSync(path('tsconfig.json'))).toBe(false);
  });
});
