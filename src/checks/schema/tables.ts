import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getPath, groupBy } from '../../base/data';
import { remember } from '../../base/remember';
import { isBuiltIn } from '../../model/kinds';
import { groupKindOf, groupOf, type KubeObject } from '../../model/object';
import { kubernetesTable, type Part, type Table } from '../../model/schemas';
import type { Field } from '../field';
import type { Inventory } from '../inventory';

/** What is known of one apiVersion and kind. */
export interface KindInfo {
  /** `bundled` is our copy of a CRD, which may be older than the cluster's; `crd` is one that the user gave. */
  readonly source: 'kubernetes' | 'bundled' | 'crd' | 'none';
  readonly table: Table;
  /** The table has the kind. */
  readonly isKnown: boolean;
  /** Reading that of a CRD may mean parsing it. */
  readonly schema?: Part;
  /** For the source `crd`. */
  readonly crd?: KubeObject;
}

type KindFinder = (object: KubeObject) => KindInfo;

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
  return inventory.shared(allKinds)(object);
}

/** The built-in kinds of the target version. */
export function builtInTable({ minor }: Inventory): Table {
  return kubernetesTable(minor);
}

function allKinds(inventory: Inventory): KindFinder {
  const table = inventory.shared(builtInTable);
  const custom = customKinds(inventory.crds.map(({ object }) => object));
  return oncePerKind((object) => (isBuiltIn(object) ? infoIn(table, object, 'kubernetes') : custom(object)));
}

/** Looks a kind up in `crds`, and then in the bundled tables. */
export function customKinds(crds: readonly KubeObject[]): KindFinder {
  const given = new Map(
    crds.map((crd) => [`${getPath(crd, ['spec', 'names', 'kind'])}.${getPath(crd, ['spec', 'group'])}`, crd]),
  );
  return oncePerKind((object) => {
    const crd = given.get(groupKindOf(object));
    const table = crd ? tableOf(crd) : bundledTable(groupOf(object));
    const source = crd ? 'crd' : table === NO_TABLE ? 'none' : 'bundled';
    return infoIn(table, object, source, crd);
  });
}

function infoIn(table: Table, object: KubeObject, source: KindInfo['source'], crd?: KubeObject): KindInfo {
  const key = keyOf(object);
  return {
    source,
    table,
    crd,
    isKnown: Object.hasOwn(table.kinds, key),
    get schema() {
      return table.kinds[key];
    },
  };
}

function oncePerKind(find: KindFinder): KindFinder {
  const found = new Map<string, Map<string, KindInfo>>();
  return (object) => {
    const byKind = remember(found, object.apiVersion, () => new Map<string, KindInfo>());
    return remember(byKind, object.kind, () => find(object));
  };
}

function keyOf({ apiVersion, kind }: KubeObject): string {
  return `${apiVersion} ${kind}`;
}

export function tableOf(crd: KubeObject): Table {
  const [group, kind, versions] = [['group'], ['names', 'kind'], ['versions']].map((path) => getPath(crd.spec, path));
  const served = (Array.isArray(versions) ? versions : []).filter((version) => getPath(version, ['served']) === true);
  const kinds = {};
  for (const version of served) {
    const get = (): Part => Object(getPath(version, ['schema', 'openAPIV3Schema']));
    const key = `${group}/${getPath(version, ['name'])} ${kind}`;
    Object.defineProperty(kinds, key, { get, enumerable: true, configurable: true });
  }
  return { kinds, schemas: [] };
}

/** The API groups whose schemas we ship. */
export function bundledGroups(): string[] {
  return readdirSync(bundledFolder())
    .map((file) => file.replace(/\.json$/, ''))
    .filter((group) => group.includes('.'));
}

export function bundledTable(group: string): Table {
  return bundledGroups().includes(group) ? (require(join(bundledFolder(), `${group}.json`)) as Table) : NO_TABLE;
}

function bundledFolder(): string {
  return dirname(require.resolve('#data/schemas/kubernetes.json'));
}
