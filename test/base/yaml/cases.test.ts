import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../../../src/base/yaml/write';
import { parseManifests, readManifestFile } from '../../../src/model/manifests';
import { REPO } from '../../support/files';

const folderOf = (group) => join(REPO, 'test/fixtures/yaml-cases', group);
const casesOf = (group) => readdirSync(folderOf(group)).filter((name) => name.endsWith('.yaml'));
const read = (group, name) => readManifestFile(join(folderOf(group), name)).map(({ object }) => object);

/** kubectl's reading, with integers past 2^53 as bigints. */
function expected(group, name) {
  const text = readFileSync(join(folderOf(group), name.replace(/yaml$/, 'json')), 'utf8').replace(
    /: (\d{16,})/g,
    ': "bigint $1"',
  );
  return JSON.parse(text, (_key, value) =>
    typeof value === 'string' && value.startsWith('bigint ') ? BigInt(value.slice(7)) : value,
  );
}

/** Sorted entries, because jest's equality does not see a `__proto__` key. */
const entries = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value)
        .map(([key, item]) => [key, entries(item)])
        .sort(([a], [b]) => (a < b ? -1 : 1))
    : value;

test.each(casesOf('match'))('reads and writes %s as kubectl reads it', (name) => {
  const objects = read('match', name);
  expect(entries(objects)).toEqual(entries(expected('match', name)));
  const again = parseManifests(objects.map(toYaml).join('---\n'), name).map(({ object }) => object);
  expect(entries(again)).toEqual(entries(objects));
});

test.each(casesOf('refuse'))('refuses %s with file, line and fix', (name) => {
  expect(() => read('refuse', name)).toThrow(new RegExp(`${name}:\\d+: .+; .+`));
});

const REFUSED = [
  'binary-tag.yaml',
  'custom-tag.yaml',
  'generate-name.yaml',
  'json-stream.yaml',
  'keys-nonstring.yaml',
  'merge-after-key.yaml',
];

test.each(REFUSED)('refuses the doubtful %s', (name) => {
  expect(() => read('match-or-refuse', name)).toThrow(new RegExp(`${name}:\\d+: `));
});

test.each(casesOf('match-or-refuse').filter((name) => !REFUSED.includes(name)))(
  'reads the doubtful %s as kubectl does',
  (name) => {
    expect(read('match-or-refuse', name)).toEqual(expected('match-or-refuse', name));
  },
);
