import { chmodSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SecretValue } from 'argosmith';
import { decoded, synth } from '../../support/app';
import { readTree, tempFolder } from '../../support/files';
import { describeWith, findProgram } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { chartFiles, errorsOf, pathWithHelm, releaseOf, template } from './support';

const AWKWARD = 'p@ss "word"\\ $& ü\nsecond line';
const chartWith = (kind, line) =>
  chartFiles({ 'values.yaml': 'password: ""', 'templates/a.yaml': template(kind, 'a', line) });
const synthWith = (files, secret = AWKWARD) =>
  synth(
    releaseOf({ ...files, 'secret.txt': secret }, { values: { password: SecretValue.fromFile('secret.txt') } }).node
      .root,
  );

describeWith(['helm'], 'a SecretValue among the values', () => {
  test('arrives whole through data, stringData and larger text', () => {
    const secret = `${template('Secret', 'a', 'plain: {{ .Values.password | b64enc }}', 'url: {{ printf "db://me:%s@db" .Values.password | b64enc }}')}stringData:\n  text: {{ .Values.password | quote }}\n`;
    const { find } = synthWith(chartFiles({ 'values.yaml': 'password: ""', 'templates/a.yaml': secret }));
    expect(decoded(find('Secret'))).toEqual({ plain: AWKWARD, url: `db://me:${AWKWARD}@db`, text: AWKWARD });
  });

  test.each([
    ['Secret', 'a: {{ .Values.password | sha256sum | b64enc }}', /transforms it for data.a of Secret a/],
    ['Secret', 'a: {{ .Values.password | upper | b64enc }}', /transforms it/],
    ['Secret', 'a: {{ .Values.password | trunc 63 | b64enc }}', /transforms it/],
    ['Secret', 'a: {{ .Values.password | b64enc | b64enc }}', /transforms it/],
    ['Secret', 'a: {{ print .Values.password (sha1sum .Values.password) | b64enc }}', /transforms it/],
    ['Secret', 'a: {{ htpasswd "me" .Values.password | b64enc }}', /puts into no Secret/],
    ['Secret', 'a: YQ==', /^values.password is a SecretValue that the chart puts into no Secret/],
    [
      'ConfigMap',
      'a: {{ .Values.password | quote }}',
      /^data.a holds a SecretValue, which may only end up in a Secret/,
    ],
    ['ConfigMap', 'a: {{ .Values.password | b64enc }}', /derives data.a of ConfigMap a from it, which is no Secret/],
  ])('is refused in a %s with %s', (kind, line, pattern) => {
    expect(errorsOf(() => synthWith(chartWith(kind, line), 'plain-secret-1234'))).toEqual([
      expect.stringMatching(pattern),
    ]);
  });

  test.each([
    ['urlquery', 'Plain-secret_1.2', 'a+b/c=1234567', 'Plain-secret_1.2'],
    ['toJson', 'a+b/c=1234567', 'say "cheese" now', '"a+b/c=1234567"'],
  ])('through %s, passes only if that would leave it as it is', (filter, harmless, harmful, expected) => {
    const files = chartWith('Secret', `a: {{ .Values.password | ${filter} | b64enc }}`);
    expect(decoded(synthWith(files, harmless).find('Secret'))).toEqual({ a: expected });
    const errors = errorsOf(() => synthWith(files, harmful));
    expect(errors).toEqual([
      expect.stringMatching(/^the secret of values.password holds a character that the chart would quote/),
    ]);
    expect(errors[0]).not.toContain(harmful);
  });

  test('leaves a checksum annotation the same whatever the secret is', () => {
    const files = {
      ...chartWith('Secret', 'a: {{ .Values.password | b64enc }}'),
      'chart/templates/b.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n  annotations:\n    checksum/a: {{ include (print $.Template.BasePath "/a.yaml") . | sha256sum }}\n',
    };
    const [first, second] = ['first-secret', 'second-secret'].map(
      (secret) => synthWith(files, secret).find('ConfigMap').metadata.annotations,
    );
    expect(first['checksum/a']).toMatch(/^[\da-f]{64}$/);
    expect(second).toEqual(first);
  });

  test("helm's errors show neither a placeholder nor a literal password", () => {
    const files = chartFiles({
      'templates/a.yaml': '{{ fail (printf "bad %s and %s" .Values.token .Values.db.password) }}',
    });
    const errors = errorsOf(() =>
      releaseOf(files, { values: { token: SecretValue.generated(), db: { password: 'hunter2' } } }).toJson(),
    );
    expect(errors).toEqual([expect.stringContaining('bad *** and ***')]);
  });

  test('helm gets no secret at all, no value in an argument and no cluster, and nothing is left behind', () => {
    const [spy, temp] = [
      tempFolder({
        helm: `#!/bin/sh\nd=$(dirname "$(readlink "$0")")\necho "$@ $KUBECONFIG" >> "$d/args"\ntee -a "$d/input" | ${findProgram('helm')} "$@"\n`,
      }),
      tempFolder(),
    ];
    chmodSync(join(spy, 'helm'), 0o755);
    const project = createProject({
      ...chartWith('Secret', 'a: {{ print .Values.password .Values.text .Values.pin | b64enc }}'),
      'main.ts': mainTs(
        `new HelmRelease(app, 'demo', { chart: { path: 'chart' }, values: { password: SecretValue.fromEnv('PW'), text: 'literal-text' }, set: [{ name: 'pin', value: 8675309 }] });`,
      ),
    });
    project.synth([], { env: { PATH: pathWithHelm(join(spy, 'helm')), TMPDIR: temp, PW: 'the-real-secret' } });
    expect(decoded(project.objects().find(({ kind }) => kind === 'Secret'))).toEqual({
      a: 'the-real-secretliteral-text8675309',
    });
    const [args, input] = ['args', 'input'].map((name) => readFileSync(join(spy, name), 'utf8'));
    expect(args).toMatch(/^(template .* \/dev\/null\n)+$/);
    expect(args).not.toMatch(/literal-text|8675309/);
    expect(input + Object.values(readTree(project.path('.argosmith/cache')))).not.toMatch(
      /the-real-secret|dGhlLXJlYWwtc2VjcmV0/,
    );
    expect(readdirSync(temp)).toEqual([]);
  });
});
