import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Manifests } from 'argosmith';
import { configMap, secret, testApp } from '../../support/app';
import { readTree, tempFolder } from '../../support/files';
import { deployment } from '../../support/objects';
import { describeWith, findProgram, testWith } from '../../support/programs';
import { createProject } from '../../support/project';
import { asFiles, kustomizeBuild, mainTs, objectsOf } from './support';

const projectOf = (files, props) => createProject({ 'main.ts': mainTs(props), ...asFiles(files) });
const only = (fields, more = {}) => ({ 'k/kustomization.yaml': fields, 'k/web.yaml': deployment('web'), ...more });

test('Manifests on the folder of a kustomization says what to use', () => {
  const app = testApp({}, asFiles(only({ resources: ['web.yaml'] })));
  expect(() => new Manifests(app, 'm', { path: 'k' }).toJson()).toThrow("new Kustomization(scope, id, { path: 'k' })");
});

testWith(['kubectl'], 'kubectl builds if there is no kustomize, and a warm synth needs neither', () => {
  const project = projectOf(only({ resources: ['web.yaml'], namePrefix: 'a-' }));
  const bin = tempFolder();
  expect(project.cli(['synth'], { env: { PATH: bin } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs kustomize or kubectl'),
  });
  symlinkSync(findProgram('kubectl'), join(bin, 'kubectl'));
  project.synth([], { env: { PATH: bin } });
  project.synth([], { env: { PATH: '' } });
  expect(project.objects().map(({ metadata }) => metadata.name)).toContain('a-web');
});

describeWith(['kustomize', 'git'], 'Kustomization', () => {
  test('edit works as kustomize edit does', () => {
    const images = [{ name: 'example.com/app', newName: 'example.com/old' }];
    const edit = { images: [{ name: 'example.com/app', newTag: '2' }], namePrefix: 'b-' };
    const [{ metadata, spec }] = objectsOf(only({ resources: ['web.yaml'], images, namePrefix: 'a-' }), { edit });
    expect([metadata.name, spec.template.spec.containers[0].image]).toEqual(['b-web', 'example.com/app:2']);
  });

  test('origins that the user asks for are those of kustomize', () => {
    const files = {
      'base/kustomization.yaml': { resources: ['web.yaml'], configMapGenerator: [{ name: 'a' }] },
      'base/web.yaml': deployment('web'),
      'k/kustomization.yaml': { resources: ['../base'], namespace: 'shop', buildMetadata: ['originAnnotations'] },
    };
    expect(objectsOf(files)).toEqual(kustomizeBuild(join(tempFolder(asFiles(files)), 'k')));
  });

  test('files in UTF-16 build like any others', () => {
    const files = asFiles(only({ resources: ['web.yaml'] }));
    const wide = Object.entries(files).map(([path, text]) => [path, Buffer.from(`\uFEFF${text}`, 'utf16le')]);
    expect(objectsOf(Object.fromEntries(wide))).toEqual(objectsOf(files));
  });

  test('findings point at the base, the patch or the generator that has the fault', () => {
    const { stderr } = projectOf({
      'base/kustomization.yaml': 'resources: [all.yaml]\nconfigMapGenerator:\n- name: ok\n- name: Bad_Name\n',
      'base/all.yaml': `${JSON.stringify(deployment('web'))}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndatta: {}\n`,
      'k/patch.yaml': `apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicass: 2\n`,
      'k/kustomization.yaml': `resources: [../base]
namePrefix: a-
patches:
- path: patch.yaml
- target: {kind: Deployment}
  patch: |
    - {op: add, path: /spec/minReadySeconds, value: 1}
    - {op: add, path: /spec/pausedd, value: true}
`,
    }).cli(['synth']);
    expect(stderr).toMatch(/base\/all\.yaml:6 .*datta/);
    expect(stderr).toMatch(/k\/patch\.yaml:5 .*replicass/);
    expect(stderr).toMatch(/k\/kustomization\.yaml:8 .*pausedd/);
    expect(stderr).toMatch(/base\/kustomization\.yaml:4 .*Bad_Name/);
  });

  test.each([
    [{ resources: ['web.yaml', 'gone.yaml'] }, /k\/kustomization\.yaml:3: shop: there is no gone\.yaml/],
    [{ Resources: ['web.yaml'] }, /kustomization\.yaml:1: .*wrong capitals/],
    [{ resources: ['.'] }, /in a circle/],
    [{ resources: ['web.yaml'], resourcez: [] }, /kustomization\.yaml:3: .*unknown field "resourcez"/],
    [{ resources: ['../base'] }, /base\/bad\.yaml:2: .*bracket/],
    [{ resources: ['web.yaml', 'web.yaml'] }, /kustomize: .*k\/web\.yaml.*already registered id: Deployment/],
    [{ resources: ['web.yaml'], generators: ['ksops.yaml'] }, /ksops\.yaml:1: .*would run another program/],
    [{ resources: ['sops.yaml'] }, /sops\.yaml:1: .*give it to Manifests/],
    [{ resources: ['https://me:hunter2@example.com/a.yaml'] }, /^(?!.*hunter2).*holds credentials/],
    [{ resources: [] }, /builds no object/],
  ])('%j is refused with its place', (fields, message) => {
    const more = {
      'base/kustomization.yaml': { resources: ['bad.yaml'] },
      'base/bad.yaml': 'a: [\n',
      'k/ksops.yaml': { apiVersion: 'viaduct.ai/v1', kind: 'ksops', metadata: { name: 'a' } },
      'k/sops.yaml': { ...secret('a', { a: 'ENC[]' }), sops: { mac: 'ENC[]' } },
    };
    expect(() => objectsOf(only(fields, more))).toThrow(message);
  });

  describe('a generated Secret', () => {
    const PASSWORD = 'tr0ub4dor-and-3-more';
    const web = deployment('web');
    web.spec.template.spec.containers[0].envFrom = [{ secretRef: { name: 'login' } }];
    const inRepository = (fields, ignored = '*.env') => {
      const project = projectOf({
        'base/kustomization.yaml': { resources: ['web.yaml'], secretGenerator: [{ name: 'login', envs: ['a.env'] }] },
        'base/web.yaml': web,
        'base/a.env': `PASSWORD=${PASSWORD}\n`,
        'k/kustomization.yaml': { resources: ['../base'], ...fields },
        'k/patch.yaml': { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' } },
        '.gitignore': `node_modules\n${ignored}\n`,
      });
      project.git('init');
      return project;
    };

    test('from an ignored file leaves no trace in git or in the cache', () => {
      const overlay = { secretGenerator: [{ name: 'login', behavior: 'merge', literals: ['USER=me'] }] };
      const [project, other] = [inRepository(overlay), inRepository(overlay)];
      other.write({ 'base/a.env': 'PASSWORD=another-one-entirely\n' });
      const [ours, theirs] = [project, other].map((one) => {
        one.synth();
        return one.objects().find(({ kind }) => kind === 'Deployment');
      });
      expect(ours).toEqual(theirs);
      project.git('add', '-A');
      expect(project.git('diff', '--cached')).not.toMatch(new RegExp(`${PASSWORD}|${btoa(PASSWORD)}`));
      expect(project.objects().find(({ kind }) => kind === 'Secret')).toMatchObject({
        metadata: { name: 'login' },
        data: { PASSWORD: btoa(PASSWORD) },
      });
      expect(JSON.stringify(project.dist())).not.toContain('argosmith/private');
      expect(JSON.stringify(readTree(project.path('.argosmith')))).not.toMatch(
        new RegExp(`${PASSWORD}|${btoa(PASSWORD)}`),
      );
    });

    const copied = {
      source: { kind: 'Secret', fieldPath: 'data.PASSWORD' },
      targets: [{ select: { kind: 'Deployment' }, fieldPaths: ['metadata.annotations.a'], options: { create: true } }],
    };
    test.each([
      ['from a file that git would take', {}, '', /base\/kustomization\.yaml:\d+ .*PASSWORD/],
      ['copied into another object', { replacements: [copied] }, '*.env', /Deployment/],
      ['or a ConfigMap', { configMapGenerator: [{ name: 'c', envs: ['../base/a.env'] }] }, '*.env', /ConfigMap/],
      ['or an ignored patch', { patches: [{ path: 'patch.yaml' }] }, '*.env\npatch.yaml', /git ignores k\/patch/],
    ])('%s stops the synth', (_title, fields, ignored, message) => {
      const { status, stderr } = inRepository(fields, ignored).cli(['synth']);
      expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(message) });
      expect(stderr).not.toContain(PASSWORD);
    });

    test.each([
      [{ secretGenerator: [{ name: 'a', literals: [PASSWORD] }] }],
      [{ secretGenerator: [{ name: 'a', literals: [`A=${PASSWORD}`, `A=${PASSWORD}`] }] }],
      [{ secretGenerator: [{ name: 'a', literals: [`A=${PASSWORD}`], behavior: 'merge' }] }],
      [{ secretGenerator: [{ name: 'a', literals: [`A=${PASSWORD}`], type: 3 }] }],
      [{ resources: ['nameless.yaml'] }],
      [{ resources: ['web.yaml'], patches: [{ patch: JSON.stringify(secret('none', { a: PASSWORD })) }] }],
      [{ resources: ['web.yaml'], patches: [{ patch: `stringData: {a: ${PASSWORD}}` }] }],
      [{ resources: ['web.yaml'], patchesStrategicMerge: [`kind: Secret\nstringData:\n  a: ${PASSWORD}`] }],
    ])("is not quoted in kustomize's error %#", (fields) => {
      const nameless = { ...secret('a', { a: PASSWORD }), metadata: {} };
      expect(() => objectsOf(only(fields, { 'k/nameless.yaml': nameless }))).toThrow(/^(?![^]*tr0ub)[^]*kustomize: /);
    });
  });

  test('several are built side by side, and patched like any other chart', () => {
    const files = Object.fromEntries(
      ['a', 'b', 'c'].flatMap((id) => [
        [`${id}/kustomization.yaml`, { resources: ['c.yaml'], namePrefix: id }],
        [`${id}/c.yaml`, configMap('c')],
      ]),
    );
    const project = createProject({
      ...asFiles(files),
      'main.ts': mainTs().replace(
        /new Kustomization.*/,
        `for (const id of 'abc') new Kustomization(app, id, { path: id }).patch({}, (o) => o.data && (o.data.id = id));`,
      ),
    });
    project.synth();
    expect(project.objects().map(({ metadata, data }) => metadata.name + data.id)).toEqual(['aca', 'bcb', 'ccc']);
  });
});
