// The shape of one value, from all that is known of it. Where the sources disagree it takes what any of them takes,
// since a type that refuses a working value stops a synth. Only the chart's schema narrows, as helm enforces that too.

import { getPath, isRecord, type FieldPath } from '../../../base/data';
import type { Reads } from '../../../sources/helm/template/reads';
import { ANY, isAny, join, literalOf, shapeAt, type Field, type MapShape, type Shape } from '../shape';
import { mayBeSecret } from './comments';
import type { Use } from './uses';

export interface Chart {
  readonly uses: ReadonlyMap<Reads, readonly Use[]>;
  commentAt(path: FieldPath): string | undefined;
  /** The schema of the chart or subchart whose values start at `path`. */
  schemaAt(path: FieldPath): Shape | undefined;
}

export interface Known {
  readonly path: FieldPath;
  /** Several for the items of a list. */
  readonly defaults: readonly unknown[];
  readonly reads: readonly Reads[];
  readonly schema?: Shape;
  /** The type of its field, where something around it lands in a Kubernetes object. `ANY` where that goes elsewhere. */
  readonly landing?: Shape;
  /** Tracing lost track of the chart's values, so templates may read more than we saw. */
  readonly isLost?: boolean;
}

const SCALARS = ['string', 'number', 'boolean'];
const OPEN: MapShape = { fields: new Map(), rest: ANY };

export function infer(given: Known, chart: Chart): Shape {
  const schema = chart.schemaAt(given.path) ?? given.schema;
  const known = { ...given, schema: isAny(schema) ? undefined : schema };
  const defaults = known.defaults.filter((value) => value !== null && value !== undefined);
  if (defaults.length === 0 && known.reads.length === 0)
    return (isAny(known.landing) ? undefined : known.landing) ?? schema ?? ANY;

  const uses = known.reads.flatMap((reads) => chart.uses.get(reads) ?? []);
  const landing = landingOf(known, defaults, uses);
  const inner = { ...known, defaults, landing };
  const isInspected = known.reads.some((reads) => reads.isInspected);
  const isUndeclared = defaults.every((value) => value === '');
  const isFree = isInspected || (isAny(landing) && isUndeclared);
  if (isFree && isUndeclared && !known.schema && known.reads.every(({ keys }) => keys.size === 0)) return ANY;

  const mayBe = known.schema ?? containersOf(inner, uses, isFree);
  const shape: Shape = {
    leaves: known.schema?.leaves ?? (isFree ? SCALARS : leavesOf(defaults, uses, landing)),
    items: mayBe.items ? infer(itemsOf(inner), chart) : undefined,
    map: mayBe.map ? mapOf(inner, chart) : undefined,
  };
  return shape.leaves.length === 0 && !shape.items && !shape.map ? ANY : shape;
}

/** Whether the value may be a map, and whether a list. */
function containersOf(known: Known, uses: readonly Use[], isFree: boolean): { map: boolean; items: boolean } {
  const { defaults, reads, landing } = known;
  const [hasMap, hasList] = [defaults.some(isRecord), defaults.some(Array.isArray)];
  const hasKeys = reads.some(({ keys }) => keys.size > 0);
  const isRanged = reads.some(({ each }) => each);
  const isRangedByName = reads.some(({ names }) => names?.isWhole);
  const isAnyKind = isFree && !defaults.some((value) => value === true || typeof value === 'number');
  // Charts often write {} for an empty list.
  const mayBeList = !hasKeys && defaults.filter(isRecord).every(isEmpty);
  const isListed = (isRanged && !(hasMap && isRangedByName)) || (hasMap && isAny(landing));
  return {
    map: isAnyKind || hasMap || hasKeys || !!landing?.map || (isRanged && (!hasList || isRangedByName)),
    items:
      isAnyKind || hasList || !!landing?.items || uses.some(({ as }) => as === 'joined') || (mayBeList && isListed),
  };
}

function isEmpty(value: unknown): boolean {
  return typeof value !== 'object' || Object.keys(Object(value)).length === 0;
}

/** Undefined unless all of the value reaches the output as data. */
function landingOf({ reads, landing }: Known, defaults: readonly unknown[], uses: readonly Use[]): Shape | undefined {
  const isContainer = defaults.some((value) => typeof value === 'object');
  const asData = uses.filter(({ as }) => as === 'data');
  // A chart's own values are whole where tracing lost track of them: see `isLost`.
  if (reads.some(({ isChart }) => isChart)) return undefined;
  const isWholeOtherwise =
    reads.some(({ isWhole }) => isWhole) &&
    asData.length === 0 &&
    (isContainer || !uses.some(({ as }) => as === 'scalar'));
  const fits = (shape: Shape): boolean =>
    defaults.some((value) => (Array.isArray(value) ? shape.items : isRecord(value) && shape.map));
  const landings = asData.flatMap((use) => {
    const fitting = use.landings.filter(fits);
    return fitting.length > 0 ? fitting : use.landings.length > 0 && defaults.every(isEmpty) ? use.landings : [ANY];
  });
  return join(landing, ...landings, isWholeOtherwise ? ANY : undefined);
}

