import * as library from 'argosmith';
import { ArgoCd, Cluster, GitOpsApp, GitOpsChart, Manifests, SecretValue } from 'argosmith';
import { ApiObject, App, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { workspaceOf } from '../../src/constructs/declarations';
import { expectFindings, findingsOf } from '../checks/support';
import { REPO_PROPS, chartOf, configMap, secret, testApp } from '../support/app';
import { readTree, tempFolder } from '../support/files';

const named = (objects, kind, name) => objects.find((object) => object.kind === kind && object.metadata.name === name);
const label = (key) => (object) => (object.metadata.labels = { ...object.metadata.labels, [key]: 'yes' });
const crd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
};

describe('subclasses', () => {
  test('may have fields of any name, and hand all their props to super', () => {
    class Web extends GitOpsChart {
      constructor(scope, id, props) {
        super(scope, id, props);
        for (const name of ['options', 'props', 'patches', 'needs', 'delivery', 'release', 'install', 'workspace'])
          this[name] = props;
        new ApiObject(this, 'settings', configMap('settings', { image: props.image }));
      }
    }
    class Platform extends GitOpsApp {
      props = 'mine';
      workspace = 'mine';
    }
    class Region extends Cluster {
      props = 'mine';
    }
    const app = new Platform({ ...REPO_PROPS, rootDir: tempFolder(), team: 'web' });
    new Web(new Region(app, 'east', { zone: 'a' }), 'web', {
      namespace: 'web',
      namespaceLabels: { team: 'web' },
      image: 'web:1',
    });
    const { objects } = app.render();
    expect(named(objects, 'Namespace', 'web').metadata.labels).toEqual({ team: 'web' });
    expect(named(objects, 'ConfigMap', 'settings').data).toEqual({ image: 'web:1' });
  });

  test('still have our own props checked, and our classes themselves refuse any other', () => {
    class Files extends Manifests {}
    expect(() => new Files(testApp(), 'a', { path: 'a', namespace: 'Not A Name', own: 1 })).toThrow(
      /namespace cannot be/,
    );
    expect(() => new Manifests(testApp(), 'a', { path: 'a', own: 1 })).toThrow(/own is not a prop/);
  });

  test('meet no field or method of ours but the documented ones', () => {
    const documented = ['constructor', 'patch', 'remove', 'find', 'findAll', 'render', 'route', 'url'];
    const stock = new Chart(new App(), 'stock');
    const isOurs = (name) => !(name in stock) && !(name in stock.node.root) && !documented.includes(name);
    const classes = Object.values(library).filter((value) => value.prototype instanceof Construct);
    expect(classes.length).toBeGreaterThan(10);
    expect(classes.flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)).filter(isOurs)).toEqual([]);
    const app = testApp();
    const made = [app, new Cluster(app, 'a'), new ArgoCd(app, 'argocd'), new Manifests(app, 'b', { path: 'b' })];
    expect(made.flatMap(Object.keys).filter(isOurs)).toEqual([]);
  });
});

describe('patch', () => {
  test('on the app reaches every object, the generated ones too, once each', () => {
    const app = testApp(REPO_PROPS);
    new ArgoCd(app, 'argocd', { hostname: 'argocd.example.com', ingress: { controller: 'traefik' } });
    chartOf(app, 'shop', [configMap('a'), { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } }]);
    app.patch(
      {},
      ({ metadata }) => (metadata.labels = { ...metadata.labels, times: `${metadata.labels?.times ?? ''}x` }),
    );
    const { objects, files } = app.render();
    expect(objects.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['Namespace', 'AppProject', 'Application', 'Job']),
    );
    expect(objects.filter(({ metadata }) => metadata.labels?.times !== 'x')).toEqual([]);
    const seeded = Object.values(named(files['99-seed.yaml'], 'ConfigMap', 'argosmith-seed').data);
    expect(seeded.filter((text) => !text.includes('times: x'))).toEqual([]);
  });

  test('of the seed Job renames it, since its template is immutable', () => {
    const nameWith = (change) => {
      const app = testApp(REPO_PROPS).patch({ kind: 'Job', name: 'argosmith-seed' }, change);
      return app.render().objects.find(({ kind }) => kind === 'Job').metadata.name;
    };
    expect(nameWith((job) => (job.spec.template.spec.tolerations = [{ operator: 'Exists' }]))).not.toBe(
      nameWith(() => {}),
    );
  });

  test('goes from the chart outwards, and a Cluster keeps to its own', () => {
    const app = testApp(REPO_PROPS);
    const append = (text) => (map) => (map.data.key += text);
    app.patch({ name: 'a' }, append(' app'));
    const [east, west] = ['east', 'west'].map((name) => new Cluster(app, name));
    east.patch({ name: 'a' }, append(' cluster'));
    const chart = new GitOpsChart(east, 'shop').patch({ name: 'a' }, append(' chart'));
    new ApiObject(chart, 'a', configMap('a'));
    chartOf(west, 'shop', [configMap('a')]);
    const keyIn = (cluster) => named(app.render({ cluster }).objects, 'ConfigMap', 'a').data.key;
    expect([keyIn('east'), keyIn('west')]).toEqual(['value chart cluster app', 'value app']);
    expect(chart.find({ kind: 'ConfigMap' }).data.key).toBe('value chart cluster app');
  });

  test("on a chart reaches that chart's Application alone, unless it holds Applications itself", () => {
    const inner = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'inner', namespace: 'argocd' },
      spec: {
        project: 'default',
        source: { repoURL: 'https://git.example.com/a.git', path: 'a' },
        destination: { name: 'in-cluster' },
      },
    };
    const app = testApp(REPO_PROPS);
    for (const [id, object] of Object.entries({ shop: configMap('a'), apps: inner })) {
      new ApiObject(new GitOpsChart(app, id).patch({ kind: 'Application' }, label('seen')), 'o', object);
    }
    const seen = app.render().objects.filter(({ metadata }) => metadata.labels?.seen);
    expect(seen.map(({ metadata }) => metadata.name).sort()).toEqual(['inner', 'shop']);
  });

  test('picks by labels', () => {
    const app = testApp();
    chartOf(app, 'shop', [
      { ...configMap('a'), metadata: { name: 'a', labels: { tier: 'web', more: 'x' } } },
      configMap('b'),
    ]);
    app.patch({ labels: { tier: 'web' } }, label('seen'));
    expect(app.render().objects.filter(({ metadata }) => metadata.labels?.seen)).toMatchObject([
      { metadata: { name: 'a' } },
    ]);
  });

  test.each([
    ['leaves it alone', label('seen'), 'Namespaced'],
    ['changes it', (object) => (object.spec.scope = 'Cluster'), 'Cluster'],
    ['replaces it', (object) => (object.spec = { ...crd.spec, scope: 'Cluster' }), 'Cluster'],
  ])("keeps a CRD's spec right when it %s", (_what, change, scope) => {
    const app = testApp().patch({ kind: crd.kind }, change);
    chartOf(app, 'operator', [crd]);
    expect(named(app.render().objects, crd.kind, crd.metadata.name).spec).toEqual({ ...crd.spec, scope });
  });

  test.each([
    [{ kind: 'Aplication' }, () => {}, /patch for Aplication matches no object; .*Application/],
    [{ labels: { tier: 'none' } }, () => {}, /any object with tier=none matches no object/],
    [{ kind: 'ConfigMap', name: 'a' }, (map) => ({ ...map, data: {} }), /returns a copy/],
    [{ kind: 'ConfigMap', name: 'a' }, async () => {}, /asynchronous/],
  ])('that would have no effect is an error: %j', (selector, change, expected) => {
    const app = testApp(REPO_PROPS).patch(selector, change);
    chartOf(app, 'shop', [configMap('a')]);
    const findings = findingsOf(app);
    expectFindings(findings, expected);
    expect(findings[0].place.file).toBe(__filename);
  });
});

