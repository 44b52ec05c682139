// Writes the tables in imports/data/schemas/ that the checks read: field names, types and constraints, without prose.
//   npx tsx scripts/schema-tables.mts kubernetes PYTHON API   the built-in kinds, from clones of
//                                                             kubernetes-client/python and kubernetes/api
//   npx tsx scripts/schema-tables.mts crds FOLDER             one table for each API group of the CRDs in the folder

import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadAll } from 'js-yaml';
import { kubernetesTableText } from './schema-tables/kubernetes.mts';
import { SchemaList, tableText, type OpenApiSchema } from './schema-tables/table.mts';

const TABLES = fileURLToPath(new URL('../imports/data/schemas', import.meta.url));
const BUILT_IN_TABLE = 'kubernetes.json';

interface Crd {
  readonly kind: string;
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly group: string;
    readonly names: { readonly kind: string };
    readonly versions: readonly {
      readonly name: string;
      readonly served?: boolean;
      readonly schema?: { readonly openAPIV3Schema?: object };
    }[];
  };
}

/** Replaces the tables of custom kinds with those of `crds`. */
export function writeCrdTables(crds: readonly Crd[], folder = TABLES): void {
  const sorted = crds.toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) if (name !== BUILT_IN_TABLE) rmSync(join(folder, name));
  for (const group of new Set(sorted.map(({ spec }) => spec.group))) {
    const list = new SchemaList();
    const kinds: Record<string, number> = {};
    for (const { spec } of sorted.filter((crd) => crd.spec.group === group)) {
      for (const { name, schema } of spec.versions.filter(({ served }) => served))
        kinds[`${group}/${name} ${spec.names.kind}`] = list.add((schema?.openAPIV3Schema ?? {}) as OpenApiSchema);
    }
    writeFileSync(join(folder, `${group}.json`), tableText({ kinds, schemas: list.schemas }));
  }
}

function readCrds(folder: string): Crd[] {
  return readdirSync(folder)
    .filter((name) => /\.ya?ml$/.test(name))
    .flatMap((name) => loadAll(readFileSync(join(folder, name), 'utf8')) as (Crd | null)[])
    .filter((object): object is Crd => object?.kind === 'CustomResourceDefinition');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [what, ...paths] = process.argv.slice(2);
  if (what === 'kubernetes' && paths.length >= 2)
    writeFileSync(join(paths[2] ?? TABLES, BUILT_IN_TABLE), kubernetesTableText(paths[0], paths[1]));
  else if (what === 'crds' && paths.length >= 1) writeCrdTables(readCrds(paths[0]), paths[1]);
  else {
    console.error('usage: schema-tables.mts kubernetes PYTHON API [OUTPUT] | crds FOLDER [OUTPUT]');
    process.exitCode = 2;
  }
}
