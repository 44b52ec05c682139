// What differs between two values, field by field.

import { isDeepStrictEqual } from 'node:util';
import { compareText, formatPath, getPath, isRecord, type Data } from '../../base/data';
import { stretchesOf } from './stretches';

/** A key, an index, or the name of an item in a list whose items all have one. */
export type Step = string | number | { readonly name: string };

export interface FieldChange {
  readonly path: readonly Step[];
  /** Undefined where the field is absent. */
  readonly before: unknown;
  readonly after: unknown;
}

export function diffFields(before: unknown, after: unknown, path: readonly Step[] = []): FieldChange[] {
  if (before === after) return [];
  if (isRecord(before) && isRecord(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort(compareText);
    return keys.flatMap((key) => diffFields(getPath(before, [key]), getPath(after, [key]), [...path, key]));
  }
  if (Array.isArray(before) && Array.isArray(after)) return diffLists(before, after, path);
  return [{ path, before, after }];
}

/** `spec.containers[web].args[0]` */
export function formatSteps(path: readonly Step[]): string {
  const parts = path.map((step) =>
    typeof step === 'object' ? `[${step.name}]` : `${typeof step === 'string' ? '.' : ''}${formatPath([step])}`,
  );
  return parts.join('').replace(/^\./, '');
}

/** A list's items by name, if each has a name of its own. */
export function byName(list: readonly unknown[]): Map<string, Data> | undefined {
  const items = new Map(
    list.flatMap((item) => (isRecord(item) && typeof item.name === 'string' ? [[item.name, item] as const] : [])),
  );
  return items.size === list.length ? items : undefined;
}

function diffLists(before: readonly unknown[], after: readonly unknown[], path: readonly Step[]): FieldChange[] {
  const [earlier, later] = [byName(before), byName(after)];
  if (!earlier || !later) return diffByPosition(before, after, path);
  const changes = [...new Set([...earlier.keys(), ...later.keys()])].flatMap((name) =>
    diffFields(earlier.get(name), later.get(name), [...path, { name }]),
  );
  // Order counts in init containers and in variables that refer to each other.
  const order = {
    before: [...earlier.keys()].filter((name) => later.has(name)),
    after: [...later.keys()].filter((name) => earlier.has(name)),
  };
  return isDeepStrictEqual(order.before, order.after) ? changes : [...changes, { path, ...order }];
}

/** Items that both lists have keep their partners, and those in between are paired in order. */
function diffByPosition(before: readonly unknown[], after: readonly unknown[], path: readonly Step[]): FieldChange[] {
  return stretchesOf(before, after, isDeepStrictEqual).flatMap(({ start, removed, added }) =>
    Array.from({ length: Math.max(removed.length, added.length) }, (_item, index) =>
      diffFields(removed[index], added[index], [...path, start + index]),
    ).flat(),
  );
}
