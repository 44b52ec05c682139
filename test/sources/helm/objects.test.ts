import { join } from 'node:path';
import { Cluster, HelmRelease, Manifests } from 'argosmith';
import fc from 'fast-check';
import { programOf } from '../../../src/constructs/collect';
import { fitsClientSideApply } from '../../../src/model/apply-size';
import { parseTemplate } from '../../../src/sources/helm/template/parse';
import { traceChart } from '../../../src/sources/helm/template/trace';
import { gatherSources } from '../../../src/synth/sources';
import { REPO_PROPS, synth, testApp } from '../../support/app';
import { tempFolder } from '../../support/files';
import { describeWith } from '../../support/programs';
import { chartFiles, crd, errorsOf, helmTemplate, pathWithHelm, releaseOf, template, withPath } from './support';

const has = (...apis) =>
  template(
    'ConfigMap',
    '{{ .Release.Name }}',
    `has: "${apis.map((api) => `{{ .Capabilities.APIVersions.Has "${api}" }}`).join(' ')}"`,
  );
const hook = (name, events, naming = 'name') =>
  `---\napiVersion: batch/v1\nkind: Job\nmetadata:\n  ${naming}: ${name}\n  annotations: {helm.sh/hook: "${events}"}\nspec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}\n`;

describeWith(['helm'], 'the objects of a release', () => {
  test('include crds/, and have a namespace by their scope', () => {
    const files = chartFiles({
      'crds/widget.yaml': crd('Widget').replace('Namespaced', 'Cluster'),
      'templates/a.yaml': `${template('ConfigMap', 'a', 'a: b')}---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w, namespace: demo}\n---\n# nothing\n`,
    });
    expect(
      releaseOf(files)
        .toJson()
        .map(({ kind, metadata }) => [kind, metadata.namespace]),
    ).toEqual([
      ['CustomResourceDefinition', undefined],
      ['ConfigMap', 'demo'],
      ['Widget', undefined],
    ]);
  });

  test.each([
    ['a subchart that is on', { a: { enabled: true } }, 'application'],
    ['one that is off', {}, 'application'],
    ['one under its second alias', { b: { enabled: true } }, 'application'],
    ['a library', { a: { enabled: true } }, 'library'],
  ])('include the crds/ that helm does, with %s', (_title, values, type) => {
    const dependencies = ['a', 'b'].map((alias) => ({
      name: 'sub',
      version: '1.0.0',
      alias,
      condition: `${alias}.enabled`,
    }));
    const files = {
      ...chartFiles(
        {
          'crds/deep/two.YML': `${crd('One', 100)}---\n${crd('Two')}`,
          'crds/README.md': 'no: [manifest',
          'values.yaml': 'a: {enabled: false}\nb: {enabled: false}',
        },
        { metadata: `dependencies: ${JSON.stringify(dependencies)}` },
      ),
      ...chartFiles(
        { 'crds/a.yaml': crd('Sub', 100) },
        { folder: 'chart/charts/sub', name: 'sub', metadata: `type: ${type}` },
      ),
    };
    const objects = releaseOf(files, { values }).toJson();
    expect(objects).toEqual(helmTemplate(join(tempFolder(files), 'chart'), [], JSON.stringify(values)));
    expect(objects).toHaveLength(2 + Object.keys(values).length);
  });

  test('name a malformed file of crds/, unless its subchart is off', () => {
    const files = {
      ...chartFiles({}, { metadata: 'dependencies: [{name: sub, version: 1.0.0, condition: sub.enabled}]' }),
      ...chartFiles({ 'crds/bad.yaml': 'a: [b' }, { folder: 'chart/charts/sub', name: 'sub' }),
      'chart/crds/good.yaml': crd('Good'),
    };
    const objectsWith = (enabled) => releaseOf(files, { values: { sub: { enabled } } }).toJson();
    expect(objectsWith(false)).toMatchObject([{ metadata: { name: 'goods.example.com' } }]);
    expect(errorsOf(() => objectsWith(true))).toEqual([expect.stringContaining('crds/bad.yaml')]);
  });

  test('keep install hooks and leave out the others', () => {
    const hooks =
      hook('test', 'test') +
      hook('gone', 'pre-delete,post-rollback') +
      hook('both', 'pre-install, post-delete') +
      hook('made-', 'post-upgrade', 'generateName');
    const files = chartFiles({
      'templates/hooks.yaml': hooks,
      'templates/crd.yaml': crd('Widget', 1, '  annotations: {helm.sh/hook: pre-install}\n'),
    });
    const found = releaseOf(files)
      .toJson()
      .map(({ metadata }) => [metadata.name, metadata.annotations['helm.sh/hook']]);
    expect(Object.fromEntries(found)).toEqual({
      both: 'pre-install',
      made: 'post-upgrade',
      'widgets.example.com': undefined,
    });
    expect(
      synth(releaseOf(chartFiles({ 'templates/hook.yaml': hook('init', 'pre-install') })).node.root).find('Job')
        .metadata.name,
    ).toMatch(/^init-[\da-f]{10}$/);
  });

  test('can be found and patched', () => {
    const release = releaseOf(chartFiles({ 'templates/a.yaml': template('ConfigMap', 'a', 'a: b') })).patch(
      { kind: 'ConfigMap' },
      ({ data }) => (data.a = 'c'),
    );
    expect(release.find({ kind: 'ConfigMap', name: 'a' }).data).toEqual({ a: 'c' });
    expect(errorsOf(() => release.patch({ kind: 'ConfigMap', name: 'b' }, () => {}).node.root.render())).toEqual([
      expect.stringMatching(/matches no object/),
    ]);
  });

  test('may come to 50 MB', () => {
    const large = `{{- range until 500 }}\n---\n${template('ConfigMap', 'c{{ . }}', 'text: {{ repeat 10000 "abcdefghij" }}')}{{- end }}`;
    const { objects } = synth(releaseOf(chartFiles({ 'templates/a.yaml': large })).node.root);
    expect(objects.filter(({ data }) => data?.text?.length === 100_000)).toHaveLength(500);
  });

  test.each([
    [
      { 'templates/a.yaml': '\n{{ required "set a host" .Values.host }}' },
      '',
      /templates\/a.yaml:2:\d+\): set a host; give the chart what it asks for/,
    ],
    [
      { 'templates/a.yaml': `${crd('Widget', 100)}---\n{{ .Values.a.b }}` },
      '',
      /templates\/a.yaml:318:\d+.*nil pointer.*; check the values/,
    ],
    [{ 'templates/a.yaml': '{{ if }' }, '', /parse error.*; correct the chart/],
    [
      { 'templates/a.yaml': 'kind: ConfigMap\napiVersion: v1' },
      '',
      /^demo\/templates\/a.yaml renders a document that cannot be applied: the ConfigMap has no metadata.name/,
    ],
    [{}, 'dependencies: [{name: redis, version: 1.0.0}]', /give the dependency a repository/],
    [{}, 'kubeVersion: <1.20', /set kubernetesVersion/],
  ])('a broken chart gets a short message %#', (files, metadata, pattern) => {
    const errors = errorsOf(() => releaseOf(chartFiles(files, { metadata })).toJson());
    expect(errors).toEqual([expect.stringMatching(pattern)]);
    expect(errors[0]).not.toMatch(/--debug|\n/);
  });

  describeWith(['ARGOSMITH_HELM3'], 'under Helm 3 and 4', () => {
    test('are the same where the two programs disagree', () => {
      const files = chartFiles({
        'values.yaml':
          'unset: null\nm: {unset: null, other: null, set: 1}\nsub: {byParent: null, m: {byParent: null}}\n',
        'templates/a.yaml': `${template('ConfigMap', 'a', 'values: {{ toJson .Values | quote }}', 'kept: |+', '  text  \n\n')}---\n${template('ConfigMap', 'b', 'kept: |+', '  text\n\n')}`,
        'templates/b.yaml': has('autoscaling/v2beta2'),
      });
      const subchart = chartFiles(
        {
          'values.yaml': 'unset: null\nbyParent: 1\nbyUser: 1\nm: {byParent: 1, byUser: 1, unset: null}\n',
          'templates/a.yaml': template('ConfigMap', 'sub', 'values: {{ toJson .Values | quote }}'),
        },
        { folder: 'chart/charts/sub', name: 'sub' },
      );
      const values = {
        m: { other: null, set: null },
        sub: { byUser: null, unset: null, extra: null, m: { byUser: null, extra: null } },
        global: { unset: null },
      };
      const render = () => releaseOf({ ...files, ...subchart }, { values }).toJson();
      expect(withPath(pathWithHelm(process.env.ARGOSMITH_HELM3), render)).toEqual(render());
    });
  });
});

