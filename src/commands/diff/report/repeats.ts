// Changes that many objects share, such as version labels and checksums.

import { groupBy } from '../../../base/data';
import { plural } from '../../../base/terminal';
import { describe } from '../../../model/object';
import { formatSteps, type Step } from '../fields';
import type { ChangedField, ObjectChange } from '../objects';
import { toJson, type Entry } from './model';

/** Fewer objects are clearer one by one. */
const MIN_OBJECTS = 3;
const VERSION_KEY = /(^|[/.])(chart|version)$/i;

interface Occurrence {
  readonly name: string;
  readonly field: ChangedField;
}

/** The entries, and the fields that they stand for. */
export function repeatsIn(changes: readonly ObjectChange[]): { entries: Entry[]; covered: Set<ChangedField> } {
  const occurrences = changes.flatMap(({ object, fields }) =>
    fields.map((field) => ({ name: describe(object), field })),
  );
  const groups = [...groupBy(occurrences, ({ field }) => keyOf(field)).values()].filter(
    (same) => isRoutine(same[0].field) || namesIn(same).length >= MIN_OBJECTS,
  );
  return { entries: groups.map(entryOf), covered: new Set(groups.flat().map(({ field }) => field)) };
}

export function isChecksum(path: readonly Step[]): boolean {
  return path.at(-2) === 'annotations' && /checksum|hash|digest/i.test(String(path.at(-1)));
}

function isMetadata(path: readonly Step[]): boolean {
  return path.at(-2) === 'labels' || path.at(-2) === 'annotations';
}

/** It says nothing that the rest of the report does not. */
function isRoutine({ path, before, after }: ChangedField): boolean {
  const isKept = before !== undefined && after !== undefined;
  return isChecksum(path) || (isKept && isMetadata(path) && VERSION_KEY.test(String(path.at(-1))));
}

function keyOf({ path, before, after }: ChangedField): string {
  return isChecksum(path) ? 'checksum' : toJson([isMetadata(path) ? path.slice(-2) : path, { before, after }]);
}

function namesIn(occurrences: readonly Occurrence[]): string[] {
  return [...new Set(occurrences.map(({ name }) => name))];
}

function entryOf(same: readonly Occurrence[]): Entry {
  const [{ field }] = same;
  const { path, before, after } = field;
  const objects = namesIn(same);
  const common = {
    topic: 'repeated',
    type: 'changed',
    note: `(${plural(objects.length, 'object')})`,
    objects,
  } as const;
  if (isChecksum(path)) return { ...common, subject: 'checksums' };
  const type = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  const subject = isMetadata(path) ? `${String(path.at(-2)).slice(0, -1)} ${String(path.at(-1))}` : formatSteps(path);
  const isShort = (value: unknown): boolean =>
    (typeof value !== 'object' || value === null) && !String(value).includes('\n');
  const textOf = (value: unknown): string | undefined => (value === undefined ? undefined : String(value));
  // A value that only changes its type would look the same on both sides.
  const fitsHeadline = isShort(before) && isShort(after) && textOf(before) !== textOf(after);
  return {
    ...common,
    type,
    subject,
    ...(fitsHeadline ? { before: textOf(before), after: textOf(after) } : { fields: [field] }),
    ...(!isMetadata(path) && { details: objects.map((name) => `  in ${name}`) }),
  };
}
