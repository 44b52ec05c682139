// Finds the values of a custom resource that have CEL rules.

import { getPath, isRecord, type FieldPath } from '../../base/data';
import { toJsonText } from '../../base/json';
import { partAt, schemaOf, type CelRule, type Part, type Schema, type Table } from '../../model/schemas';

export interface Site {
  readonly path: FieldPath;
  readonly schema: Schema;
  readonly rules: readonly CelRule[];
  readonly value: unknown;
  /** The value that it replaces, if the API server can tell which that is. */
  readonly old?: unknown;
}

export function sitesIn(table: Table, root: Part, object: unknown, oldObject?: unknown): Site[] {
  const sites: Site[] = [];
  const visit = (part: Part | undefined, path: FieldPath, value: unknown, old: unknown): void => {
    if (part === undefined || value === null || value === undefined) return;
    const schema = schemaOf(table, part);
    const rules = rulesOf(schema, table);
    if (rules.length > 0) sites.push({ path, schema, rules, value, old: old ?? undefined });
    if (Array.isArray(value)) {
      const formerOf = formerItems(old, schema);
      value.forEach((item, index) => visit(schema.items, [...path, index], item, formerOf(item)));
    } else if (isRecord(value)) {
      for (const key of Object.keys(value)) visit(partAt(schema, key), [...path, key], value[key], getPath(old, [key]));
    }
  };
  visit(root, [], object, oldObject);
  return sites;
}

/** A CRD in the input may be malformed. */
function rulesOf({ 'x-kubernetes-validations': own, allOf }: Schema, table: Table): CelRule[] {
  const inner = Array.isArray(allOf) ? allOf.flatMap((part: Part) => rulesOf(schemaOf(table, part), table)) : [];
  return Array.isArray(own) ? [...own.filter((entry) => typeof entry?.rule === 'string'), ...inner] : inner;
}

/** Only the items of a list with keys have a former self. */
function formerItems(old: unknown, { 'x-kubernetes-list-map-keys': keys }: Schema): (item: unknown) => unknown {
  if (!Array.isArray(old) || !Array.isArray(keys)) return () => undefined;
  const keyOf = (item: unknown): string => toJsonText(keys.map((key) => getPath(item, [key])));
  const byKey = new Map(old.map((item) => [keyOf(item), item]));
  return (item) => byKey.get(keyOf(item));
}