test('remove leaves objects out, and must find some', () => {
  const app = testApp();
  const chart = new GitOpsChart(app, 'operator').remove({ kind: 'CustomResourceDefinition' });
  new ApiObject(chart, 'a', configMap('a'));
  expectFindings(findingsOf(app), /removal of CustomResourceDefinition matches no object/);
  new ApiObject(chart, 'crd', crd);
  expect(app.render().objects.map(({ kind }) => kind)).toEqual(['ConfigMap']);
});

describe('rules', () => {
  const noDebug = {
    name: 'no-debug',
    check(object, report) {
      if (object.data?.mode === 'debug') report('is debug', 'use live', { path: ['data', 'mode'] });
    },
  };
  const yaml = (metadata) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata: ${metadata}\ndata:\n  other: x\n  mode: debug\n`;
  const findingsWith = (props, metadata = '{name: a}') => {
    const app = testApp({ rules: [noDebug], ...props }, { 'a.yaml': yaml(metadata) });
    new Manifests(app, 'a', { path: 'a.yaml' });
    return findingsOf(app);
  };

  test('give findings with the line of the field', () => {
    const findings = findingsWith({});
    expectFindings(findings, /^error no-debug: data.mode is debug; use live$/);
    expect(findings[0].place).toEqual({ file: expect.stringMatching(/a\.yaml$/), line: 6 });
  });

  test('are waived like ours', () => {
    expect(findingsWith({ waive: [{ rule: 'no-debug', kind: 'ConfigMap' }] })).toEqual([]);
    expect(findingsWith({}, '{name: a, annotations: {argosmith/waive: no-debug}}')).toEqual([]);
  });

  test('of a Cluster hold there only, see generated objects, and may warn', () => {
    const app = testApp(REPO_PROPS);
    const check = (object, report) =>
      object.kind === 'AppProject' && report('is seen', 'none', { severity: 'warning' });
    new Cluster(app, 'east', { rules: [{ name: 'project', check }] });
    new Cluster(app, 'west');
    expectFindings(app.render({ cluster: 'east' }).findings, /^warning project: is seen/);
    expectFindings(app.render({ cluster: 'west' }).findings);
  });

  test.each([
    [{ name: 'duplicate', check() {} }, /two rules named duplicate/],
    [
      { name: 'edits', check: (object) => Object.assign(object.metadata, { name: 'b' }) },
      /edits failed on ConfigMap default\/a.*use patch/,
    ],
    [{ name: 'late', async check() {} }, /asynchronous/],
  ])('that cannot work are errors: $name', (rule, expected) => {
    expectFindings(findingsWith({ rules: [rule] }), expected);
  });
});

test('render() gives plain data, with masks for secrets, and leaves the project as it is', () => {
  const pin = {
    repo: 'https://charts.example.com',
    name: 'a',
    version: '^1',
    resolved: '1.0.0',
    digest: `sha256:${'0'.repeat(64)}`,
  };
  const files = { 'argosmith.lock': JSON.stringify({ format: 1, charts: [pin] }) };
  const app = testApp(REPO_PROPS, files);
  const password = SecretValue.generated();
  new ArgoCd(app, 'argocd');
  chartOf(app, 'shop', [secret('db', { password: `${password}` })]);
  const rendered = app.render();
  expect(JSON.parse(JSON.stringify(rendered))).toEqual(rendered);
  expect(named(rendered.objects, 'Secret', 'db').stringData.password).toMatch(/^<argosmith-secret:.*>$/);
  expect(readTree(workspaceOf(app).rootDir)).toEqual(files);
});
