/** In a table, the index of a schema. A CRD holds the schema itself. */
export type Part = Schema | number;

/** The part of OpenAPI that CRDs use. Tables and CRDs share it, so a CRD is read only as far as an object leads into it. */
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
}

/** What scripts/schema-tables.mts writes. */
export interface Table {
  /** The Kubernetes version, in the table of built-in kinds. */
  readonly version?: string;
  /** By `apiVersion kind`. */
  readonly kinds: Readonly<Record<string, Part>>;
  readonly schemas: readonly Schema[];
}

export function kubernetesTable(): Table {
  return require('#data/schemas/kubernetes.json') as Table;
}
