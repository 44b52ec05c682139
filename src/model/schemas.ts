/** In a table, the index of a schema. A CRD holds the schema itself. */
export type Part = Schema | number;

/**
 * The part of OpenAPI that CRDs use. Tables and CRDs share it, so a CRD is read only as far as an object leads into
 * it.
 */
export interface Schema {
  readonly title?: string;
  readonly type?: string;
  readonly format?: string;
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly nullable?: boolean;
  readonly pattern?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Part>>;
  readonly additionalProperties?: Part | boolean;
  readonly items?: Part;
  readonly allOf?: readonly Part[];
  readonly anyOf?: readonly Part[];
  readonly oneOf?: readonly Part[];
  readonly not?: Part;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
  readonly 'x-kubernetes-validations'?: readonly CelRule[];
}

/** A condition in the Common Expression Language, on the value `self` and perhaps on `oldSelf`, which it replaces. */
export interface CelRule {
  readonly rule: string;
  readonly message?: string;
  readonly messageExpression?: string;
  /** The field inside the value that is to blame, such as `.spec.port`. */
  readonly fieldPath?: string;
  /** The rule also runs where there is no old value, and `oldSelf` is an optional. */
  readonly optionalOldSelf?: boolean;
}

/** What scripts/schema-tables.mts writes. */
export interface Table {
  /** The Kubernetes version, in the table of built-in kinds. */
  readonly version?: string;
  /** By `apiVersion kind`. */
  readonly kinds: Readonly<Record<string, Part>>;
  readonly schemas: readonly Schema[];
}

/** What turns the table of one Kubernetes version into that of the version before it. */
export interface Differences {
  readonly version: string;
  /** Null for a kind that it does not have. */
  readonly kinds: Readonly<Record<string, number | null>>;
  /** By index. A named type has the same index in every version. */
  readonly schemas: Readonly<Record<number, Schema>>;
}

const ANY: Schema = {};

/** The minor version in `1.34` or `1.34.2`. NaN for none. */
export function minorOf(version: string | undefined): number {
  return Number(version?.split('.')[1]);
}

/** The built-in kinds of a minor version of Kubernetes, or else of the nearest version that is known. */
export function kubernetesTable(minor = Infinity): Table {
  const { earlier, ...newest } = storedTable();
  return earlier.filter(({ version }) => minorOf(version) >= minor).reduce<Table>(withDifferences, newest);
}

/** The versions that have a table of their own, oldest first. */
export function kubernetesVersions(): string[] {
  const table = storedTable();
  return [table, ...table.earlier].map(({ version }) => version).reverse();
}

function storedTable(): Required<Table> & { readonly earlier: readonly Differences[] } {
  return require('#data/schemas/kubernetes.json');
}

function withDifferences(table: Table, { version, kinds, schemas }: Differences): Table {
  const entries = Object.entries({ ...table.kinds, ...kinds });
  return {
    version,
    kinds: Object.fromEntries(entries.filter((entry): entry is [string, Part] => entry[1] !== null)),
    schemas: Object.assign([...table.schemas], schemas),
  };
}

/** The schema that a part stands for. No part allows any value. */
export function schemaOf({ schemas }: Table, part: Part | boolean | undefined): Schema {
  return (typeof part === 'number' ? schemas[part] : typeof part === 'object' && part) || ANY;
}

/** The part that describes the value under a key of a map, if the schema has one. */
export function partAt({ properties, additionalProperties: others }: Schema, key: string): Part | undefined {
  if (properties && Object.hasOwn(properties, key)) return properties[key];
  return typeof others === 'boolean' ? undefined : others;
}
