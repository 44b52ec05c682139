// The private copy of a chart gives what the chart itself would, however a template is spelt.

import { describeWith } from '../../support/programs';
import { chartFiles, crd, errorsOf, releaseOf, template } from './support';

const chartWith = (text, more = {}) =>
  chartFiles({
    'values.yaml': 'énow: here\nm: {b: 1, a: 2, c: 3}\nouter: ""\ninner: ""',
    'templates/a.yaml': template('ConfigMap', 'a', `field: '${text}'`),
    ...more,
  });
const fieldOf = (files, values = {}) => releaseOf(files, { values }).find({ kind: 'ConfigMap' }).data.field;
const deep = (inner) => `${'('.repeat(210)}${inner}${')'.repeat(210)}`;

describeWith(['helm'], 'a template', () => {
  test.each([
    '{{ .Capabilities.APIVersions.Has API }}',
    '{{ API | .Capabilities.APIVersions.Has }}',
    '{{ $a := API | lower | $.Capabilities.APIVersions.Has }}{{ $a }}',
    '{{ $all := .Capabilities.APIVersions }}{{ $all.Has API }}',
    '{{ with .Capabilities.APIVersions }}{{ .Has (print API) }}{{ end }}',
    '{{ (.Capabilities.APIVersions).Has API }}',
    '{{ has API .Capabilities.APIVersions }}',
  ])('sees only the APIs that are served through %s', (text) => {
    const answers = ['policy/v1beta1', 'policy/v1'].map((api) =>
      text.replace('API ', `"${api}" `).replace('API)', `"${api}")`),
    );
    expect(fieldOf(chartWith(answers.join(' ')))).toBe('false true');
  });

  test.each([
    ['{{ .Values.énow }}', 'here'],
    ['{{ add 1e+3 0x10 }} {{ .5 }}', '1016 0.5'],
    ['{{ range .Values.m | keys }}{{ . }}{{ break }}{{ end }}', 'a'],
    [`{{ ${deep('"far"')} }}`, 'far'],
  ])('renders %s', (text, field) => {
    expect(fieldOf(chartWith(text))).toBe(field);
  });

  test.each([
    ['past the nesting that we follow', `{{ ${deep('randInt 0 1000')} }}`, {}],
    [
      'in a tpl within a tpl',
      '{{ tpl .Values.outer . }}',
      { outer: '{{ tpl .Values.inner . }}', inner: '{{ uuidv4 }}' },
    ],
  ])('cannot hide chance %s', (_title, text, values) => {
    expect(errorsOf(() => fieldOf(chartWith(text), values))).toEqual([
      expect.stringMatching(/differs from run to run/),
    ]);
  });

  test.each([
    '.Files.Get "crds/a.yaml"',
    '.Files.Get (print "cr" "ds/a.yaml")',
    '(.Files.Glob "**/a.yaml").Get "crds/a.yaml"',
  ])('gets the whole of a CRD by %s', (expression) => {
    const text = crd('Widget', 100);
    expect(fieldOf(chartWith(`{{ ${expression} | len }}`, { 'crds/a.yaml': text }))).toBe(`${Buffer.byteLength(text)}`);
  });

  test('is named if the spec of its large CRD is malformed', () => {
    const files = chartFiles({ 'templates/a.yaml': `${crd('Widget', 100)}  bad: .inf\n` });
    expect(errorsOf(() => releaseOf(files).toJson())).toEqual([expect.stringMatching(/templates\/a.yaml/)]);
  });

  test('may refer from the spec of a large CRD to an anchor outside it', () => {
    const text = crd('Widget', 100, '  labels: {group: &group example.com}\n').replace(
      '  group: example.com',
      '  group: *group',
    );
    const [object] = releaseOf(chartFiles({ 'crds/a.yaml': text })).toJson();
    expect(object.spec.group).toBe('example.com');
  });
});
