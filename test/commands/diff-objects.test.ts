import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { diffFields, formatSteps } from '../../src/commands/diff/fields';
import { formatChanges, summarizeChanges } from '../../src/commands/diff/format';
import { lineDiff } from '../../src/commands/diff/lines';
import { diffObjects } from '../../src/commands/diff/objects';
import { appliedPartOf } from '../../src/commands/diff/project';
import { stretchesOf } from '../../src/commands/diff/stretches';
import { configMap, secret } from '../support/app';
import { claim, deployment, job, widget } from '../support/objects';

const text = (before, after) => formatChanges(diffObjects([before].flat(), [after].flat()), {});
const paths = (before, after) => diffFields(before, after).map(({ path }) => formatSteps(path));
const changed = (object, change) => {
  const copy = JSON.parse(JSON.stringify(object));
  change(copy);
  return copy;
};

describe('fields', () => {
  test('two values have changes exactly when they differ', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(0, 1, '1', null, true),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.array(tie('named'), { maxLength: 3 }),
        tie('record'),
      ),
      record: fc.dictionary(fc.constantFrom('a', 'constructor', '__proto__'), tie('value'), { noNullPrototype: true }),
      named: fc.record({ name: fc.constantFrom('x', 'y'), a: fc.constantFrom(0, 1) }, { noNullPrototype: true }),
    }));
    const check = (a, b) =>
      expect([diffFields(a, b).length === 0, diffFields(a, a)]).toEqual([isDeepStrictEqual(a, b), []]);
    fc.assert(fc.property(value, value, check), { seed: 4, numRuns: 3000 });
  });

  test('an item put into a list moves no other', () => {
    expect(paths({ env: [{ name: 'B', value: '1' }] }, { env: [{ name: 'A' }, { name: 'B', value: '2' }] })).toEqual([
      'env[B].value',
      'env[A]',
    ]);
    expect(diffFields(['a', 'c'], ['a', 'b', 'c'])).toEqual([{ path: [1], before: undefined, after: 'b' }]);
  });

  test('a new order of named items is a change', () => {
    expect(diffFields([{ name: 'a' }, { name: 'b' }], [{ name: 'b' }, { name: 'a' }])).toEqual([
      { path: [], before: ['a', 'b'], after: ['b', 'a'] },
    ]);
  });
});

describe('text', () => {
  test('two lines that swap places are shown, although a third changes', () => {
    expect(lineDiff(['deny all', 'allow admin', 'port 1'], ['allow admin', 'deny all', 'port 2'])).toEqual([
      '-   deny all',
      '    allow admin',
      '-   port 1',
      '+   deny all',
      '+   port 2',
    ]);
  });

  test('the stretches in which two lists differ turn the one into the other', () => {
    const list = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { maxLength: 12 });
    const check = (before, after) => {
      const result = [...before];
      for (const { start, removed, added } of stretchesOf(before, after))
        expect(result.splice(start, removed.length, ...added)).toEqual(removed);
      expect(result).toEqual(after);
    };
    fc.assert(fc.property(list, list, check), { seed: 4, numRuns: 500 });
  });

  test('of a long line, only the part that differs is shown', () => {
    const [start, end] = ['x'.repeat(5000), 'y'.repeat(5000)];
    expect(lineDiff([`${start}1${end}`], [`${start}2${end}`])).toEqual([
      expect.stringMatching(/^- {3}\.{3}x{30}1y{30}\.{3}$/),
      expect.stringMatching(/^\+ {3}\.{3}x{30}2y{30}\.{3}$/),
    ]);
  });
});

