// The values through which a user can most likely fix a field that a chart makes anew on each run.

import { formatPath, mapLeaves, type FieldPath } from '../../../base/data';
import { isSecret } from '../../../model/object';
import type { ChartProfile } from '../chart/profile';
import type { Rendered } from '../read-output';

const MAX_PINS = 3;

/** First those named near the volatile calls of the object's template. For a Secret, also the empty defaults that are named like its key. */
export function pinsFor(
  { object, source }: Rendered,
  field: FieldPath,
  { templates, declared }: ChartProfile,
): string[] {
  const file = `templates/${source.split('/templates/').at(-1)}`;
  const subchart = Array.from(source.matchAll(/\/charts\/([^/]+)/g), ([, name]) => `${name}.`).join('');
  const near = [...templates].flatMap(([name, { pins }]) =>
    name.endsWith(file) && name.startsWith('charts/') === Boolean(subchart) ? pins.map((key) => subchart + key) : [],
  );

  const words = String(field.at(-1))
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const likeness = (key: string): number =>
    words.filter((word) =>
      key
        .slice(key.lastIndexOf('.') + 1)
        .toLowerCase()
        .includes(word),
    ).length;
  const blanks: string[] = [];
  if (isSecret(object)) mapLeaves(declared, (leaf, path) => leaf === '' && blanks.push(formatPath(path)));
  const alike = blanks.filter(
    (key) =>
      key.startsWith(subchart) &&
      (words.includes(key.slice(key.lastIndexOf('.') + 1).toLowerCase()) || key.endsWith('auth.existingSecret')),
  );
  const byLength = (a: string, b: string): number => a.length - b.length;
  return [...new Set([...near.sort(byLength), ...alike.sort(byLength)])]
    .sort((a, b) => likeness(b) - likeness(a))
    .slice(0, MAX_PINS);
}
