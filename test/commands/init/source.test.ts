import fc from 'fast-check';
import { Code, Commented, call, comment, literal } from '../../../src/commands/init/source';

const evaluate = (source) => new Function(`"use strict"; return ${source};`)();
const hostile = fc.string({
  unit: fc.constantFrom(...'\\\'"`${}\n\r\t /*a0\u2028\u202e\0\u{1f600}', '\ud800', '__proto__'),
  maxLength: 12,
});

test('any data comes back from its source as it was', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      hostile,
      fc.integer(),
      fc.bigInt(),
      fc.boolean(),
      fc.constant(null),
      fc.array(tie('value')),
      fc.array(fc.tuple(hostile, tie('value'))).map(Object.fromEntries),
    ),
  }));
  const text = (data) => JSON.stringify(data, (_key, item) => (typeof item === 'bigint' ? `${item}n` : item));
  fc.assert(
    fc.property(value, (data) => expect(text(evaluate(literal(data)))).toBe(text(data))),
    { seed: 1, numRuns: 1000 },
  );
});

test('text in a comment stays there', () => {
  fc.assert(
    fc.property(hostile, (text) => expect(evaluate(`(${comment(text)}\n7)`)).toBe(7)),
    { seed: 2, numRuns: 1000 },
  );
});

test('what fits stays on one line, and text of several lines keeps them', () => {
  expect(call('new Thing', new Code('app'), 'id', { a: [1, 'b'], 'c.d': {}, e: undefined })).toBe(
    "new Thing(app, 'id', { a: [1, 'b'], 'c.d': {} });",
  );
  expect(literal({ csv: 'one\ntwo\n', on: new Commented('Why.', true) })).toBe(
    '{\n  csv: `one\ntwo\n`,\n  // Why.\n  on: true,\n}',
  );
});
