import { join } from 'node:path';
import { HelmRelease, SecretValue } from 'argosmith';
import fc from 'fast-check';
import { readValues } from '../../../src/sources/helm/values';
import { REPO_PROPS, synth, testApp } from '../../support/app';
import { tempFolder } from '../../support/files';
import { describeWith, run } from '../../support/programs';
import { chartFiles, errorsOf, helmTemplate, releaseOf, template } from './support';

const valuesOf = (props, files = {}) => readValues(props, tempFolder(files), 'demo').values;

describe('readValues', () => {
  test('files, then values, then set', () => {
    const files = {
      'a.yaml': 'm: {a: 1, b: 1, c: 1, d: 1}\nlist: [1, 2]\n',
      'b.yaml': '\uFEFFm:\r\n  b: 2\r\n---\r\n# empty\r\n---\r\nlist: [3, 4]\r\n',
    };
    const props = {
      valuesFiles: ['a.yaml', 'b.yaml'],
      values: { m: { a: undefined, c: null } },
      set: [
        { name: 'm.d', value: 4 },
        { name: 'list[1]', value: 'x' },
      ],
    };
    expect(valuesOf(props, files)).toEqual({ m: { a: 1, b: 2, c: null, d: 4 }, list: [3, 'x'] });
  });

  test('a key is placed in the last file that sets it', () => {
    const dir = tempFolder({ 'a.yaml': 'x: 1\nm:\n  a: 1\n  b: 1\n', 'b.yaml': 'm: {a: 2}\n' });
    const user = readValues({ valuesFiles: ['a.yaml', 'b.yaml'] }, dir, 'demo');
    expect([user.locate(['m', 'a']), user.locate(['m', 'b'])]).toEqual([
      { file: join(dir, 'b.yaml'), line: 1 },
      { file: join(dir, 'a.yaml'), line: 4 },
    ]);
  });

  test("set leaves the caller's objects alone, and takes any key", () => {
    const values = { list: [{ a: 1 }] };
    const result = valuesOf({
      values,
      set: [
        { name: 'list[0].a', value: '2' },
        { name: '__proto__.polluted', value: 'yes' },
      ],
    });
    expect(JSON.stringify(result)).toBe('{"list":[{"a":2}],"__proto__":{"polluted":"yes"}}');
    expect([values, {}.polluted]).toEqual([{ list: [{ a: 1 }] }, undefined]);
  });

  test('the types of set', () => {
    const secret = String(SecretValue.generated());
    const set = [
      { name: 'a\\.b/c', value: 'true', type: 'string' },
      { name: 'literal', value: '{a,b\\}', type: 'literal' },
      { name: 'list', value: ['a,b', 1] },
      { name: 'secret', value: secret },
      { name: 'items[0].empty', value: '' },
    ];
    expect(valuesOf({ set })).toEqual({
      'a.b/c': 'true',
      literal: '{a,b\\}',
      list: ['a,b', 1],
      secret,
      items: [{ empty: '' }],
    });
  });

  test.each([
    [{ set: [{ name: 'password', value: 'hunter,hunter2' }] }, /^a key has no value; a comma starts the next key/],
    [{ set: [{ name: 'a', value: '{hunter2' }] }, /has no }/],
    [{ set: [{ name: 'a[99999]', value: 'hunter2' }] }, /index is malformed/],
    [{ values: { a: 'hunter2' }, set: [{ name: 'a.b', value: 1 }] }, /^a is already set, and is not a map/],
    [{ values: { a: { b: new Date() } } }, /^values.a.b is a Date/],
    [{ valuesFiles: ['list.yaml'] }, /must hold a map/],
    [{ valuesFiles: ['missing.yaml'] }, /no such file/],
  ])('refuses %j without quoting a value', (props, pattern) => {
    const errors = errorsOf(() => valuesOf(props, { 'list.yaml': '- hunter2' }));
    expect(errors).toEqual([expect.stringMatching(pattern)]);
    expect(errors[0]).not.toContain('hunter');
  });
});

