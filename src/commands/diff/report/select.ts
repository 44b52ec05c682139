// Reads objects that may have any shape.

import { getPath } from '../../../base/data';

/** The values at a dotted path. A list stands for its items, at every step. */
export function select(value: unknown, path: string): unknown[] {
  return path
    .split('.')
    .reduce((found: unknown[], key) => found.flatMap((item) => getPath(item, [key]) ?? []), [value]);
}

export function texts(value: unknown, path: string): string[] {
  return select(value, path).map(String);
}

/** The first of them, if there is one. */
export function text(value: unknown, path: string): string | undefined {
  return texts(value, path)[0];
}
