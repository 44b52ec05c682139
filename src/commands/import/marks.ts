import { getPath, isRecord, mapLeaves } from '../../base/data';

/** Terraform's word that something is sensitive. */
export interface Mark {
  /** False if it is on a whole document or object, of which any part may be the secret. */
  readonly isCertain: boolean;
  /** A secret has been found under it. */
  isExplained?: boolean;
}

export class Marked {
  constructor(
    readonly value: string | number | bigint,
    readonly mark: Mark,
  ) {}
}

/** A copy of `value` whose leaves are Marked where `mask`, which has the same shape, is `true` at or above them. */
export function withMarks(value: unknown, mask: unknown): unknown {
  if (!mask) return value;
  if (mask === true) return markAll(value, typeof value !== 'object');
  if (Array.isArray(value)) return value.map((item, index) => withMarks(item, getPath(mask, [index])));
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withMarks(item, getPath(mask, [key]))]))
    : value;
}

export function markAll(value: unknown, isCertain: boolean): unknown {
  const isMarkable = (leaf: unknown): leaf is Marked['value'] =>
    typeof leaf === 'string' || (isCertain && (typeof leaf === 'number' || typeof leaf === 'bigint'));
  const mark = { isCertain };
  return mapLeaves(value, (leaf) => (isMarkable(leaf) ? new Marked(leaf, mark) : leaf));
}

/** Notes that these values are secrets, and so what their marks are about. */
export function explainMarks(secrets: unknown): void {
  mapLeaves(secrets, (leaf) => leaf instanceof Marked && (leaf.mark.isExplained = true));
}

export function unmarked(value: unknown): unknown {
  return value instanceof Marked ? value.value : value;
}

/** Empty for anything but text. */
export function textOf(value: unknown): string {
  const plain = unmarked(value);
  return typeof plain === 'string' ? plain : '';
}
