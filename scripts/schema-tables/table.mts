// OpenAPI schemas as a table: a list that holds each distinct schema once, in which schemas name their parts by index.

import type { CelRule, Schema } from '../../src/model/schemas.ts';

/** A schema as upstream writes it. */
export interface OpenApiSchema {
  $ref?: string;
  properties?: Record<string, OpenApiSchema>;
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema | boolean;
  not?: OpenApiSchema;
  allOf?: OpenApiSchema[];
  anyOf?: OpenApiSchema[];
  oneOf?: OpenApiSchema[];
  required?: string[];
  'x-kubernetes-validations'?: CelRule[];
  [keyword: string]: unknown;
}

const VALUE_KEYWORDS = [
  'type',
  'format',
  'enum',
  'nullable',
  'pattern',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
  'x-kubernetes-int-or-string',
  'x-kubernetes-preserve-unknown-fields',
  'x-kubernetes-embedded-resource',
];
/** The API server enforces these only in a CRD. For a built-in kind, Go code decides. */
const CRD_KEYWORDS = ['default', 'x-kubernetes-list-type', 'x-kubernetes-list-map-keys'];

export class SchemaList {
  readonly schemas: Schema[] = [];
  readonly #indices = new Map<string, number>();
  readonly #follow?: (reference: string) => number;

  /** A list of built-in types has `follow`, which gives the index of what a `$ref` names. */
  constructor(follow?: (reference: string) => number) {
    this.#follow = follow;
  }

  add(schema: OpenApiSchema): number {
    if (schema.$ref && this.#follow) return this.#follow(schema.$ref);
    const entry = this.entryOf(schema);
    return this.indexOf(JSON.stringify(entry), entry);
  }

  /** The index that goes with a key. A new key gets a new index, which holds `entry`. */
  indexOf(key: string, entry: Schema): number {
    const index = this.#indices.get(key) ?? this.schemas.push(entry) - 1;
    this.#indices.set(key, index);
    return index;
  }

  /** What the checks need of a schema. Its parts are added to the list. */
  entryOf(schema: OpenApiSchema): Schema {
    const keywords = this.#follow ? VALUE_KEYWORDS : [...VALUE_KEYWORDS, ...CRD_KEYWORDS];
    const entry: Record<string, unknown> = Object.fromEntries(keywords.map((key) => [key, schema[key]]));
    if (entry['x-kubernetes-list-type'] === 'atomic') delete entry['x-kubernetes-list-type'];
    entry.required = schema.required?.length ? schema.required : undefined;
    entry.properties =
      schema.properties &&
      Object.fromEntries(Object.entries(schema.properties).map(([name, part]) => [name, this.add(part)]));
    for (const key of ['items', 'additionalProperties', 'not'] as const) {
      const part = schema[key];
      entry[key] = typeof part === 'object' ? this.add(part) : part;
    }
    for (const key of ['allOf', 'anyOf', 'oneOf'] as const) entry[key] = schema[key]?.map((part) => this.add(part));
    // A rule's message is upstream's prose.
    entry['x-kubernetes-validations'] = schema['x-kubernetes-validations']?.map(
      ({ rule, fieldPath, optionalOldSelf }) => ({ rule, fieldPath, optionalOldSelf }),
    );
    return entry;
  }
}

/** JSON with one line for each kind and schema, so that a new upstream version gives a readable diff. */
export function tableText(table: object): string {
  const write = (value: unknown, levels: number): string => {
    if (levels === 0 || typeof value !== 'object' || value === null) return JSON.stringify(value);
    if (Array.isArray(value)) return `[\n${value.map((item) => write(item, levels - 1)).join(',\n')}\n]`;
    const entries = Object.entries(value).map(
      ([key, item]) => `${JSON.stringify(key)}:${write(item, key === 'earlier' ? 3 : levels - 1)}`,
    );
    return `{\n${entries.join(',\n')}\n}`;
  };
  return `${write(table, 2)}\n`;
}
