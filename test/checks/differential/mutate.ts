// Seeded changes to an object. They know nothing of any schema or rule.

import fc from 'fast-check';
import { formatPath, getPath, isRecord } from '../../../src/base/data';

const TEXTS = [
  '',
  ' ',
  'other',
  'Other',
  'two words',
  'under_score',
  'dotted.name',
  '-edge',
  'a/b',
  'example.com/name',
  '/absolute',
  '../up',
  '*',
  '80',
  '9lives',
  'é',
  'a'.repeat(20),
  'a'.repeat(64),
  'a'.repeat(254),
  '150%',
  '0%',
  '1Gb',
  '-1Gi',
  '2.5',
  '900Ti',
  '192.0.2.7',
  '127.0.0.1',
  '10.0.0.0/33',
  '61 * * * *',
  '@daily',
];
const NUMBERS = [-1, 0, 1, 2, 1.5, 101, 600, 65_536, 2 ** 31, 10 ** 12];
const SHAPES = [null, true, 7, 'text', [], {}, ['text'], { key: 'value' }];

function pathsIn(value, path = []) {
  const keys = Array.isArray(value) ? [...value.keys()] : isRecord(value) ? Object.keys(value) : [];
  return keys.flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

function typo(text, pick) {
  const at = pick([...Array(text.length).keys()]) ?? 0;
  return pick([text.slice(0, at) + text.slice(at + 1), `${text}s`, text.toLowerCase(), text.toUpperCase(), `${text} `]);
}

/** Each changes `holder[key]`, or gives false where it does not apply. `donors` are all values in all objects, with their keys. */
const CHANGES = {
  remove: (holder, key) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]),
  misspellKey(holder, key, pick) {
    if (Array.isArray(holder) || holder[key] === null) return false;
    const value = holder[key];
    delete holder[key];
    holder[typo(key, pick)] = value;
  },
  otherType: (holder, key, pick) =>
    void (holder[key] = pick([...SHAPES, [holder[key]], JSON.stringify(holder[key]).slice(0, 40)])),
  otherText: (holder, key, pick) => typeof holder[key] === 'string' && void (holder[key] = pick(TEXTS)),
  misspellText: (holder, key, pick) => typeof holder[key] === 'string' && void (holder[key] = typo(holder[key], pick)),
  otherNumber: (holder, key, pick) => typeof holder[key] === 'number' && void (holder[key] = pick(NUMBERS)),
  flip: (holder, key) => typeof holder[key] === 'boolean' && void (holder[key] = !holder[key]),
  repeatItem: (holder, key) => Array.isArray(holder) && holder.push(structuredClone(holder[key])),
  borrowValue: (holder, key, pick, donors) =>
    !Array.isArray(holder) &&
    void (holder[key] = structuredClone(pick(donors.filter((donor) => donor.key === key)).value)),
  borrowField(holder, key, pick, donors) {
    const relatives = isRecord(holder[key])
      ? donors.filter(
          (donor) =>
            donor.parentKey === key &&
            typeof donor.key === 'string' &&
            !(donor.key in holder[key]) &&
            donor.value !== null,
        )
      : [];
    const donor = pick(relatives);
    return donor !== undefined && void (holder[key][donor.key] = structuredClone(donor.value));
  },
};

/** `count` distinct mutants. A larger object gets more of them, and each keeps apiVersion, kind, namespace and some name, without which kubectl asks no server. */
export function mutants(objects, seed, count) {
  const random = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: count * 60 });
  const pick = (options) => options[random.pop() % options.length];
  const sites = objects.flatMap((object) =>
    pathsIn(object)
      .filter((path) => !/^(apiVersion|kind|metadata|metadata\.namespace)$/.test(path.join('.')))
      .map((path) => ({ object, path })),
  );
  const donors = sites.map(({ object, path }) => ({
    key: path.at(-1),
    parentKey: path.at(-2),
    value: getPath(object, path),
  }));
  const seen = new Set(objects.map((object) => JSON.stringify(object)));
  const made = [];
  while (made.length < count && random.length > 10) {
    const [{ object: original, path }, how] = [pick(sites), pick(Object.keys(CHANGES))];
    const object = structuredClone(original);
    if (
      CHANGES[how](getPath(object, path.slice(0, -1)), path.at(-1), pick, donors) === false ||
      !object.metadata.name ||
      seen.has(JSON.stringify(object))
    )
      continue;
    seen.add(JSON.stringify(object));
    made.push({
      object,
      change: `${object.kind} ${how} ${formatPath(path)} = ${JSON.stringify(getPath(object, path))?.slice(0, 70)}`,
    });
  }
  return made;
}
