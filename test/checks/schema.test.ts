import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chart, Cron } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import fc from 'fast-check';
import { InputError } from '../../src/base/errors/finding';
import { checkObjects } from '../../src/checks/run';
import { SharedWork } from '../../src/checks/schema/schema';
import { builtInApis } from '../../src/model/api-versions';
import { readManifestFile, resourcesIn } from '../../src/model/manifests';
import { REPO_PROPS, chartOf, configMap, testApp } from '../support/app';
import { REPO, readTree, tempFolder } from '../support/files';
import { describeWith, mustRun } from '../support/programs';
import { mutants } from './differential/mutate';
import { application, deployment, expectFindings, findingsOf, inApp, lines, lint, object, project } from './support';

const CRD_FILE = join(__dirname, 'differential/widget-crd.yaml');
const widget = (spec, version = 'v1') =>
  object(`example.com/${version}`, 'Widget', 'knob', { spec: { size: 1, ...spec } });

describe('built-in kinds', () => {
  test.each([
    [
      'a misspelt field',
      { container: { imagePullpolicy: 'Always' } },
      /containers\[0\]\.imagePullpolicy is not a field of Container; did you mean imagePullPolicy\?/,
    ],
    [
      'a field too far out',
      { spec: { nodeSelector: { disk: 'ssd' } } },
      /spec\.nodeSelector is not a field of DeploymentSpec; move it to spec\.template\.spec\.nodeSelector/,
    ],
    [
      'a quoted number',
      { spec: { replicas: '2' } },
      /spec\.replicas must be a whole number, but is text; take away the quotes/,
    ],
    [
      'an unquoted number',
      { container: { env: [{ name: 'PORT', value: 80 }] } },
      /value must be text, but is a number; put it in quotes/,
    ],
    ['a missing field', { container: { ports: [{ name: 'http' }] } }, /containerPort is missing/],
    ['a bad enum value', { container: { imagePullPolicy: 'Allways' } }, /cannot be "Allways"; did you mean Always\?/],
    ['a bad quantity', { container: { resources: { limits: { memory: '1GB' } } } }, /"1GB", which is not a quantity/],
  ])('%s', (_title, change, pattern) => expectFindings(lint([deployment('web', change)]), pattern));

  test('nulls, empty text, status and what a cluster adds to an object pass', () => {
    const exported = deployment('web', {
      container: { env: null, imagePullPolicy: '', resources: {} },
      pod: { serviceAccountName: '', tolerations: [] },
    });
    Object.assign(exported.metadata, {
      creationTimestamp: null,
      uid: '1',
      resourceVersion: '7',
      managedFields: [{ fieldsV1: { 'f:spec': {} } }],
    });
    expect(lint([{ ...exported, status: { conditions: [{ type: 'Available' }] } }])).toEqual([]);
  });

  test('keys such as __proto__ and constructor are data', () => {
    expect(
      lint('apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { __proto__: x, constructor: z }'),
    ).toEqual([]);
    expectFindings(
      lint('apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\nconstructor: x'),
      /constructor is not a field/,
    );
  });

  test('a field that may be newer than the tables is a warning, and a typo still an error', () => {
    const findings = lint([deployment('web', { spec: { somethingNew: 1, replica: 1 } })], {
      kubernetesVersion: '1.40',
    });
    expectFindings(findings, /^error schema: spec\.replica /, /^warning schema: spec\.somethingNew .* newest known/);
  });

  test('the output of cdk8s-plus passes, and a typo in its low-level classes does not', () => {
    const app = testApp(REPO_PROPS);
    const chart = new Chart(app, 'shop', { namespace: 'shop' });
    const config = new kplus.ConfigMap(chart, 'config', { data: { mode: 'fast' } });
    const web = new kplus.Deployment(chart, 'web', {
      containers: [
        { image: 'web', portNumber: 8080, envVariables: { MODE: kplus.EnvValue.fromConfigMap(config, 'mode') } },
      ],
    });
    web.containers[0].mount('/config', kplus.Volume.fromConfigMap(chart, 'volume', config));
    web.exposeViaIngress('/');
    web.connections.allowTo(new kplus.StatefulSet(chart, 'db', { containers: [{ image: 'db', portNumber: 5432 }] }));
    new kplus.HorizontalPodAutoscaler(chart, 'scaler', { target: web, maxReplicas: 4 });
    new kplus.CronJob(chart, 'nightly', { containers: [{ image: 'job' }], schedule: Cron.daily() });
    config.permissions.grantRead(new kplus.ServiceAccount(chart, 'reader'));
    expect(lines(findingsOf(app))).toEqual([]);
    new kplus.k8s.KubeConfigMap(chart, 'raw', { date: { a: 'b' } });
    expectFindings(findingsOf(app), /date is not a field of ConfigMap; did you mean data\?/);
  });
});

