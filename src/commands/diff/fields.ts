// What differs between two values, field by field, in time linear in their size.

import { isDeepStrictEqual } from 'node:util';
import { compareText, formatPath, getPath, isRecord, type Data } from '../../base/data';

/** A key, an index, or the name of an item in a list whose items all have one. */
export type Step = string | number | { readonly name: string };

export interface FieldChange {
  readonly path: readonly Step[];
  /** Undefined where the field is absent. */
  readonly before: unknown;
  readonly after: unknown;
}

export function diffFields(before: unknown, after: unknown, path: readonly Step[] = []): FieldChange[] {
  if (isRecord(before) && isRecord(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort(compareText);
    return keys.flatMap((key) => diffFields(getPath(before, [key]), getPath(after, [key]), [...path, key]));
  }
  if (Array.isArray(before) && Array.isArray(after)) return diffLists(before, after, path);
  return before === after ? [] : [{ path, before, after }];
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

/** Two lists without the items that they share at their start and end. */
export function withoutCommonEnds<T>(
  before: readonly T[],
  after: readonly T[],
): { start: number; before: T[]; after: T[] } {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && isDeepStrictEqual(before[start], after[start])) start++;
  while (start + end < shorter && isDeepStrictEqual(before.at(-1 - end), after.at(-1 - end))) end++;
  return { start, before: before.slice(start, before.length - end), after: after.slice(start, after.length - end) };
}

function diffLists(before: readonly unknown[], after: readonly unknown[], path: readonly Step[]): FieldChange[] {
  const [earlier, later] = [byName(before), byName(after)];
  if (!earlier || !later) {
    const rest = withoutCommonEnds(before, after);
    const length = Math.max(rest.before.length, rest.after.length);
    return Array.from({ length }, (_item, index) =>
      diffFields(rest.before[index], rest.after[index], [...path, rest.start + index]),
    ).flat();
  }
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
