// One thin class for each kind of an API group, and its types in upstream's spelling.
//
// `cdk8s import` renames fields (`repoURL` becomes `repoUrl`), maps them back in functions that drop whatever they do
// not know, and repeats a type at every place where it occurs: 3.5 MB for Argo CD.

import { compareText, getPath, groupBy, isRecord, type Data } from '../../base/data';
import { kubernetesDialect, schemaReader } from './from-schema';
import { TypePrinter, commentOf, pascalCase, type Style } from './print';
import { ANY, join, literalOf, type Field, type MapShape } from './shape';

export interface CrdModule {
  /** The classes. Each needs the type that has its name and `Props`. */
  readonly classes: string;
  readonly types: string;
  readonly names: readonly string[];
}

/**
 * One version of one kind.
 * Several schemas, from clusters that differ, give a type that takes what any of them does.
 */
interface Kind {
  readonly name: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly schemas: readonly unknown[];
}

const STYLE: Style = { anything: 'unknown', isPartial: false, leavesOf: (leaves) => leaves };
const IMPORTED = ['ApiObject', 'ApiObjectMetadata', 'Construct'];
const SET_BY_US = ['apiVersion', 'kind', 'metadata', 'status'];

/** `specs` are those of CRDs of one group. A kind's most stable, newest version gets the plain name. */
export function crdModule(specs: readonly Data[]): CrdModule {
  const kinds = kindsOf(specs);
  const printer = new TypePrinter(STYLE);
  const props = kinds.map((kind) => `export interface ${kind.name}Props ${printer.bodyOf(propsOf(kind), kind.name)}\n`);
  const names = kinds.map(({ name }) => name);
  return {
    names,
    classes: kinds.map(classOf).join('\n'),
    types: printer.finish(props.join('\n'), [...IMPORTED, ...names, ...names.map((name) => `${name}Props`)]),
  };
}

function kindsOf(specs: readonly Data[]): Kind[] {
  const byKind = [...groupBy(specs, (spec) => String(getPath(spec, ['names', 'kind'])))];
  return byKind
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([kind, definitions]) => {
      const served = definitions.flatMap(({ versions }) =>
        [versions]
          .flat()
          .filter(isRecord)
          .filter((one) => one.served),
      );
      const versions = [...groupBy(served, ({ name }) => String(name))].sort(([a], [b]) => rankOf(b) - rankOf(a));
      const plain = pascalCase(kind).replace(/^(?![A-Z])/, 'Kind');
      return versions.map(([version, alike], index) => ({
        name:
          index === 0 && !IMPORTED.includes(plain) ? plain : plain + pascalCase(version.replace(/\d(?=[a-z])/, '$&-')),
        apiVersion: `${definitions[0].group}/${version}`,
        kind,
        schemas: alike.map(({ schema }) => getPath(schema, ['openAPIV3Schema'])),
      }));
    });
}

/** As Kubernetes orders versions: stable before beta before alpha, and within those the newest first. */
function rankOf(version: string): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return major ? (stage === 'alpha' ? 1 : stage === 'beta' ? 2 : 3) * 1e6 + Number(major) * 1e3 + Number(minor) : 0;
}

function propsOf({ schemas }: Kind): MapShape {
  const map = join(...schemas.map(schemaReader(kubernetesDialect())))?.map ?? {
    fields: new Map<string, Field>(),
    rest: ANY,
  };
  const own = [...map.fields].filter(([key]) => !SET_BY_US.includes(key));
  return { fields: new Map([['metadata', { shape: { leaves: ['ApiObjectMetadata'] } }], ...own]), rest: map.rest };
}

function classOf({ name, apiVersion, kind, schemas }: Kind): string {
  const comment = String(getPath(schemas[0], ['description']) ?? '');
  return `${commentOf({ comment }, '')}export class ${name} extends ApiObject {
  constructor(scope: Construct, id: string, props: ${name}Props) {
    super(scope, id, { ...props, apiVersion: ${literalOf(apiVersion)}, kind: ${literalOf(kind)} });
  }
}
`;
}