describe('custom kinds', () => {
  test('those of imports/ need no CRD', () => {
    expectFindings(
      lint([application('web', { source: { repoUrl: 'https://git.example.com/a.git', path: '.' } })]),
      /did you mean repoURL\?/,
      /repoURL is missing/,
      /argocd-application/,
    );
  });

  test.each([
    [{ size: 11 }, /size cannot be 11; use 10 or less/],
    [{ color: 'red' }, /did you mean colour\?/],
    [{ code: 'A' }, /make it match/],
    [{ parts: [{ name: 'a' }, { name: 'a' }] }, /parts\[1\] has the same name as item 0/],
    [{ source: { url: 'a', path: 'b' } }, /set just one of url, path/],
  ])('a CRD that the user names gives the schema: %j', (spec, pattern) => {
    expectFindings(lint([widget(spec)], { crds: [CRD_FILE] }), pattern);
    expectFindings(inApp([widget(spec)], { crds: [CRD_FILE] }), pattern);
  });

  test('so does a CRD in the input, with its defaults, open maps and served versions', () => {
    const [{ object: crd }] = readManifestFile(CRD_FILE);
    expect(lint([crd, widget({ extra: { any: 1 } })])).toEqual([]);
    expectFindings(lint([crd, widget({}, 'v1beta1')]), /^error api-version: .*not served.*; use example\.com\/v1$/);
  });

  test('a pattern that Go matches in linear time does not hang here', () => {
    expectFindings(lint([widget({ code: `${'a'.repeat(90)}!` })], { crds: [CRD_FILE] }), /make it match/);
  });

  test('a kind with no schema gets one note, and its metadata is still checked', () => {
    const other = { ...widget({}), metadata: { name: 'Knob' } };
    expectFindings(
      lint([widget({}), other]),
      /^error invalid-metadata/,
      /^note unknown-kind: .*nor those of 1 other object/,
    );
    expectFindings(lint([object('../../package/v1', 'Thing', 'a')]), /^note unknown-kind/);
    expectFindings(
      lint([object('cert-manager.io/v1', 'Certficate', 'a')]),
      /^error unknown-kind: .*did you mean cert-manager\.io\/v1 Certificate\?/,
    );
  });
});

describe('API versions', () => {
  test.each([
    ['batch/v1beta1', 'CronJob', '1.25', /removed in Kubernetes 1\.25.*; use batch\/v1$/],
    ['batch/v1beta1', 'CronJob', '1.24', /^note unknown-kind/],
    ['extensions/v1beta1', 'Ingress', '1.34', /removed in Kubernetes 1\.22.*; use networking\.k8s\.io\/v1$/],
    ['policy/v1beta1', 'PodSecurityPolicy', '1.34', /pod-security\.kubernetes\.io/],
    ['resource.k8s.io/v1', 'DeviceClass', '1.33', /before Kubernetes 1\.34/],
    ['v1', 'Deployment', '1.34', /v1 has no kind Deployment; use apps\/v1$/],
    ['app/v1', 'Deployment', '1.34', /^error .*use apps\/v1$/],
    ['v1', 'Configmap', '1.34', /did you mean ConfigMap\?/],
  ])('%s %s on %s', (apiVersion, kind, kubernetesVersion, pattern) =>
    expectFindings(lint([object(apiVersion, kind, 'a')], { kubernetesVersion }), pattern),
  );

  test('each cluster is checked for its own version', () => {
    const old = object('policy/v1beta1', 'PodDisruptionBudget', 'web');
    expectFindings(inApp([old], { kubernetesVersion: '1.24' }), /^note/);
    expectFindings(inApp([old]), /^error api-version/);
  });

  test('charts are told the APIs of the target version', () => {
    expect(builtInApis(24)).toEqual(expect.arrayContaining(['policy/v1beta1', 'policy/v1/PodDisruptionBudget']));
    expect(builtInApis(34)).not.toContain('policy/v1beta1');
  });
});

test('a finding in an app names the line that made the object', () => {
  const app = testApp();
  chartOf(app, 'shop', [configMap('a', { key: 1 })]);
  expect(findingsOf(app)).toMatchObject([
    {
      rule: 'schema',
      subject: 'ConfigMap shop/a',
      place: { file: join(REPO, 'test/support/app.ts'), line: expect.any(Number) },
    },
  ]);
});

test('no rule throws on an object of any shape', () => {
  const resources = ['valid', 'widget-crd', 'gadget', 'gadget-crd'].flatMap((name) =>
    readManifestFile(join(__dirname, `differential/${name}.yaml`)),
  );
  const objects = [
    ...resources.map((resource) => resource.object),
    application('web', { project: 'team' }),
    project('team'),
  ];
  const shared = new SharedWork();
  const check = (all) => {
    try {
      const resources = all.flatMap((value) => resourcesIn({ value, locate: () => undefined }));
      checkObjects(
        { resources, knownCrds: [], kubernetesVersion: '1.34', existing: [], namespace: 'default' },
        [],
        shared,
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  };
  const changed = mutants(objects, 7, 1500).map(({ object: mutant }) => mutant);
  expect(changed).toHaveLength(1500);
  for (const mutant of changed) check([...objects.filter(({ kind }) => kind !== mutant.kind), mutant]);
  const junk = fc.tuple(
    fc.constantFrom(...objects),
    fc.constantFrom('spec', 'data', 'rules', 'subjects'),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(junk, ([base, key, value]) => check([...objects, { ...base, [key]: value }])),
    { seed: 7, numRuns: 200 },
  );
});

describe('the script that writes the tables', () => {
  const tablesFrom = (folder) => {
    const output = tempFolder();
    mustRun(process.execPath, ['--import', 'tsx', join(REPO, 'scripts/schema-tables.mts'), 'crds', folder, output]);
    return readTree(output);
  };

  test('keeps served versions, and no descriptions', () => {
    const { 'example.com.json': text } = tablesFrom(tempFolder({ 'crd.yaml': readFileSync(CRD_FILE) }));
    expect(Object.keys(JSON.parse(text).kinds)).toEqual(['example.com/v1 Widget']);
    expect(text).toContain('"colour"');
    expect(text).not.toContain('What the widget');
  });

  describeWith(['ARGOSMITH_CRDS'], 'on the upstream CRDs', () => {
    test('gives the committed tables', () => {
      const { 'kubernetes.json': _builtIn, ...committed } = readTree(join(REPO, 'imports/data/schemas'));
      expect(tablesFrom(process.env.ARGOSMITH_CRDS)).toEqual(committed);
    });
  });
});
