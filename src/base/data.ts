/** Keys and indices from an object's root to one of its fields. */
export type FieldPath = readonly (string | number)[];

export type Data = Record<string, unknown>;

export function isRecord(value: unknown): value is Data {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Assigns a key of the user's choosing, which may be `__proto__`. */
export function setKey(record: Data, key: string, value: unknown): void {
  if (key !== '__proto__') record[key] = value;
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

export function getPath(value: unknown, path: FieldPath): unknown {
  let current = value;
  for (const key of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, key)) return undefined;
    current = (current as Data)[key];
  }
  return current;
}

/** `a.b[0]."c.d"` */
export function formatPath(path: FieldPath): string {
  const steps = path.map((key) =>
    typeof key === 'number' ? `[${key}]` : `.${/^[\w$-]+$/.test(key) ? key : JSON.stringify(key)}`,
  );
  return steps.join('').replace(/^\./, '');
}

/** A deep copy in which `change` has replaced everything but arrays and plain objects. Undefined keys are dropped. */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: FieldPath) => unknown,
  path: FieldPath = [],
): unknown {
  const isList = Array.isArray(value);
  if (!isList && !isRecord(value)) return change(value, path);
  // Paths are most of the cost, and few changes ask for them.
  const below = (key: string | number): FieldPath => (change.length < 2 ? path : [...path, key]);
  if (isList) return value.map((item, index) => mapLeaves(item, change, below(index)));
  const copy: Data = {};
  for (const key of Object.keys(value)) {
    if (value[key] !== undefined) setKey(copy, key, mapLeaves(value[key], change, below(key)));
  }
  return copy;
}

type WithoutNulls<T> = T extends Record<string, infer Value> ? Record<string, Exclude<Value, null>> : T;

/**
 * A deep copy of maps without their null keys. Lists stay as they are, unless `inLists`; a null item is then undefined.
 */
export function withoutNulls<T>(value: T, inLists = false): WithoutNulls<T> {
  if (Array.isArray(value) && inLists)
    return value.map((item) => withoutNulls(item ?? undefined, true)) as WithoutNulls<T>;
  if (!isRecord(value)) return value as WithoutNulls<T>;
  const copy: Data = {};
  for (const key of Object.keys(value)) if (value[key] !== null) setKey(copy, key, withoutNulls(value[key], inLists));
  return copy as WithoutNulls<T>;
}

/** A deep copy in which nothing can be changed. */
export function frozenCopy<T>(value: T): Readonly<T> {
  const freeze = (part: unknown): void => {
    if (typeof part === 'object' && part !== null) Object.values(Object.freeze(part)).forEach(freeze);
  };
  const copy = mapLeaves(value, (leaf) => leaf);
  freeze(copy);
  return copy as T;
}

/** Merges maps deeply, later ones winning. Lists and `null` replace; `undefined` changes nothing. */
export function deepMerge(...layers: readonly (object | undefined)[]): Data {
  const merged: Data = {};
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    if (value === undefined) continue;
    const earlier = getPath(merged, [key]);
    setKey(merged, key, isRecord(value) ? deepMerge(isRecord(earlier) ? earlier : {}, value) : value);
  }
  return merged;
}

/** Orders by code unit, so that the result does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
