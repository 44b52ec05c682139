import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { GitOpsApp, Kustomization } from 'argosmith';
import fc from 'fast-check';
import { configMap } from '../../support/app';
import { tempFolder, writeFiles } from '../../support/files';
import { deployment } from '../../support/objects';
import { describeWith } from '../../support/programs';
import { asFiles, kustomizeBuild } from './support';

const STEPS = Number(process.env.KUSTOMIZE_EDITS ?? 12);

const annotate = (key, word) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', annotations: { [key]: word } },
});
const builtIn = (kind, fields) => ({ apiVersion: 'builtin', kind, metadata: { name: kind.toLowerCase() }, ...fields });
const copyTo = (key) => ({
  source: { kind: 'ConfigMap', name: 'plain', fieldPath: 'data.key' },
  targets: [{ select: { kind: 'Deployment' }, fieldPaths: [`metadata.annotations.${key}`], options: { create: true } }],
});

/** Every way in which a kustomization reads a file. Each gives its content for a word, and the word shows in the build. */
const FILES = {
  'base/kustomization.yaml': (word) => ({
    resources: ['web.yaml', 'plain.json'],
    commonAnnotations: { base: word },
    configMapGenerator: [{ name: 'settings', files: ['conf/app.conf', 'renamed=conf/other.conf'], envs: ['a.env'] }],
    secretGenerator: [{ name: 'login', envs: ['secret.env'] }],
  }),
  'base/web.yaml': (word) => deployment('web', { image: `example.com/${word}:1` }),
  'base/plain.json': (word) => JSON.stringify(configMap('plain', { key: word })),
  'base/conf/app.conf': (word) => `on: ${word}\r\n`,
  'base/conf/other.conf': (word) => Buffer.concat([Buffer.from([0xff, 0xfe, 0x00]), Buffer.from(word)]),
  'base/a.env': (word) => `\uFEFFA=${word}\r\n# note\r\nB=yes\r\n`,
  'base/secret.env': (word) => `PASSWORD=${word}\n`,
  'component/kustomization.yml': (word) => ({
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    patches: [{ path: 'patch.yaml' }],
    configMapGenerator: [{ name: 'settings', behavior: 'merge', literals: [`C=${word}`], env: 'c.env' }],
  }),
  'component/patch.yaml': (word) => annotate('component', word),
  'component/c.env': (word) => `D=${word}\n`,
  'k/Kustomization': (word) => ({
    namespace: 'shop',
    namePrefix: `${word}-`,
    resources: ['../base'],
    components: ['../component'],
    configurations: ['fields.yaml'],
    patchesStrategicMerge: ['merge.yaml', JSON.stringify(annotate('inline', word))],
    patchesJson6902: [{ target: { kind: 'Deployment', name: 'web' }, path: 'ops.yaml' }],
    replacements: [{ path: 'replace.yaml' }],
    generators: ['generator.yaml'],
    transformers: [
      '../plugins',
      JSON.stringify(builtIn('PatchTransformer', { metadata: { name: 'inline' }, path: 'by-inline.yaml' })),
    ],
    commonAnnotations: { overlay: 'x' },
  }),
  'k/fields.yaml': (word) => ({ commonAnnotations: [{ kind: 'Deployment', path: `spec/${word}`, create: true }] }),
  'k/merge.yaml': (word) => annotate('merge', word),
  'k/ops.yaml': (word) => [{ op: 'add', path: '/metadata/labels', value: { ops: word } }],
  'k/replace.yaml': (word) => copyTo(word),
  'k/generator.yaml': (word) => builtIn('ConfigMapGenerator', { literals: [`E=${word}`], files: ['made.txt'] }),
  'k/made.txt': (word) => word,
  'k/by-inline.yaml': (word) => annotate('by-inline', word),
  'k/by-plugin.yaml': (word) => annotate('by-plugin', word),
  'plugins/kustomization.yaml': () => ({ resources: ['patcher.yaml', 'labeller.yaml'] }),
  'plugins/patcher.yaml': () => builtIn('PatchTransformer', { path: 'by-plugin.yaml' }),
  'plugins/labeller.yaml': (word) =>
    builtIn('LabelTransformer', { labels: { word }, fieldSpecs: [{ path: 'metadata/labels', create: true }] }),
};

describeWith(['kustomize'], 'after random edits', () => {
  test('each warm synth equals kustomize build', () => {
    const rootDir = tempFolder(asFiles(Object.fromEntries(Object.entries(FILES).map(([path, of]) => [path, of('a')]))));
    const ours = () => new Kustomization(new GitOpsApp({ rootDir }), 'shop', { path: 'k' }).toJson();
    const paths = Object.keys(FILES);
    const [everyFile] = fc.sample(fc.shuffledSubarray(paths, { minLength: paths.length }), { seed: 1, numRuns: 1 });
    const more = fc.sample(fc.tuple(fc.constantFrom(...paths), fc.constantFrom('a', 'b')), { seed: 1, numRuns: STEPS });

    const seen = new Set([JSON.stringify(ours())]);
    const inputsOf = () => JSON.stringify(paths.map((path) => readFileSync(join(rootDir, path))));
    const inputs = new Set([inputsOf()]);
    for (const [path, word] of [...everyFile.map((one) => [one, 'b']), ...more]) {
      writeFiles(rootDir, asFiles({ [path]: FILES[path](word) }));
      const expected = kustomizeBuild(join(rootDir, 'k'));
      expect({ path, objects: ours() }).toEqual({ path, objects: expected });
      inputs.add(inputsOf());
      seen.add(JSON.stringify(expected));
    }
    // Two files hold no word. The cache has one entry for each state of the files, however often that came up.
    expect(seen.size).toBeGreaterThanOrEqual(paths.length - 1);
    expect(readdirSync(join(rootDir, '.argosmith/cache/kustomize')).filter((name) => name.length === 64)).toHaveLength(
      inputs.size,
    );
  }, 600_000);
});
