import { getPath, isRecord, mapLeaves } from '../system/data';

/** A value that Terraform marks as sensitive. It is not `isCertain` if the mark is on something larger, of which any part may be the secret. */
export class Marked {
  constructor(readonly value: string | number | bigint, readonly isCertain: boolean) {}
}

/** A copy of `value` whose leaves are Marked where `mask`, which has the same shape, is `true` at or above them. */
export function withMarks(value: unknown, mask: unknown): unknown {
  if (!mask) return value;
  if (mask === true) return markAll(value, typeof value !== 'object');
  if (Array.isArray(value)) return value.map((item, index) => withMarks(item, getPath(mask, [index])));
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withMarks(item, getPath(mask, [key]))])) : value;
}

export function markAll(value: unknown, isCertain: boolean): unknown {
  const isMarkable = (leaf: unknown): leaf is Marked['value'] => typeof leaf === 'string' || (isCertain && (typeof leaf === 'number' || typeof leaf === 'bigint'));
  return mapLeaves(value, (leaf) => (isMarkable(leaf) ? new Marked(leaf, isCertain) : leaf));
}

export function unmarked(value: unknown): unknown {
  return value instanceof Marked ? value.value : value;
}

/** Empty for anything but text. */
export function textOf(value: unknown): string {
  const plain = unmarked(value);
  return typeof plain === 'string' ? plain : '';
}
