import { join } from 'node:path';
import { REPO, readTree, tempFolder } from '../support/files';
import { describeWith, mustRun } from '../support/programs';

const text = { type: 'string', description: 'Prose from upstream.' };
const endpoint = { type: 'object', required: ['repoURL'], properties: { repoURL: text } };
const spec = {
  type: 'object',
  description: 'Prose from upstream.',
  properties: {
    description: text,
    'tls-mode': { type: 'string', enum: ['Simple', 'ISTIO_MUTUAL'] },
    ports: {
      type: 'array',
      items: { anyOf: [{ type: 'integer' }, { type: 'string' }], 'x-kubernetes-int-or-string': true },
    },
    mirrors: { type: 'object', additionalProperties: endpoint },
    main: endpoint,
  },
};
const CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'urlsets.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'URLSet', plural: 'urlsets' },
    versions: ['v1beta1', 'v1'].map((name) => ({
      name,
      served: true,
      storage: name === 'v1',
      schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
    })),
  },
};

const PROGRAM = `
import { cdk8sImport } from './scripts/imports/cdk8s-import.mts';
import { loadCrds, selectCrd } from './scripts/imports/crds.mts';
import { slimModule } from './scripts/imports/slim.mts';
const crd = selectCrd(await loadCrds(process.argv[1]), 'example.com', 'URLSet', ['v1']);
console.log(JSON.stringify({ crd, module: slimModule(cdk8sImport([crd])[0][1]) }));`;

test("a CRD becomes a thin class and types in upstream's spelling, without upstream's prose", () => {
  const folder = tempFolder({ 'crd.yaml': JSON.stringify(CRD) });
  const { crd, module } = JSON.parse(
    mustRun(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', PROGRAM, folder], { cwd: REPO }),
  );
  expect(JSON.stringify(crd)).not.toContain('Prose');
  expect(module.slice(module.indexOf('export'))).toBe(`export class URLSet extends ApiObject {
  constructor(scope: Construct, id: string, props: URLSetProps) {
    super(scope, id, { ...props, apiVersion: 'example.com/v1', kind: 'URLSet' });
  }
}

export interface URLSetProps {
  readonly metadata?: ApiObjectMetadata;
  readonly spec?: UrlSetSpec;
}

export interface UrlSetSpecMain {
  readonly repoURL: string;
}

export interface UrlSetSpec {
  readonly description?: string;
  readonly 'tls-mode'?: 'Simple' | 'ISTIO_MUTUAL';
  readonly ports?: readonly (number | string)[];
  readonly mirrors?: Readonly<Record<string, UrlSetSpecMain>>;
  readonly main?: UrlSetSpecMain;
}
`);
});

describeWith(['ARGOSMITH_CRDS'], 'imports/', () => {
  test('is what the script makes of the upstream CRDs', () => {
    const output = tempFolder();
    mustRun(process.execPath, [
      '--import',
      'tsx',
      join(REPO, 'scripts/imports.mts'),
      process.env.ARGOSMITH_CRDS,
      output,
    ]);
    const [made, committed] = [readTree(output), readTree(join(REPO, 'imports'))];
    expect(Object.keys(made)).toContain('argoproj.io.ts');
    expect(Object.keys(made).filter((path) => made[path] !== committed[path])).toEqual([]);
  });
});
