// Writes the tables in imports/data/schemas/ that the schema check reads: field names, types and limits, without descriptions.
//   npx tsx scripts/schema-tables.mts kubernetes KUBECONFIG   the built-in kinds, from that API server's OpenAPI
//   npx tsx scripts/schema-tables.mts crds FOLDER             one table for each API group of the CRDs in the folder

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadAll } from 'js-yaml';

const TABLES = fileURLToPath(new URL('../imports/data/schemas', import.meta.url));
const BUILT_IN_TABLE = 'kubernetes.json';
const KEPT = [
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
const LIST_KEYS = ['x-kubernetes-list-type', 'x-kubernetes-list-map-keys'];
/** Types with a JSON form of their own, which OpenAPI does not describe exactly. */
const SPECIAL_TYPES = {
  Quantity: { format: 'quantity' },
  IntOrString: { 'x-kubernetes-int-or-string': true, format: 'int32' },
  RawExtension: {},
  FieldsV1: {},
  // A CRD's own schema is large, and walking it would cost every synth more than all other checks together.
  JSONSchemaProps: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
};

/** Holds each distinct schema once. Schemas name their parts by index. */
class Table {
  kinds = {};
  #indices = new Map();
  #named = new Map();

  /** With `definitions`, it is a table of built-in types, which `$ref` names. */
  constructor(definitions) {
    this.definitions = definitions;
  }

  add(schema, title) {
    const reference = this.definitions && (schema.$ref ?? schema.allOf?.[0].$ref);
    if (reference) return this.addNamed(reference.split('/').pop());
    const keys = this.definitions ? KEPT : [...KEPT, ...LIST_KEYS];
    const entry = { title, ...Object.fromEntries(keys.map((key) => [key, schema[key]])) };
    if (entry['x-kubernetes-list-type'] === 'atomic') delete entry['x-kubernetes-list-type'];
    entry.required = schema.required?.length > 0 ? schema.required : undefined;
    // That a field has a default is enough to know that it is never missing.
    if (!this.definitions && schema.default !== undefined) entry.default = true;
    if (schema.properties)
      entry.properties = Object.fromEntries(
        Object.entries(schema.properties).map(([name, part]) => [name, this.add(part)]),
      );
    for (const key of ['items', 'additionalProperties', 'not'])
      entry[key] = typeof schema[key] === 'object' ? this.add(schema[key]) : schema[key];
    for (const key of ['allOf', 'anyOf', 'oneOf']) entry[key] = schema[key]?.map((part) => this.add(part));
    const text = JSON.stringify(entry);
    if (!this.#indices.has(text)) this.#indices.set(text, this.#indices.size);
    return this.#indices.get(text);
  }

  addNamed(name) {
    const title = name.split('.').pop();
    if (!this.#named.has(name)) this.#named.set(name, this.add(SPECIAL_TYPES[title] ?? this.definitions[name], title));
    return this.#named.get(name);
  }

  /** One line for each kind and schema, so that a new upstream version gives a readable diff. */
  write(file, version) {
    const kinds = Object.entries(this.kinds).map(([kind, index]) => `${JSON.stringify(kind)}:${index}`);
    const head = version ? `"version":${JSON.stringify(version)},\n` : '';
    writeFileSync(
      file,
      `{${head}"kinds":{\n${kinds.join(',\n')}\n},\n"schemas":[\n${[...this.#indices.keys()].join(',\n')}\n]}\n`,
    );
  }
}

/** Replaces the tables of custom kinds with those of `crds`, a list of parsed CustomResourceDefinitions. */
export function writeCrdTables(crds, folder = TABLES) {
  const tables = new Map();
  for (const { spec } of crds.toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))) {
    const table = tables.get(spec.group) ?? tables.set(spec.group, new Table()).get(spec.group);
    for (const { name, served, schema } of spec.versions) {
      if (served) table.kinds[`${spec.group}/${name} ${spec.names.kind}`] = table.add(schema.openAPIV3Schema);
    }
  }
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) if (name !== BUILT_IN_TABLE) rmSync(join(folder, name));
  for (const [group, table] of tables) table.write(join(folder, `${group}.json`));
}

export function writeKubernetesTable(kubeconfig, folder = TABLES) {
  const get = (path) =>
    JSON.parse(
      execFileSync('kubectl', [`--kubeconfig=${kubeconfig}`, 'get', `--raw=${path}`], { maxBuffer: Infinity }),
    );
  const paths = Object.keys(get('/openapi/v3').paths)
    .filter((path) => /^(?:api|apis\/[^/]+)\/v\d+$/.test(path))
    .sort();
  const definitions = Object.assign({}, ...paths.map((path) => get(`/openapi/v3/${path}`).components.schemas));
  const table = new Table(definitions);
  for (const name of Object.keys(definitions).sort()) {
    const { properties, 'x-kubernetes-group-version-kind': kinds } = definitions[name];
    if (
      !/^io\.k8s\.(?:api|apiextensions-apiserver|kube-aggregator)\./.test(name) ||
      !kinds ||
      !JSON.stringify(properties.metadata ?? {}).includes('.ObjectMeta"')
    )
      continue;
    // The server ignores the status of an object that is applied.
    if (properties.status) properties.status = {};
    for (const { group, version, kind } of kinds)
      table.kinds[`${group ? `${group}/` : ''}${version} ${kind}`] = table.addNamed(name);
  }
  const { major, minor } = get('/version');
  table.write(join(folder, BUILT_IN_TABLE), `${major}.${minor}`);
}

function readCrds(folder) {
  const files = readdirSync(folder).filter((name) => /\.ya?ml$/.test(name));
  return files
    .flatMap((name) => loadAll(readFileSync(join(folder, name), 'utf8')))
    .filter((object) => object?.kind === 'CustomResourceDefinition');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [what, source, folder] = process.argv.slice(2);
  if (what === 'kubernetes' && source) writeKubernetesTable(source, folder);
  else if (what === 'crds' && source) writeCrdTables(readCrds(source), folder);
  else {
    console.error('usage: schema-tables.mts kubernetes KUBECONFIG [OUTPUT] | crds FOLDER [OUTPUT]');
    process.exitCode = 2;
  }
}
