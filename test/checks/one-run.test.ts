import { readFileSync } from 'node:fs';
import { Cluster } from 'argosmith';
import { formatJson, formatText } from '../../src/base/errors/format';
import { startRepositories } from '../sources/helm/repository';
import { REPO_PROPS, chartOf, configMap, testApp } from '../support/app';
import { describeWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';
import { deployment, findingsOf } from './support';

const REPO = JSON.stringify(REPO_PROPS);
const adding = (chart, namespace, object) =>
  `new ApiObject(new Chart(app, '${chart}', { namespace: '${namespace}' }), 'o', ${JSON.stringify(object)});`;
const needing = (secret) => deployment('web', { container: { envFrom: [{ secretRef: { name: secret } }] } });

/** The first line of each error of a synth that must fail and write nothing. */
function errorsOf(statements, files = {}, appProps = REPO) {
  const project = createProject({ ...files, 'main.ts': mainTs(statements.join('\n'), appProps) });
  const { status, stderr } = project.cli(['synth']);
  expect([status, project.dist()]).toEqual([1, {}]);
  return stderr.split('\n').filter((line) => line.startsWith('error '));
}

/** Each pattern fits one error, in any order, and no error is left. */
function mismatches(errors, ...patterns) {
  const extra = errors.filter((error) => !patterns.some((pattern) => pattern.test(error)));
  return [...extra, ...patterns.filter((pattern) => errors.filter((error) => pattern.test(error)).length !== 1)];
}

describeWith(['helm'], 'one run', () => {
  const CHART = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
    'chart/values.yaml': 'size: 1\n',
    'chart/templates/secret.yaml': `{{ if lt (int .Values.size) 1 }}{{ fail "too small" }}{{ end }}
apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n`,
  };
  const release = (id, props) =>
    `new HelmRelease(app, '${id}', { chart: { path: 'chart' }, namespace: '${id}', ${props} })`;

  test('shows the errors of every stage', () => {
    const errors = errorsOf(
      [
        release('first', 'valeus: {}'),
        `new HelmRelease(app, 'second', { namespace: 'Not_A_Name', chart: { path: 'chart' } });`,
        `new Manifests(app, 'files', { path: 'broken.yaml', namespace: 'files' });`,
        release('failing', 'values: { size: 0 }'),
        release('dead', 'values: { szie: 2 }'),
        `${release('throwing', '')}.patch({ kind: 'Secret' }, (secret) => void secret.spec.replicas);`,
        `${release('idle', '')}.patch({ kind: 'Service' }, () => {});`,
        adding('one', 'shop', configMap('twin')),
        adding('two', 'shop', configMap('twin')),
        adding('typo', 'shop', deployment('typo', { spec: { replica: 1 } })),
        adding('needy', 'shop', needing('absent')),
        adding('leaky', 'shop', configMap('leaky', { url: 'postgres://app:k7Qm2xVz9LpR@db/shop' })),
      ],
      { ...CHART, 'broken.yaml': 'a: b: c\n' },
    );
    expect(
      mismatches(
        errors,
        /first: valeus is not a prop/,
        /second: namespace cannot be/,
        /broken\.yaml:1/,
        /failing: .*too small/,
        /dead: values\.szie/,
        /throwing: the patch of Secret/,
        /idle: the patch for Service matches no object/,
        /ConfigMap shop\/twin: is defined twice/,
        /Deployment shop\/typo: .*\[schema\]/,
        /Deployment shop\/web: .*\[pod-reference\]/,
        /ConfigMap shop\/leaky: .*\[leak-url-password\]/,
      ),
    ).toEqual([]);
  });

  test('blames a chart for a missing API only once no other has failed', () => {
    const files = {
      ...CHART,
      'user/Chart.yaml': 'apiVersion: v2\nname: user\nversion: 1.0.0\n',
      'user/templates/a.yaml': `{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}
{{ fail "install example.com/v1 first" }}{{ end }}`,
    };
    const errorsWith = (props) =>
      errorsOf([release('db', props), `new HelmRelease(app, 'user', { chart: { path: 'user' } });`], files);
    expect(mismatches(errorsWith('values: { size: 0 }'), /too small/)).toEqual([]);
    expect(mismatches(errorsWith(''), /install example\.com\/v1 first/)).toEqual([]);
  });

  test.each([
    ['its props', 'valeus: {}', /valeus/],
    ['helm', 'values: { size: 0 }', /too small/],
  ])('shows nothing that follows from a chart that failed in %s', (_stage, props, cause) => {
    const statements = [
      `${release('db', `application: { revisionHistoryLimit: 3 }, ${props}`)}.patch({ kind: 'Secret' }, () => {});`,
      `app.patch({ kind: 'Secret', name: 'db' }, () => {});`,
      adding('web', 'db', needing('db')),
    ];
    const waive = [{ rule: 'schema', kind: 'Secret', name: 'db' }];
    expect(mismatches(errorsOf(statements, CHART, JSON.stringify({ ...REPO_PROPS, waive })), cause)).toEqual([]);
  });
});

describeWith(['helm'], 'a run with bad props', () => {
  let server;
  beforeAll(async () => void (server = await startRepositories()));
  afterAll(() => server.stop());

  test('leaves the output and the pins as they were', () => {
    server.publish('charts', '1.0.0');
    const chart = JSON.stringify({ repo: `http://${server.host}/charts`, name: 'demo', version: '^1' });
    const mainWith = (props) => ({ 'main.ts': mainTs(`new HelmRelease(app, 'demo', { chart: ${chart}, ${props} });`) });
    const project = createProject(mainWith(''));
    const stored = () => [readFileSync(project.path('argosmith.lock'), 'utf8'), project.dist()];
    project.synth();
    const before = stored();
    expect(before[0]).toContain('demo');
    project.write(mainWith('valeus: {}'));
    for (const command of ['synth', 'update'])
      expect(project.cli([command])).toMatchObject({ status: 1, stderr: expect.stringContaining('valeus is not') });
    expect(stored()).toEqual(before);
  });
});

test('bad props are all that is shown of a constructor that cannot go on', () => {
  const errors = errorsOf([`new Application(app, 'web', undefined);`]);
  expect(mismatches(errors, /web: props cannot be undefined/)).toEqual([]);
  expect(mismatches(errorsOf([`new Manifests(app, 'files', { pth: 'a.yaml' });`]), /files: pth is not a prop/)).toEqual(
    [],
  );
});

test('nothing is checked in an app whose own props are bad', () =>
  expect(
    mismatches(
      errorsOf([adding('needy', 'shop', needing('db'))], {}, `{ exsting: [{ kind: 'Secret' }] }`),
      /exsting is not a prop/,
    ),
  ).toEqual([]));

test('a finding that several clusters have stands once, and names them', () => {
  const app = testApp(REPO_PROPS);
  for (const name of ['dev', 'staging', 'prod']) {
    const own = name === 'prod' ? [configMap('own', { key: true })] : [];
    chartOf(new Cluster(app, name), 'shop', [configMap('all', { key: 1 }), ...own]);
  }
  const findings = findingsOf(app);
  const text = formatText(findings, { isTTY: false });
  expect(text.match(/ConfigMap [^:]*:/g)).toEqual([
    'ConfigMap shop/all in dev, staging and prod:',
    'ConfigMap shop/own in prod:',
  ]);
  expect(JSON.parse(formatJson(findings)).findings[1]).toMatchObject({
    object: 'ConfigMap shop/own',
    clusters: ['prod'],
  });
});