describe('objects', () => {
  test('are matched by identity and shown field by field', () => {
    const before = [
      configMap('gone'),
      configMap('kept', { 'a.conf': 'one\ntwo\nthree\n', flag: 'true', old: 'x' }),
      deployment('web'),
    ];
    const after = [
      deployment('web', { image: 'example.com/app:2' }),
      configMap('kept', { 'a.conf': 'one\n2\nthree\n', flag: 'no' }),
      configMap('new'),
    ];
    expect(text(before, after).split('\n')).toEqual([
      '- ConfigMap gone',
      '~ ConfigMap kept',
      '    ~ data."a.conf":',
      '        one',
      '    -   two',
      '    +   2',
      '        three',
      '    ~ data.flag: "true" -> "no"',
      '    - data.old: x',
      '+ ConfigMap new',
      '~ Deployment web',
      '    ~ spec.template.spec.containers[web].image: example.com/app:1 -> example.com/app:2',
      '',
    ]);
  });

  test('no value of a Secret is in the result', () => {
    const exported = (value) =>
      changed(secret('a', { same: 'same-value', key: value }), (copy) => {
        copy.metadata.annotations = { 'kubectl.kubernetes.io/last-applied-configuration': `{"key":"${value}"}` };
      });
    const changes = diffObjects(
      [exported('old-value'), secret('b', { key: 'old-value' })],
      [exported('new-value'), secret('c', { key: 'new-value' })],
    );
    expect(JSON.stringify(changes)).not.toMatch(new RegExp(['-value', btoa('old-value'), btoa('new-value')].join('|')));
    expect(formatChanges(changes, {})).toContain('~ data.key: *** -> ***');
  });

  test("a SealedSecret's ciphertext is left out", () => {
    const sealed = (key) => ({ ...widget('a', { encryptedData: { key } }), kind: 'SealedSecret' });
    expect(text(sealed('AgA1'), sealed('AgB2'))).toBe('~ SealedSecret a\n    ~ spec.encryptedData.key: *** -> ***\n');
  });

  test('data and stringData with the same bytes are equal', () => {
    expect(
      text(secret('a', { key: 'ü' }), { ...secret('a'), data: { key: Buffer.from('ü').toString('base64') } }),
    ).toBe('');
  });

  test.each([
    [true, deployment('a'), (copy) => (copy.spec.selector.matchLabels.tier = 'x')],
    [false, deployment('a'), (copy) => (copy.spec.replicas = 2)],
    [true, claim('a'), (copy) => (copy.spec.storageClassName = 'fast')],
    [false, claim('a'), (copy) => (copy.spec.resources.requests.storage = '2Gi')],
    [true, job('a'), (copy) => (copy.spec.template.spec.containers[0].image = 'other')],
    [
      false,
      job('a', { 'helm.sh/hook': 'pre-install' }),
      (copy) => (copy.spec.template.spec.containers[0].image = 'other'),
    ],
    [true, { ...configMap('a'), immutable: true }, (copy) => (copy.data.key = 'other')],
    [false, configMap('a'), (copy) => (copy.immutable = true)],
  ])('immutable: %s, case %#', (isImmutable, object, change) => {
    const changes = diffObjects([object], [changed(object, change)]);
    expect([changes[0].fields[0].immutable, summarizeChanges(changes).includes('cannot be changed')]).toEqual([
      isImmutable,
      isImmutable,
    ]);
  });

  test('control characters cannot steer the terminal', () => {
    expect(text(configMap('a'), configMap('a', { key: 'x\n\u001b[2Jy' }))).toContain('\\x1b[2Jy');
  });
});

describe('a live object', () => {
  const differences = (wanted, change) => {
    const live = changed(
      wanted,
      (copy) =>
        (copy.metadata.annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(wanted) }),
    );
    return (now) =>
      diffObjects([appliedPartOf(changed(live, change), now)], [now]).flatMap(({ fields }) =>
        fields.map(({ path }) => formatSteps(path)),
      );
  };

  test('may have defaults, injected items and respelt quantities', () => {
    const wanted = changed(deployment('a'), ({ spec }) =>
      Object.assign(spec.template.spec.containers[0], {
        tty: false,
        args: [],
        resources: { limits: { cpu: 0.5, memory: '1024Mi' } },
      }),
    );
    const against = differences(wanted, ({ spec }) => {
      spec.replicas = 3;
      spec.template.spec.containers = [
        { name: 'mesh' },
        { name: 'a', image: 'example.com/app:1', resources: { limits: { cpu: '500m', memory: '1Gi' } } },
      ];
    });
    expect(against(wanted)).toEqual([]);
    expect(against(changed(wanted, ({ spec }) => (spec.template.spec.containers[0].resources.limits.cpu = 5)))).toEqual(
      ['spec.template.spec.containers[a].resources.limits.cpu'],
    );
  });

  test('differs in a field that was applied and is no longer wanted, but not in one that someone else added', () => {
    const against = differences(widget('a', { size: 1, colour: 'red' }), ({ spec }) => (spec.theirs = true));
    expect(against(widget('a', { size: 1 }))).toEqual(['spec.colour']);
  });
});