describeWith(['helm'], 'against the helm program', () => {
  const files = chartFiles({
    'templates/a.yaml': template(
      'ConfigMap',
      'a',
      'json: {{ toJson .Values | b64enc }}',
      'typed: {{ printf "%#v" .Values | b64enc }}',
    ),
  });
  const chart = join(tempFolder(files), 'chart');

  test('set means what --set and --set-string mean', () => {
    const key = fc.constantFrom('a', 'b', 'c\\.d', 'e\\=', 'f/g', 'ü', 'h\\[0]', 'i j', '0');
    const step = fc
      .tuple(key, fc.constantFrom('', '', '', '', '', '[0]', '[2]', '[1][0]', '[+1]', '[x]'))
      .map((parts) => parts.join(''));
    const piece = fc.constantFrom(
      'true',
      'FALSE',
      'null',
      'yes',
      '0',
      '007',
      '1.5',
      '12',
      '-3',
      '+4',
      '-0',
      '1e3',
      '9223372036854775808',
      'x',
      ' ',
      '=',
      '.',
      '\\,',
      '\\\\',
      '{a,1}',
      '{}',
      '}',
      ',z=1',
      ',z',
      '{',
    );
    const entry = fc.record({
      name: fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => steps.join('.')),
      value: fc.array(piece, { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join('')),
    });
    let accepted = 0;
    fc.assert(
      fc.property(
        fc.array(entry, { minLength: 1, maxLength: 3 }),
        fc.constantFrom('auto', 'auto', 'string'),
        (entries, type) => {
          const helm = run('helm', [
            'template',
            chart,
            ...entries.map(({ name, value }) => `${type === 'auto' ? '--set' : '--set-string'}=${name}=${value}`),
          ]);
          let ours;
          errorsOf(() => (ours = readValues({ set: entries.map((one) => ({ ...one, type })) }, '.', 'demo').values));
          expect(ours).toEqual(
            helm.status === 0
              ? JSON.parse(atobText(/json: (.*)/.exec(helm.stdout)[1]).replace(/([:,[])-0\b/g, '$10'))
              : undefined,
          );
          accepted += Number(helm.status === 0);
        },
      ),
      { seed: 3, numRuns: 120 },
    );
    expect(accepted).toBeGreaterThan(40);
  });

  test('the integers of set are integers to templates, and those of values are floats', () => {
    const set = { big: '10000000', 'm.huge': '9007199254740993', 'list[1].n': '3', ports: '{80,x,443}' };
    const [ours] = releaseOf(files, {
      values: { m: { float: 2 } },
      set: Object.entries(set).map(([name, value]) => ({ name, value })),
    }).toJson();
    const [theirs] = helmTemplate(
      chart,
      Object.entries(set).map(([name, value]) => `--set=${name}=${value}`),
      'm: {float: 2}',
    );
    expect(atobText(ours.data.typed)).toContain('"big":10000000');
    expect(ours.data).toEqual(theirs.data);
  });

  test('a global integer reaches a subchart as one', () => {
    const subchart = chartFiles(
      { 'templates/a.yaml': template('ConfigMap', 'a', 'size: "{{ .Values.global.size }}"') },
      { folder: 'chart/charts/sub', name: 'sub' },
    );
    expect(
      releaseOf({ ...chartFiles({}), ...subchart }, { set: [{ name: 'global.size', value: 20_000_000 }] }).toJson()[0]
        .data,
    ).toEqual({ size: '20000000' });
  });

  test('null removes a default and undefined does not', () => {
    const defaults = chartFiles({
      'values.yaml': 'm: {a: 1, b: 2}',
      'templates/a.yaml': template('ConfigMap', 'a', 'm: {{ toJson .Values.m | quote }}'),
    });
    expect(releaseOf(defaults, { values: { m: { a: null, b: undefined } } }).toJson()[0].data).toEqual({
      m: '{"b":2}',
    });
  });
});

describe("renderedBy: 'argocd'", () => {
  const chart = { repo: 'oci://registry.example.com/charts/', name: 'mesh', version: '1.2.3' };
  const applicationOf = (props) => {
    const app = testApp(REPO_PROPS);
    new HelmRelease(app, 'mesh', { chart, namespace: 'mesh', renderedBy: 'argocd', ...props });
    return synth(app).find('Application', 'mesh');
  };

  test('gives an Application that deletes nothing', () => {
    const { metadata, spec } = applicationOf({
      releaseName: 'istiod',
      values: { a: null },
      set: [{ name: 'b.c', value: '1' }],
      application: { syncPolicy: { retry: null } },
    });
    expect(spec.source).toEqual({
      repoURL: 'registry.example.com/charts',
      chart: 'mesh',
      targetRevision: '1.2.3',
      helm: { releaseName: 'istiod', valuesObject: { a: null, b: { c: 1 } } },
    });
    expect([
      metadata.finalizers,
      spec.syncPolicy.automated,
      spec.syncPolicy.retry,
      spec.destination.namespace,
      spec.project,
    ]).toEqual([undefined, { selfHeal: true }, undefined, 'mesh', 'gitops']);
  });

  test.each([
    [{ values: { url: `db://me:${SecretValue.generated()}@db` } }, /^values.url is a SecretValue/],
    [{ chart: { path: 'chart' } }, /cannot fetch a chart from a path/],
    [{ bootstrap: true }, /^bootstrap has no effect/],
    [{ chart: { ...chart, repo: 'https://me:pw@charts.example.com' } }, /take the credentials out/],
  ])('refuses %j', (props, pattern) => {
    expect(errorsOf(() => applicationOf(props))).toEqual([expect.stringMatching(pattern)]);
  });
});

function atobText(base64) {
  return Buffer.from(base64, 'base64').toString();
}
