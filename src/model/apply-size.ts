import { getPath, isRecord, type Data } from '../base/data';
import { fromJsonText, goJsonSize, toJsonText } from '../base/json';
import type { KubeObject } from './object';
import { derivedSpec, inJsonParts, jsonOfSpec } from './parts';

/** Client-side apply copies an object into an annotation, and annotations may hold this much in all. */
export const ANNOTATION_LIMIT = 262_144;
/** Room for the annotation's key, the joint between the parts of a CRD, and for what Argo CD adds to an object. */
const BUDGET = ANNOTATION_LIMIT - 2048;
const OPEN_OBJECT = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

interface SchemaNode {
  readonly schema: Data;
  readonly depth: number;
  /** A rule or list key above it may name its fields, so they must stay. */
  readonly pinned: boolean;
}

function jsonSize(value: unknown): number {
  return goJsonSize(toJsonText(value));
}

const sizesOf = inJsonParts(goJsonSize, ({ size }) => size);

function excessOf(object: KubeObject): number {
  return sizesOf(object).reduce((sum, size) => sum + size, jsonSize(object.metadata.annotations ?? {}) - BUDGET);
}

export function fitsClientSideApply(object: KubeObject): boolean {
  return excessOf(object) <= 0;
}

/**
 * A copy of a CRD with just enough taken out to fit: descriptions if that is enough, and otherwise the validation of
 * its deepest objects.
 */
export function trimCrd(crd: KubeObject): KubeObject {
  const { spec } = crd;
  const excess = excessOf(crd);
  return isRecord(spec) ? { ...crd, spec: derivedSpec(spec, `less ${excess}`, () => trimmed(spec, excess)) } : crd;
}

function trimmed(original: Data, bytes: number): Data {
  const spec = fromJsonText<Data>(jsonOfSpec(original));
  const roots = (Array.isArray(spec.versions) ? spec.versions : []).map((version) =>
    getPath(version, ['schema', 'openAPIV3Schema']),
  );
  let excess = bytes;
  const shrink = (schemas: readonly Data[], edit: (schema: Data) => number): boolean =>
    schemas.some((schema) => (excess -= edit(schema)) <= 0);
  if (shrink(roots.flatMap(repeatedTemplates), open)) return spec;

  const nodes: SchemaNode[] = [];
  for (const root of roots) collect(root, 0, false, nodes);
  nodes.sort((a, b) => b.depth - a.depth);
  if (
    shrink(
      nodes.map(({ schema }) => schema),
      dropDescription,
    )
  )
    return spec;
  shrink(
    nodes
      .filter(
        ({ schema, pinned, depth }) =>
          !pinned && depth > 0 && schema.properties && !schema['x-kubernetes-embedded-resource'],
      )
      .map(({ schema }) => schema),
    open,
  );
  return spec;
}

/** An ApplicationSet's generators under matrix and merge each repeat the whole template, which they cannot even use. */
function repeatedTemplates(root: unknown): Data[] {
  const generatorsOf = (schema: unknown): Data =>
    (getPath(schema, ['properties', 'generators', 'items', 'properties']) ?? {}) as Data;
  const { matrix, merge } = generatorsOf(getPath(root, ['properties', 'spec']));
  return [matrix, merge]
    .flatMap((outer) => Object.values(generatorsOf(outer)).map((inner) => getPath(inner, ['properties', 'template'])))
    .filter(isRecord);
}

/** Lets the object take any fields, and gives the bytes saved. */
function open(schema: Data): number {
  const opened = { ...OPEN_OBJECT, default: schema.default, nullable: schema.nullable };
  const saved = jsonSize(schema) - jsonSize(opened);
  if (saved <= 0) return 0;
  for (const key of Object.keys(schema)) if (key !== 'default' && key !== 'nullable') delete schema[key];
  Object.assign(schema, OPEN_OBJECT);
  return saved;
}

function dropDescription(schema: Data): number {
  const { description } = schema;
  return typeof description === 'string' && delete schema.description
    ? jsonSize(description) + '"description":'.length
    : 0;
}

function collect(schema: unknown, depth: number, pinned: boolean, nodes: SchemaNode[], isListItem = false): void {
  if (!isRecord(schema)) return;
  nodes.push({ schema, depth, pinned: pinned || isListItem });
  const pinsChildren =
    pinned || ['x-kubernetes-validations', 'anyOf', 'oneOf', 'allOf', 'not'].some((key) => key in schema);
  for (const child of Object.values(isRecord(schema.properties) ? schema.properties : {})) {
    collect(child, depth + 1, pinsChildren, nodes);
  }
  collect(schema.additionalProperties, depth + 1, pinsChildren, nodes);
  collect(schema.items, depth + 1, pinsChildren, nodes, 'x-kubernetes-list-type' in schema);
}
