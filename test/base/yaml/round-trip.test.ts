import fc from 'fast-check';
import { parseYaml } from '../../../src/base/yaml/read';
import { toYaml } from '../../../src/base/yaml/write';
import { describeWith, mustRun } from '../../support/programs';

const PIECES = [
  '0',
  '1',
  '7',
  '9',
  '0x',
  '0X',
  '0o',
  '0b',
  'e',
  'E',
  'f',
  '_',
  '.',
  '-',
  '+',
  ':',
  'y',
  'n',
  'on',
  'No',
  'null',
  '~',
  'inf',
  'NaN',
  '2024-01-15',
  '9223372036854775807',
];
const SYMBOLS = [
  ' ',
  '\n',
  '\t',
  '\r',
  '#',
  '"',
  "'",
  '\\',
  '*',
  '&',
  '!',
  '|',
  '>',
  '%',
  '@',
  '`',
  '{',
  '[',
  ',',
  '?',
  '=',
  '<<',
  '---',
  '...',
  'é',
  '😀',
  '\u0085',
  '\u2028',
  '\u00a0',
  '\ufeff',
  '\x7f',
  '\x1b',
  '\0',
];
const join = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(''));
const text = fc.oneof(
  join(PIECES),
  join([...PIECES, ...SYMBOLS]),
  join(SYMBOLS),
  fc.string(),
  fc.constant('long'.repeat(300)),
);
const number = fc.oneof(
  fc.integer(),
  fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0),
  fc.constantFrom(1e21, 1.5e300, 1e-7),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    text,
    number,
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const thing = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a' }, spec });
const read = (yaml) => parseYaml(yaml, 'test.yaml').map((document) => document.value);

test('what we write, we read back unchanged', () => {
  fc.assert(
    fc.property(value, (spec) => expect(read(toYaml(thing(spec)))).toEqual([thing(spec)])),
    { seed: 1, numRuns: 2000 },
  );
});

test('output is pleasant to review', () => {
  const shared = { on: 'yes' };
  const object = {
    data: { script: 'one\ntwo\n', long: 'word '.repeat(30).trim(), a: shared, b: shared },
    metadata: { labels: {}, name: 'a' },
    kind: 'K',
    apiVersion: 'v1',
  };
  expect(toYaml(object).split('\n')).toEqual([
    'apiVersion: v1',
    'kind: K',
    'metadata:',
    '  name: a',
    '  labels: {}',
    'data:',
    '  a:',
    '    "on": "yes"',
    '  b:',
    '    "on": "yes"',
    `  long: ${'word '.repeat(30).trim()}`,
    '  script: |',
    '    one',
    '    two',
    '',
  ]);
});

describeWith(['kubectl'], 'with kubectl as the judge', () => {
  /** kubectl prints one indented JSON object after another. */
  function kubectlReads(documents) {
    const output = mustRun(
      'kubectl',
      ['patch', '--local', '--kubeconfig=/dev/null', '--type=json', '-p=[]', '-f', '-', '-o', 'json'],
      { input: documents.join('---\n') },
    );
    return output.split(/(?<=^\}\n)/m).map((json) => JSON.parse(json));
  }

  test('10,000 generated documents keep their meaning through our writer and reader', () => {
    const objects = fc.sample(value, { seed: 2, numRuns: 10_000 }).map(thing);
    const documents = objects.map(toYaml);
    expect(kubectlReads(documents)).toEqual(objects);
    expect(read(documents.join('---\n'))).toEqual(objects);
  });

  test('plain scalars are read as kubectl reads them', () => {
    const scalars = [...new Set(fc.sample(join(PIECES), { seed: 3, numRuns: 20_000 }))].filter(
      (scalar) => !/:$|^-$|^[-+]?\.(inf|NaN)$/.test(scalar),
    );
    const documents = scalars.map((scalar) => `${toYaml(thing({ written: scalar }))}  plain: ${scalar}\n`);
    const asJson = JSON.stringify(read(documents.join('---\n')), (_key, item) =>
      typeof item === 'bigint' ? Number(item) : item,
    );
    const kubectl = kubectlReads(documents).map(({ spec }) => JSON.stringify([spec.written, spec.plain]));
    expect(JSON.parse(asJson).map(({ spec }) => JSON.stringify([spec.written, spec.plain]))).toEqual(kubectl);
  });
});
