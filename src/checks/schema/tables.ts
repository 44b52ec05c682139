import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../../base/data';
import { remember } from '../../base/remember';
import { isBuiltIn } from '../../model/kinds';
import { groupKindOf, groupOf, type KubeObject } from '../../model/object';
import { kubernetesTable, type Part, type Table } from '../../model/schemas';
import { Field } from '../field';
import type { Inventory } from '../inventory';

/** What is known of one apiVersion and kind. */
export interface KindInfo {
  /** `bundled` is our copy of a CRD, which may be older than the cluster's; `crd` is one that the user gave. */
  readonly source: 'kubernetes' | 'bundled' | 'crd' | 'none';
  readonly table: Table;
  readonly schema?: Part;
}

const NO_TABLE: Table = { kinds: {}, schemas: [] };

/** The objects under check by apiVersion and kind, with what is known of each such kind. */
export function objectsByKind(inventory: Inventory): Map<KindInfo, Field[]> {
  return groupBy(inventory.objects, ({ resource }) => kindInfoOf(inventory, resource.object));
}

/** The apiVersions under which a table has a kind. */
export function versionsIn(table: Table, kind: string): string[] {
  return Object.keys(table.kinds)
    .filter((key) => key.endsWith(` ${kind}`))
    .map((key) => key.split(' ')[0]);
}

export function kindInfoOf(inventory: Inventory, object: KubeObject): KindInfo {
  return inventory.shared(kindFinder)(object);
}

function kindFinder({ crds }: Inventory): (object: KubeObject) => KindInfo {
  const given = new Map(
    crds.map(Field.of).map((crd) => [`${crd.get('spec.names.kind').text}.${crd.get('spec.group').text}`, crd]),
  );
  const found = new Map<string, Map<string, KindInfo>>();
  const find = (object: KubeObject): KindInfo => {
    const crd = given.get(groupKindOf(object));
    const table = isBuiltIn(object) ? kubernetesTable() : crd ? tableOf(crd) : bundledTable(groupOf(object));
    const source = table.version ? 'kubernetes' : crd ? 'crd' : table === NO_TABLE ? 'none' : 'bundled';
    return { source, table, schema: table.kinds[`${object.apiVersion} ${object.kind}`] };
  };
  return (object) => {
    const byKind = remember(found, object.apiVersion, () => new Map<string, KindInfo>());
    return remember(byKind, object.kind, () => find(object));
  };
}

function tableOf(crd: Field): Table {
  const served = crd.select('spec.versions[]').filter((version) => version.get('served').value === true);
  const keyOf = (version: Field): string =>
    `${crd.get('spec.group').text}/${version.get('name').text} ${crd.get('spec.names.kind').text}`;
  return {
    kinds: Object.fromEntries(
      served.map((version) => [keyOf(version), version.get('schema.openAPIV3Schema').value ?? {}]),
    ),
    schemas: [],
  };
}

function bundledTable(group: string): Table {
  const folder = dirname(require.resolve('#data/schemas/kubernetes.json'));
  return group.includes('.') && readdirSync(folder).includes(`${group}.json`)
    ? (require(join(folder, `${group}.json`)) as Table)
    : NO_TABLE;
}
