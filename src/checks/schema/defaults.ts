import { isRecord, setKey, type Data } from '../../base/data';
import type { KubeObject } from '../../model/object';
import { partAt, schemaOf, type Part, type Schema, type Table } from '../../model/schemas';

/**
 * A custom resource as the API server checks it: with the defaults of its CRD, and without the status, which it drops.
 */
export function asChecked(object: KubeObject, part: Part, table: Table): KubeObject {
  const { status: _status, ...rest } = withDefaults(object, schemaOf(table, part), table) as KubeObject;
  return rest as KubeObject;
}

function withDefaults(value: unknown, schema: Schema, table: Table): unknown {
  if (value === null && !schema.nullable && schema.default !== undefined && schema.default !== null)
    return withDefaults(schema.default, schema, table);
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schemaOf(table, schema.items), table));
  if (!isRecord(value) || (!schema.properties && schema.additionalProperties === undefined)) return value;
  const filled: Data = {};
  for (const key of Object.keys(value)) {
    const inner = schemaOf(table, partAt(schema, key));
    // `kubectl apply` leaves out a null field.
    if (value[key] !== undefined && (value[key] !== null || inner.nullable))
      setKey(filled, key, withDefaults(value[key], inner, table));
  }
  for (const [key, part] of Object.entries(schema.properties ?? {})) {
    const inner = schemaOf(table, part);
    if (inner.default !== undefined && inner.default !== null && !Object.hasOwn(filled, key))
      setKey(filled, key, withDefaults(inner.default, inner, table));
  }
  return filled;
}