describeWith(['helm'], 'large CRDs', () => {
  const labelled = crd('Widget', 100, '  labels: {release: "{{ .Release.Name }}"}\n');

  test.each([
    ['a static spec', { 'templates/crd.yaml': `{{- if true }}\n${labelled}{{- end }}\n` }],
    ['several in a file', { 'templates/crd.yaml': `${labelled}status: {}\n---\n${crd('Gadget', 100)}` }],
    ['an action in the spec', { 'templates/crd.yaml': `${labelled}  conversion: {strategy: {{ "None" }} }\n` }],
    [
      'a spec that goes on after a condition',
      { 'templates/crd.yaml': `${labelled}{{- if true }}\n  preserveUnknownFields: false\n{{- end }}\n` },
    ],
    [
      'a spec that goes on after its end',
      {
        'templates/crd.yaml': `{{ if true }}${labelled}{{ end }}---x: 1\n`.replace(
          '---x: 1',
          '{{ "  preserveUnknownFields: false" }}',
        ),
      },
    ],
    [
      'a checksum of the file',
      {
        'templates/crd.yaml': labelled,
        'templates/a.yaml': template(
          'ConfigMap',
          'a',
          'sum: {{ include (print $.Template.BasePath "/crd.yaml") . | sha256sum }}',
        ),
      },
    ],
    [
      'an alias into the spec',
      {
        'crds/a.yaml': crd('Widget', 100, '  labels: {a: &scope Namespaced}\n').replace(
          'scope: Namespaced',
          'scope: *scope',
        ),
      },
    ],
    [
      'a file',
      {
        'crds/a.yaml': crd('Widget', 100),
        'files/b.yaml': crd('Gadget', 100),
        'templates/crd.yaml': '{{ .Files.Get "files/b.yaml" }}',
      },
    ],
  ])('are what helm renders, with %s', (_title, given) => {
    const files = chartFiles(given);
    const withoutNamespace = ({ metadata: { namespace: _namespace, ...metadata }, ...rest }) => ({ ...rest, metadata });
    expect(releaseOf(files).toJson().map(withoutNamespace)).toEqual(helmTemplate(join(tempFolder(files), 'chart')));
  });

  test('are trimmed for kubectl, and stay whole for Argo CD', () => {
    const files = chartFiles({ 'templates/crd.yaml': crd('Widget', 4000) });
    const [top, followed] = [{}, REPO_PROPS].map((props) =>
      synth(releaseOf(files, {}, props).node.root).find('CustomResourceDefinition'),
    );
    expect([top, followed].map(fitsClientSideApply)).toEqual([true, false]);
    expect(followed.metadata.annotations['argocd.argoproj.io/sync-options']).toContain('ServerSideApply=true');
  });

  test('are one object for all clusters', () => {
    const app = testApp(
      {},
      chartFiles({
        'templates/crd.yaml': crd('Widget', 100),
        'templates/a.yaml': template('ConfigMap', 'a', 'a: {{ .Values.host }}'),
      }),
    );
    for (const host of ['a', 'b'])
      new HelmRelease(new Cluster(app, host), 'demo', { chart: { path: 'chart' }, values: { host } });
    const [first, second] = gatherSources(programOf(app)).clusters.map(({ units }) => units[0].resources.at(-1).object);
    expect(first.kind).toBe('CustomResourceDefinition');
    expect(second).toBe(first);
  });
});

