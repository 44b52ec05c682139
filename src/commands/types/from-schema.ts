// A schema as a shape: a CRD's, one of our tables', or a chart's values.schema.json.

import { getPath, isRecord, type Data } from '../../base/data';
import { ANY, isAny, join, literalOf, type Field, type MapShape, type Shape } from './shape';

export interface Dialect {
  /** The schema that a part stands for, where it is a reference. */
  resolve(part: unknown): unknown;
  /** Whether a map that lists its keys takes others too. JSON Schema says yes; the API server drops them. */
  readonly isOpen: boolean;
  readonly dropsComments?: boolean;
}

const LEAVES: Readonly<Record<string, string>> = {
  string: 'string',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  null: 'null',
};

/** A table's parts are indices into its schemas. A CRD needs no table. */
export function kubernetesDialect(schemas: readonly unknown[] = []): Dialect {
  return { isOpen: false, resolve: (part) => (typeof part === 'number' ? schemas[part] : part) };
}

/** A reference into another file stands for anything. */
export function jsonSchemaDialect(root: unknown): Dialect {
  const resolve = (part: unknown): unknown => {
    if (!isRecord(part) || typeof part.$ref !== 'string') return part;
    const [file, pointer = ''] = part.$ref.split('#');
    const path = pointer.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    return file ? undefined : getPath(root, path.slice(1));
  };
  return { isOpen: true, resolve };
}

/** Gives a function from a schema to its shape. Schemas that it has met before get the same shape object. */
export function schemaReader(dialect: Dialect): (part: unknown) => Shape {
  const shapes = new Map<Data, Shape>();

  const read = (part: unknown): Shape => {
    const schema = dialect.resolve(part);
    if (!isRecord(schema)) return ANY;
    // A schema that contains itself is open from there on.
    if (!shapes.has(schema)) shapes.set(schema, ANY).set(schema, schema.$ref ? read(schema) : shapeOf(schema));
    return shapes.get(schema) as Shape;
  };

  const shapeOf = (schema: Data): Shape => {
    if (schema['x-kubernetes-int-or-string'] || schema.format === 'quantity') return { leaves: ['number', 'string'] };
    const choices = listOf(schema.enum);
    if (choices.length > 0 && choices.every((choice) => choice === null || typeof choice !== 'object'))
      return { leaves: choices.map(literalOf) };
    const types = listOf(schema.type ?? (schema.properties ? 'object' : []));
    if (types.length === 0) {
      const alternatives = [...listOf(schema.anyOf), ...listOf(schema.oneOf)].map(read);
      return (
        join(...alternatives) ??
        listOf(schema.allOf)
          .map(read)
          .find((shape) => !isAny(shape)) ??
        ANY
      );
    }
    return {
      leaves: [...new Set([...types, schema.nullable ? 'null' : ''].flatMap((type) => LEAVES[String(type)] ?? []))],
      items: types.includes('array') ? read(schema.items) : undefined,
      map: types.includes('object') ? mapOf(schema) : undefined,
    };
  };

  const mapOf = (schema: Data): MapShape => {
    const { properties, additionalProperties: others, title } = schema;
    const fields = Object.entries(isRecord(properties) ? properties : {}).map(([key, part]): [string, Field] => {
      const { description, default: fallback } = { ...Object(dialect.resolve(part)), ...Object(part) } as Data;
      const isRequired = listOf(schema.required).includes(key) && fallback === undefined;
      const comment = typeof description === 'string' && !dialect.dropsComments ? description : undefined;
      return [key, { shape: read(part), isRequired, comment, default: fallback }];
    });
    const isOpen = others ?? (dialect.isOpen || fields.length === 0);
    const takesAnything =
      schema.patternProperties ||
      schema['x-kubernetes-preserve-unknown-fields'] ||
      schema['x-kubernetes-embedded-resource'];
    return {
      fields: new Map(fields),
      rest: takesAnything ? ANY : isOpen === false ? undefined : read(others),
      title: typeof title === 'string' && !dialect.isOpen ? title : undefined,
    };
  };
  return read;
}

function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}
