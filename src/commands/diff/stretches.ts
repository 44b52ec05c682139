import { diffArrays } from 'diff';

/** A run of items in which two lists differ. */
export interface Stretch<T> {
  /** Where it starts in the later list. */
  readonly start: number;
  readonly removed: readonly T[];
  readonly added: readonly T[];
}

/** The search takes time in the square of this. Lists that differ in more items count as replaced. */
const MAX_EDITS = 1000;

export function stretchesOf<T>(
  before: readonly T[],
  after: readonly T[],
  comparator?: (a: T, b: T) => boolean,
): Stretch<T>[] {
  const parts = diffArrays([...before], [...after], { comparator, maxEditLength: MAX_EDITS });
  if (!parts) return [{ start: 0, removed: before, added: after }];
  const stretches: { start: number; removed: T[]; added: T[] }[] = [];
  let at = 0;
  for (const [index, { added, removed, value }] of parts.entries()) {
    const goesOn = parts[index - 1]?.added || parts[index - 1]?.removed;
    if ((added || removed) && !goesOn) stretches.push({ start: at, removed: [], added: [] });
    if (added || removed) stretches[stretches.length - 1][added ? 'added' : 'removed'] = value;
    if (!removed) at += value.length;
  }
  return stretches;
}
