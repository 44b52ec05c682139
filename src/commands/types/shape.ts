// What a value may be, whichever schema, default or template told us.

/** A union of its parts. With none, no value fits. */
export interface Shape {
  /** Types without parts, as TypeScript spells them: `string`, `'Always'`, `unknown`. */
  readonly leaves: readonly string[];
  /** The items, if it may be a list. */
  readonly items?: Shape;
  readonly map?: MapShape;
}

export interface MapShape {
  readonly fields: ReadonlyMap<string, Field>;
  /** What any other key may hold. Without it, there may be no other key. */
  readonly rest?: Shape;
  /** The name that its schema gives it. */
  readonly title?: string;
}

export interface Field {
  readonly shape: Shape;
  readonly isRequired?: boolean;
  readonly comment?: string;
  readonly default?: unknown;
}

export const NEVER: Shape = { leaves: [] };
export const ANY: Shape = { leaves: ['unknown'] };

export function isAny(shape: Shape | undefined): boolean {
  return shape?.leaves.includes('unknown') ?? false;
}

export function literalOf(value: unknown): string {
  if (typeof value !== 'string') return String(value);
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `'${value.replace(/['\\]/g, '\\$&').replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, escape)}'`;
}

/** What a key may hold. Undefined if there can be no such key. */
export function shapeAt(map: MapShape | undefined, key: string): Shape | undefined {
  return map?.fields.get(key)?.shape ?? map?.rest;
}

/** A shape that takes whatever one of these takes. Undefined for none. */
export function join(...shapes: readonly (Shape | undefined)[]): Shape | undefined {
  const distinct = [...new Set(shapes)].filter((shape) => shape !== undefined);
  if (distinct.length <= 1) return distinct[0];
  if (distinct.some(isAny)) return ANY;
  return {
    leaves: [...new Set(distinct.flatMap(({ leaves }) => leaves))],
    items: join(...distinct.map(({ items }) => items)),
    map: joinMaps([...new Set(distinct.flatMap(({ map }) => map ?? []))]),
  };
}

function joinMaps(maps: readonly MapShape[]): MapShape | undefined {
  if (maps.length <= 1) return maps[0];
  const fieldOf = (key: string): Field => ({
    ...maps.flatMap(({ fields }) => fields.get(key) ?? [])[0],
    shape: join(...maps.map((map) => shapeAt(map, key))) ?? NEVER,
    isRequired: maps.every(({ fields }) => fields.get(key)?.isRequired),
  });
  const keys = new Set(maps.flatMap(({ fields }) => [...fields.keys()]));
  return { fields: new Map([...keys].map((key) => [key, fieldOf(key)])), rest: join(...maps.map(({ rest }) => rest)) };
}
