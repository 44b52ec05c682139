import { getPath, isRecord, type Data } from '../system/data';
import { fromJsonText, toJsonText } from '../system/json';
import type { KubeObject } from './object';

/** Client-side apply copies an object into an annotation, and annotations may hold this much in all. */
export const ANNOTATION_LIMIT = 262_144;
/** Room for the annotation's key and for what Argo CD adds to an object. */
const BUDGET = ANNOTATION_LIMIT - 2048;
const OPEN_OBJECT = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

interface SchemaNode {
  readonly schema: Data;
  readonly path: string;
  readonly depth: number;
  /** A rule or list key above it may name its fields, so they must stay. */
  readonly pinned: boolean;
}

/** Bytes as Go writes JSON, which spends six on each of < > &. */
function jsonSize(value: unknown): number {
  const text = toJsonText(value);
  return Buffer.byteLength(text) + 5 * (text.match(/[<>&]/g)?.length ?? 0);
}

function excessOf(object: KubeObject): number {
  return jsonSize(object) + jsonSize(object.metadata.annotations ?? {}) - BUDGET;
}

export function fitsClientSideApply(object: KubeObject): boolean {
  return excessOf(object) <= 0;
}

/** A copy of a CRD with just enough taken out to fit: descriptions if that is enough, and otherwise the validation of its deepest objects. */
export function trimCrd(crd: KubeObject): KubeObject {
  const copy = fromJsonText<KubeObject>(toJsonText(crd));
  const versions = getPath(copy, ['spec', 'versions']);
  const nodes: SchemaNode[] = [];
  for (const version of Array.isArray(versions) ? versions : []) collect(getPath(version, ['schema', 'openAPIV3Schema']), '', 0, false, nodes);
  nodes.sort((a, b) => b.depth - a.depth);

  let excess = excessOf(copy);
  const open = (candidates: readonly SchemaNode[]): void => {
    for (const { schema } of candidates) {
      if (excess <= 0) return;
      const saved = jsonSize(schema) - jsonSize(OPEN_OBJECT);
      if (saved <= 0) continue;
      for (const key of Object.keys(schema)) if (key !== 'default' && key !== 'nullable') delete schema[key];
      excess -= saved - (jsonSize(Object.assign(schema, OPEN_OBJECT)) - jsonSize(OPEN_OBJECT));
    }
  };

  // An ApplicationSet's generators under matrix and merge each repeat the whole template, which they cannot even use.
  const repeatedTemplates = nodes.filter(({ path }) => /\.(matrix|merge)\.generators\[\]\.\w+\.template$/.test(path));
  open(repeatedTemplates);
  for (const { schema } of nodes) {
    if (excess <= 0) return copy;
    if (typeof schema.description !== 'string') continue;
    excess -= jsonSize(schema.description) + '"description":'.length;
    delete schema.description;
  }
  excess = excessOf(copy);
  open(nodes.filter(({ schema, pinned, depth }) => !pinned && depth > 0 && schema.properties && !schema['x-kubernetes-embedded-resource']));
  return copy;
}

function collect(schema: unknown, path: string, depth: number, pinned: boolean, nodes: SchemaNode[], isListItem = false): void {
  if (!isRecord(schema)) return;
  nodes.push({ schema, path, depth, pinned: pinned || isListItem });
  const pinsChildren = pinned || ['x-kubernetes-validations', 'anyOf', 'oneOf', 'allOf', 'not'].some((key) => key in schema);
  for (const [name, child] of Object.entries(isRecord(schema.properties) ? schema.properties : {})) {
    collect(child, `${path}.${name}`, depth + 1, pinsChildren, nodes);
  }
  collect(schema.additionalProperties, `${path}.*`, depth + 1, pinsChildren, nodes);
  collect(schema.items, `${path}[]`, depth + 1, pinsChildren, nodes, 'x-kubernetes-list-type' in schema);
}