function leavesOf(defaults: readonly unknown[], uses: readonly Use[], landing: Shape | undefined): string[] {
  const scalars = defaults.filter((value) => typeof value !== 'object');
  const printed = uses.filter(({ as }) => as === 'scalar');
  if (isAny(landing) && scalars.length > 0) return SCALARS;
  const typed = landing && !isAny(landing) ? landing.leaves : [];
  const fromUses = printed.flatMap(({ landings }) => printedLeaves(join(...landings), scalars));
  const leaves = [...typed, ...fromUses, ...(uses.some(({ as }) => as === 'joined') ? ['string'] : [])];
  const fromDefaults = scalars.flatMap((value) => {
    if (leaves.includes(typeof value)) return [];
    if (typeof value === 'boolean') return ['boolean'];
    return leaves.length === 0 ? SCALARS : [value && typeof value === 'string' ? 'string' : literalOf(value)];
  });
  return [...new Set([...leaves, ...fromDefaults])];
}

/** What may be printed into a field. YAML reads the text 3 as a number, and a quoted 3 as text. */
function printedLeaves(field: Shape | undefined, defaults: readonly unknown[]): readonly string[] {
  const only = field && !field.map && !field.items && field.leaves.length === 1 ? field.leaves[0] : undefined;
  if (only === 'number') return ['number', '`${number}`'];
  if (only === 'boolean') return ['boolean', '`${boolean}`'];
  const choices = field?.leaves.filter((leaf) => leaf.startsWith("'")) ?? [];
  if (choices.length > 0) return [...choices, 'string'];
  if (defaults.length === 0) return SCALARS;
  if (defaults.every((value) => value === true)) return ['boolean', '`${boolean}`'];
  // Charts write both '' and false for "not set".
  return defaults.some((value) => /^(|true|false)$/i.test(String(value))) ? SCALARS : ['string', 'number'];
}

function itemsOf({ path, defaults, reads, schema, landing, isLost }: Known): Known {
  return {
    isLost,
    path: [...path, 0],
    defaults: defaults.filter(Array.isArray).flat(),
    reads: reads.flatMap(({ each }) => each ?? []),
    schema: schema?.items,
    landing: isAny(landing) ? ANY : landing?.items,
  };
}

function mapOf(known: Known, chart: Chart): MapShape {
  const { path, reads, schema, landing } = known;
  const maps = known.defaults.filter(isRecord);
  const isChart = reads.some((one) => one.isChart);
  const isLost = known.isLost || (isChart && reads.some(({ isWhole, each }) => isWhole || each));
  const each = isChart ? [] : reads.flatMap((one) => one.each ?? []);
  const landed = isAny(landing) ? OPEN : landing?.map;
  const declared = maps.flatMap((map) => Object.keys(map));
  const read = reads.flatMap(({ keys }) => [...keys.keys()]);
  if (landed && !schema && each.length === 0 && declared.length + read.length === 0) return landed;

  const fieldOf = (key: string): Field => {
    const own = [...reads.flatMap(({ keys }) => keys.get(key) ?? []), ...each];
    const defaults = maps.map((map) => getPath(map, [key]));
    const described = schema?.map?.fields.get(key);
    const inner: Known = {
      isLost,
      path: [...path, key],
      defaults,
      reads: isChart && key === 'global' ? reads.flatMap(globalsOf) : own,
      schema: shapeAt(schema?.map, key),
      landing: shapeAt(landed, key),
    };
    const fallback = defaults[0] ?? described?.default;
    const isShown = !path.includes(0) && (!isRecord(defaults[0]) || Object.keys(defaults[0]).length === 0);
    return {
      shape: infer(inner, chart),
      comment: chart.commentAt(inner.path) ?? described?.comment,
      default: isShown && !mayBeSecret(key, fallback) ? fallback : undefined,
    };
  };
  const named = [schema?.map, landed].flatMap((map) => [...(map?.fields.keys() ?? [])]);
  const keys = [...new Set([...declared, ...read, ...named, ...(isChart ? ['global'] : [])])];
  const isAllowed = (key: string): boolean => !schema?.map || declared.includes(key) || !!shapeAt(schema.map, key);
  // As in the check for dead keys, only a map that the chart fills in counts as complete then.
  const isUnknown = isLost ? declared.length === 0 && !landed : keys.length === 0;
  const isOpen = (isUnknown || each.length > 0 || landed?.rest) && (!schema?.map || schema.map.rest);
  const others: Known = {
    isLost,
    path: [...path, 0],
    defaults: [],
    reads: each,
    schema: schema?.map?.rest,
    landing: landed?.rest,
  };
  return {
    fields: new Map(keys.filter(isAllowed).map((key) => [key, fieldOf(key)])),
    rest: isOpen ? infer(others, chart) : undefined,
  };
}

/** helm hands `global` down to every subchart. */
function globalsOf({ keys }: Reads): Reads[] {
  const subcharts = [...keys.values()].filter(({ isChart }) => isChart);
  return [...[keys.get('global') ?? []].flat(), ...subcharts.flatMap(globalsOf)];
}