describeWith(['helm'], 'capabilities', () => {
  test("come from the app's props", () => {
    const files = chartFiles({
      'templates/a.yaml': `${has('a.example.com/v1beta1', 'b.example.com/v1', 'policy/v1beta1', 'policy/v1')}  version: {{ .Capabilities.KubeVersion.Version }}\n`,
    });
    expect(
      releaseOf(files, {}, { kubernetesVersion: '1.30', apiVersions: ['a.example.com/v1beta1'] }).toJson()[0].data,
    ).toEqual({ has: 'true false false true', version: 'v1.30.0' });
  });

  test('follow the Kubernetes version, with kinds', () => {
    const files = chartFiles({ 'templates/a.yaml': has('autoscaling/v2beta2', 'apps/v1/Deployment') });
    expect(
      ['1.25', '1.26'].map((kubernetesVersion) => releaseOf(files, {}, { kubernetesVersion }).toJson()[0].data.has),
    ).toEqual(['true true', 'false true']);
  });

  test('include the CRDs of manifests, of other releases and of crds/, within one cluster', () => {
    const asking = {
      'crds/own.yaml': crd('Own'),
      'templates/a.yaml': has('example.com/v1/Raw', 'example.com/v1/Other', 'example.com/v1/Own'),
    };
    const app = testApp(
      {},
      {
        'raw.yaml': crd('Raw'),
        ...chartFiles(asking),
        ...chartFiles({ 'templates/crd.yaml': crd('Other') }, { folder: 'other' }),
      },
    );
    const [full, bare] = ['full', 'bare'].map((name) => new Cluster(app, name));
    for (const cluster of [full, bare]) new HelmRelease(cluster, cluster.node.id, { chart: { path: 'chart' } });
    new HelmRelease(full, 'other', { chart: { path: 'other' } });
    new Manifests(full, 'raw', { path: 'raw.yaml' });
    const { find } = synth(app);
    expect([find('ConfigMap', 'full').data.has, find('ConfigMap', 'bare').data.has]).toEqual([
      'true true true',
      'false false true',
    ]);
  });

  test("a chart may demand another release's CRD, and of two that offer one, only one installs it", () => {
    const offering = chartFiles(
      {
        'templates/crd.yaml': `{{ $api := "example.com/v1" }}{{ if not (.Capabilities.APIVersions.Has $api) }}\n${crd('Widget')}{{ end }}`,
      },
      { folder: 'offering' },
    );
    const demanding = chartFiles({
      'templates/a.yaml': `{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "no CRD" }}{{ end }}\n${has('v1')}`,
    });
    const app = testApp({}, { ...offering, ...demanding });
    for (const [name, path] of [
      ['demo', 'chart'],
      ['one', 'offering'],
      ['two', 'offering'],
    ])
      new HelmRelease(app, name, { chart: { path } });
    const { objects, tree } = synth(app);
    expect(objects.map(({ kind }) => kind)).toEqual(['CustomResourceDefinition', 'ConfigMap']);
    expect(withPath('', () => synth(app).tree)).toEqual(tree);
  });
});

test('any text can be parsed and traced as a template', () => {
  const word = fc.constantFrom(
    '{{',
    '{{-',
    '}}',
    '-}}',
    '(',
    ')',
    '|',
    '$a',
    ':=',
    '=',
    ',',
    '.',
    '.Values',
    '.a',
    '"a"',
    '"',
    '`',
    '/*',
    '*/',
    'if',
    'else',
    'end',
    'range',
    'with',
    'define',
    'template',
    'block',
    'include',
    'tpl',
    'dict',
    'set',
    'index',
    'dig',
    'pick',
    'merge',
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 40, size: 'max' }), (words) => {
      const source = `{{ .Values.first }}{{ ${words.join(' ')}`;
      expect(
        traceChart({ templates: [parseTemplate(source)], switches: [], subcharts: new Map() }, [source]).reads.keys.has(
          'first',
        ),
      ).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
