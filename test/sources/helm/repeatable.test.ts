import { SecretValue } from 'argosmith';
import { decoded, synth } from '../../support/app';
import { describeWith } from '../../support/programs';
import { chartFiles, errorsOf, releaseOf, template } from './support';

const chartWith = (expression, more = {}) =>
  chartFiles({
    'values.yaml': 'text: ""\nm: {a: 1, b: 2, c: 3}\n',
    'templates/a.yaml': template('ConfigMap', 'a', 'fixed: one', `field: {{ ${expression} | toString | quote }}`),
    ...more,
  });

describeWith(['helm'], 'a render that differs from run to run', () => {
  test.each([
    'randAlphaNum 16',
    'uuidv4',
    'htpasswd "a" "b"',
    '(genCA "a" 1).Cert',
    'randInt 0 1000',
    'now | date "2006"',
    'now.Unix',
    'dateInZone "15:04" (now) "UTC"',
    'ago 1',
    'tpl "{{ now | date `2006-01` }}" .',
    'tpl "{{randAlpha 9}}" .',
    'include "helper" .',
  ])('is caught for %s', (expression) => {
    const files = chartWith(expression, { 'templates/_h.tpl': '{{ define "helper" }}{{ now | date "Jan" }}{{ end }}' });
    expect(errorsOf(() => releaseOf(files).toJson())).toEqual([
      expect.stringMatching(
        /^data.field of ConfigMap demo\/a differs from run to run.*\.patch\({ kind: 'ConfigMap', name: 'a' }/,
      ),
    ]);
  });

  test("is caught in the user's own template", () => {
    expect(
      errorsOf(() => releaseOf(chartWith('tpl .Values.text .'), { values: { text: '{{ now.Year }}' } }).toJson()),
    ).toHaveLength(1);
  });

  test.each([
    ['default (randAlpha 9) "pinned"', {}, 'pinned'],
    ['len (uuidv4)', {}, '36'],
    ['keys .Values.m | join ","', {}, 'a,b,c'],
    ['"now, randAlpha"', {}, 'now, randAlpha'],
    ['tpl .Values.text .', { text: 'now {{ "{{ now }}" }} {{ `a now` }}' }, 'now {{ now }} a now'],
  ])('is not seen in %s', (expression, values, field) => {
    expect(releaseOf(chartWith(expression), { values }).toJson()[0].data.field).toBe(field);
  });

  const password = chartFiles({
    'values.yaml': 'auth: {password: ""}',
    'templates/a.yaml': template(
      'Secret',
      'db',
      'password: {{ .Values.auth.password | default (randAlphaNum 20) | b64enc }}',
    ),
  });

  test('names the value that pins it, along with dead keys', () => {
    expect(errorsOf(() => releaseOf(password).toJson())).toEqual([
      expect.stringMatching(/^data.password of Secret demo\/db .*see auth.password/),
    ]);
    expect(errorsOf(() => releaseOf(password, { values: { auth: { pasword: 'a' } } }).toJson())).toContainEqual(
      expect.stringMatching(/use auth.password/),
    );
  });

  test('can be pinned by that value or by a patch', () => {
    const byValue = releaseOf(password, { values: { auth: { password: SecretValue.generated() } } });
    const byPatch = releaseOf(password).patch(
      { kind: 'Secret' },
      (secret) => (secret.data.password = SecretValue.generated()),
    );
    for (const release of [byValue, byPatch])
      expect(decoded(synth(release.node.root).find('Secret')).password).toMatch(/^[A-Za-z\d]{32}$/);
  });

  test('can be pinned where it is a name', () => {
    const release = releaseOf(
      chartFiles({ 'templates/a.yaml': template('ConfigMap', 'a-{{ randAlpha 9 | lower }}', 'a: b') }),
    );
    expect(errorsOf(() => release.toJson())).toEqual([
      expect.stringMatching(/^metadata.name of a ConfigMap .*patch\({ kind: 'ConfigMap' }/),
    ]);
    expect(
      release.patch({ kind: 'ConfigMap' }, ({ metadata }) => (metadata.name = 'a')).toJson()[0].metadata.name,
    ).toBe('a');
  });
});
