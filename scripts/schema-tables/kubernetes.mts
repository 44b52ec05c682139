// The table of built-in kinds: the newest version in full, and each earlier one as its differences from the next.

import { execFileSync } from 'node:child_process';
import type { Differences, Schema } from '../../src/model/schemas.ts';
import { enumFieldsIn } from './enums.mts';
import { SchemaList, tableText, type OpenApiSchema } from './table.mts';

/**
 * Newest first. `python` is the tag of kubernetes-client/python that has its OpenAPI, and `api` that of
 * kubernetes/api.
 */
const VERSIONS = [
  { version: '1.36', python: 'v36.0.3', api: 'v0.36.3' },
  { version: '1.35', python: 'v35.0.0', api: 'v0.35.7' },
  { version: '1.34', python: 'v34.1.0', api: 'v0.34.10' },
  { version: '1.33', python: 'v33.1.0', api: 'v0.33.13' },
];

/** Types with a JSON form of their own, which OpenAPI does not describe exactly. */
const SPECIAL_TYPES: Readonly<Record<string, OpenApiSchema>> = {
  Quantity: { format: 'quantity' },
  IntOrString: { 'x-kubernetes-int-or-string': true, format: 'int32' },
  RawExtension: {},
  FieldsV1: {},
  // A CRD's own schema is large, and walking it would cost every synth more than all other checks together.
  JSONSchemaProps: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
};

type Definitions = Record<string, OpenApiSchema>;
type GroupVersionKind = Readonly<Record<'group' | 'version' | 'kind', string>>;

interface Snapshot {
  readonly version: string;
  readonly kinds: Readonly<Record<string, number>>;
  readonly schemas: readonly Schema[];
}

export function kubernetesTableText(pythonClone: string, apiClone: string): string {
  const reader = new Reader();
  const snapshots = VERSIONS.map(({ version, python, api }) => {
    const { definitions } = JSON.parse(git(pythonClone, 'show', `${python}:kubernetes/swagger.json.unprocessed`));
    addEnums(definitions, apiClone, api);
    return reader.read(version, definitions);
  });
  const earlier = snapshots.slice(1).map((snapshot, index) => differences(snapshot, snapshots[index]));
  return tableText({ ...snapshots[0], earlier });
}

/**
 * Gives a named type the same index in every version, so that a change to it leaves the types around it as they are.
 */
class Reader {
  readonly #list = new SchemaList((reference) => this.#addNamed(reference.replace('#/definitions/', '')));
  #definitions: Definitions = {};
  #done = new Map<string, number>();

  read(version: string, definitions: Definitions): Snapshot {
    [this.#definitions, this.#done] = [definitions, new Map()];
    const kinds: Record<string, number> = {};
    for (const name of Object.keys(definitions).sort()) {
      const { properties = {}, 'x-kubernetes-group-version-kind': names = [] } = definitions[name];
      const isStable = /^io\.k8s\.(?:api|apiextensions-apiserver|kube-aggregator)\..*\.v\d+\.\w+$/.test(name);
      if (!isStable || !properties.metadata?.$ref?.endsWith('.ObjectMeta')) continue;
      // The server ignores the status of an object that is applied.
      if (properties.status) properties.status = {};
      for (const { group, version: apiVersion, kind } of names as GroupVersionKind[])
        kinds[`${group ? `${group}/` : ''}${apiVersion} ${kind}`] = this.#addNamed(name);
    }
    return { version, kinds, schemas: [...this.#list.schemas] };
  }

  #addNamed(name: string): number {
    const known = this.#done.get(name);
    if (known !== undefined) return known;
    const title = name.slice(name.lastIndexOf('.') + 1);
    const entry = { title, ...this.#list.entryOf(SPECIAL_TYPES[title] ?? this.#definitions[name]) };
    const index = this.#list.indexOf(name, entry);
    this.#list.schemas[index] = entry;
    this.#done.set(name, index);
    return index;
  }
}

function differences(older: Snapshot, newer: Snapshot): Differences {
  const keys = Object.keys({ ...newer.kinds, ...older.kinds }).filter((key) => older.kinds[key] !== newer.kinds[key]);
  const changed = [...older.schemas.entries()].filter(
    ([index, schema]) => JSON.stringify(schema) !== JSON.stringify(newer.schemas[index]),
  );
  return {
    version: older.version,
    kinds: Object.fromEntries(keys.map((key) => [key, older.kinds[key] ?? null])),
    schemas: Object.fromEntries(changed),
  };
}

/** An API server tells the values of enums, but the OpenAPI in git leaves them out. So they come from the Go types. */
function addEnums(definitions: Definitions, apiClone: string, tag: string): void {
  const files = git(apiClone, 'ls-tree', '-r', '--name-only', tag)
    .split('\n')
    .filter((file) => /^\w+\/v\d+\/types\w*(?<!_test|_generated)\.go$/.test(file));
  const sources = files.map((file) => ({ file, text: git(apiClone, 'show', `${tag}:${file}`) }));
  for (const { type, field, values } of enumFieldsIn(sources)) {
    const schema = definitions[`io.k8s.api.${type}`]?.properties?.[field];
    if (schema) ((schema.items ?? schema.additionalProperties ?? schema) as OpenApiSchema).enum = values;
  }
}

function git(clone: string, ...args: string[]): string {
  return execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: Infinity });
}
