// The key that the user most likely meant.

import { formatPath, getPath, isRecord, type Data, type FieldPath } from '../../../base/data';
import { closest } from '../../../base/errors/suggest';
import { namesRead, type Reads } from '../template/reads';

const MAX_CHOICES = 4;

export function likelyKey(
  path: FieldPath,
  values: Data,
  { declared, reads }: { declared: Data; reads: Reads },
  otherwise = `remove it, or list '${formatPath(path)}' in allowUnusedValues`,
): string {
  const [parent, key, value] = [path.slice(0, -1), String(path.at(-1)), getPath(values, path)];
  const keysAt = (at: FieldPath): string[] => [
    ...new Set([...Object.keys(recordAt(declared, at)), ...namesRead(reads, at)]),
  ];
  const exists = (at: FieldPath): boolean => keysAt(at.slice(0, -1)).includes(String(at.at(-1)));
  const siblings = keysAt(parent);

  const subchart = [...reads.keys].find(([name, { isChart }]) => isChart && exists([name, ...path]))?.[0];
  if (subchart) return `use ${formatPath([subchart, ...path])}: the values of a subchart go under its name`;
  if (key.includes('.') && exists([...parent, ...key.split('.')]))
    return `use ${formatPath([...parent, ...key.split('.')])}, as nested keys and not one with dots`;

  const inner = Object.keys(recordAt(values, path));
  const typo = closest(key, siblings);
  const isClearTypo =
    typo !== undefined &&
    (key.length > 5 || Math.abs(typo.length - key.length) <= 1) &&
    (typo[0].toLowerCase() === key[0].toLowerCase() || key.length > 5);
  if (isClearTypo) return `use ${formatPath([...parent, typo])}`;
  if (inner.length > 0 && inner.every((name) => siblings.includes(name))) return `move its keys up, out of ${key}`;

  const homes = inner.length > 0 ? homesOf(inner, declared, []) : [];
  if (homes.length === 1) return `move its keys to ${formatPath(homes[0])}`;

  const stem = key.toLowerCase().replace(/s$/, '');
  const relatives = siblings.filter(
    (name) =>
      stem.length > 2 &&
      (name.toLowerCase().includes(stem) || (name.length > 3 && stem.includes(name.toLowerCase().replace(/s$/, '')))),
  );
  const namesakes = pathsTo(key, declared, []);
  // A default equal to the user's value is the best sign, then a name that starts alike, then a section that the user
  // has written in.
  const rank = (at: FieldPath): number =>
    4 * Number(getPath(declared, at) === value) +
    2 * Number(String(at.at(-1)).toLowerCase().startsWith(stem)) +
    Math.log1p(Object.keys(recordAt(values, at.slice(0, -1))).length) / 4;
  const near = namesakes.filter(
    (at) =>
      parent.every((step, index) => at[index] === step) ||
      at.slice(0, -1).every((step, index) => parent[index] === step),
  );
  const choices = [relatives.map((name) => [...parent, name]), near, namesakes].find(({ length }) => length > 0) ?? [];
  const [best, ...others] = choices
    .sort((a, b) => rank(b) - rank(a) || a.length - b.length)
    .slice(0, MAX_CHOICES)
    .map(formatPath);
  if (!best) return otherwise;
  return others.length === 0
    ? `did you mean ${best}? If not, ${otherwise}`
    : `did you mean ${best}, or ${others.join(', ')}? If not, ${otherwise}`;
}

function recordAt(values: Data, path: FieldPath): Data {
  const found = getPath(values, path);
  return isRecord(found) ? found : {};
}

function pathsTo(key: string, values: Data, at: FieldPath): FieldPath[] {
  return Object.entries(values).flatMap(([name, value]) =>
    name === key ? [[...at, name]] : isRecord(value) ? pathsTo(key, value, [...at, name]) : [],
  );
}

/** The maps that declare most of these keys. */
function homesOf(keys: readonly string[], values: Data, at: FieldPath): FieldPath[] {
  const isHome = at.length > 0 && 2 * keys.filter((key) => Object.hasOwn(values, key)).length > keys.length;
  const below = Object.entries(values).flatMap(([name, value]) =>
    isRecord(value) ? homesOf(keys, value, [...at, name]) : [],
  );
  return isHome ? [at, ...below] : below;
}
