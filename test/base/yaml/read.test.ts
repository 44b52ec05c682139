import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '../../../src/base/yaml/read';
import { findManifestFiles, readManifestFile } from '../../../src/model/manifests';
import { tempFolder } from '../../support/files';

const CLEAN = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    één\n    two\n';
const readFile = (content) =>
  readManifestFile(join(tempFolder({ 'a.yaml': content }), 'a.yaml')).map(({ object }) => object);

test.each([
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16 LE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['empty documents', `---\n# nothing\n---\n${CLEAN}---\n\n--- # end\n`],
  ['JSON with tabs', JSON.stringify(readFile(CLEAN)[0], null, '\t')],
])('a file with %s reads like a clean one', (_name, content) => {
  expect(readFile(content)).toEqual([
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { text: 'één\ntwo\n' } },
  ]);
});

test('Latin-1 is refused by name', () => {
  expect(() => readFile(Buffer.from(CLEAN, 'latin1'))).toThrow(/not valid UTF-8; save it as UTF-8/);
});

test.each([
  'password: *hunter2',
  'password: !hunter2 x',
  'password: !hunter2!x y',
  'password: !!int hunter2',
  'password: hunter2\n  bad: [',
  'password: "hunter2',
])('the error for %j quotes none of it', (text) => {
  expect(() => parseYaml(text, 'a.yaml')).toThrow(/^a\.yaml:\d: (?![^]*hunter2)/);
});

test('a merge after a key that it also sets is refused, however the key comes in', () => {
  const anchors = 'a: &a {x: 1}\nb: &b {<<: *a}\n';
  for (const source of ['*b', '[*a]', '{x: 1}'])
    expect(() => parseYaml(`${anchors}c: {x: 2, <<: ${source}}`, 'a.yaml')).toThrow(/a.yaml:3: a merge key/);
  expect(parseYaml(`${anchors}c: {<<: [*a, *b], x: 2}`, 'a.yaml')[0].value.c).toEqual({ x: 2 });
});

test('a field is located in a later document', () => {
  const [, second] = parseYaml('a: 1\n---\nb:\n  - x\n  - c: 1\n    d: 2\n', 'a.yaml');
  expect([[], ['b', 1, 'd'], ['b', 0, 'absent']].map((path) => second.locate(path).line)).toEqual([3, 6, 4]);
});

describe('limits', () => {
  test('alias expansion', () => {
    const levels = Array.from(
      { length: 12 },
      (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(10)}]`,
    );
    expect(() => parseYaml(`l0: &l0 x\n${levels.join('\n')}`, 'a.yaml')).toThrow(
      /a\.yaml:\d+: aliases expand past the limit/,
    );
  });

  test('nesting, written out or through aliases', () => {
    expect(() => parseYaml('['.repeat(100_000), 'a.yaml')).toThrow(/deeper than the limit of 200/);
    const chain = Array.from({ length: 300 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}]`);
    expect(() => parseYaml(`l0: &l0 x\n${chain.join('\n')}`, 'a.yaml')).toThrow(/deeper than the limit of 200/);
    expect(() => parseYaml('a: &a [*a]', 'a.yaml')).toThrow(/alias/);
  });

  test('file size', () => {
    const file = join(tempFolder({ 'a.yaml': '' }), 'a.yaml');
    truncateSync(file, 2 ** 30);
    expect(() => readManifestFile(file)).toThrow(/larger than the limit of 32 MiB/);
  });
});

test('a colon that ends a word inside brackets is text, as for kubectl', () => {
  const [document] = parseYaml(`a: [echo, Status:]\nb: {k:, j: v}\nc: [x :, it's:, "q":, 1:]\nd: [a: , b]\n`, 'a.yaml');
  expect(document.value).toEqual({
    a: ['echo', 'Status:'],
    b: { 'k:': null, j: 'v' },
    c: ['x :', "it's:", { q: null }, '1:'],
    d: [{ a: null }, 'b'],
  });
  expect(document.locate(['d']).line).toBe(4);
});

test('a folder includes its hidden files, but not the settings of other tools', () => {
  const folder = tempFolder({
    '.b.yaml': CLEAN,
    '.sops.yaml': 'creation_rules: []',
    '._a.yaml': '\0',
    '.git/c.yaml': CLEAN,
  });
  expect(findManifestFiles('.', folder)).toEqual([join(folder, '.b.yaml')]);
});
