import { describeWith } from '../../support/programs';
import { chartFiles, errorsOf, releaseOf, template } from './support';

const chartOf = (values, ...lines) =>
  chartFiles({ 'values.yaml': values, 'templates/a.yaml': template('ConfigMap', 'a', 'fixed: a', ...lines) });
const errorsIn = (files, values) => errorsOf(() => releaseOf(files, { values }).toJson());

describeWith(['helm'], 'a value that the chart runs through tpl', () => {
  const files = chartOf(
    'text: ""\nplain: ""\nidle: ""\nown: ""\ntown: Ulm',
    'text: {{ tpl .Values.text . | quote }}',
    'plain: {{ .Values.plain | b64enc | quote }}',
    'own: {{ tpl .Values.own (set (deepCopy $) "town" "Bonn") | quote }}',
    '{{ if false }}idle: {{ tpl .Values.idle . }}{{ end }}',
  );

  test.each([
    ['towns/{{ .town }}', 'puts nothing in place of .town'],
    ['{{ range .Alerts }}{{ .Name }}{{ end }}', 'puts nothing in place of .Alerts'],
    ['{{ .Values.twon }}', 'puts nothing in place of .Values.twon'],
    ['{{ $labels.job }} is down', 'undefined variable "$labels"'],
    ['{{ humanize 1 }}', 'function "humanize" not defined'],
    ['{{ .app.name }}', 'there is no .app.name'],
  ])('is refused for %s, and the fix works', (text, cause) => {
    const [error, other] = errorsIn(files, { text });
    expect([error.split(' ')[0], other]).toEqual(['values.text', undefined]);
    expect(error).toContain(cause);
    const escaped = text.replaceAll('{{', /write (.*) for each/.exec(error)[1]);
    expect(releaseOf(files, { values: { text: escaped } }).toJson()[0].data.text).toBe(text);
  });

  test.each([
    { text: '{{ .Values.town }} {{ .Release.Name }} {{ .Values.none | default "a" }}' },
    { text: '{{ with .Release }}{{ .Name }}{{ end }}{{ if .Values.none }}a{{ end }}' },
    { plain: '{{ .town }}', idle: '{{ .town }}', own: '{{ .town }}' },
  ])('is accepted for %j', (values) => {
    expect(errorsIn(files, values)).toEqual([]);
  });
});

describeWith(['helm'], 'a list', () => {
  const files = chartOf(
    'env: {}\nlimits: {cpu: 1}\nnamed: {}\neither: {a: 1}\nreallyList: {}',
    '{{ range $key, $value := .Values.env }}{{ $key }}: {{ toJson $value | quote }}{{ end }}',
    'limits: {{ toJson .Values.limits | quote }}',
    'named: "{{ .Values.named.host }}"',
    'either: "{{ kindIs "map" .Values.either }} {{ len .Values.either }}"',
    'list: "{{ range $index, $item := .Values.reallyList }}{{ $item }}{{ end }}"',
  );

  test.each(['env', 'limits', 'named'])('is refused for the map %s', (key) => {
    expect(errorsIn(files, { [key]: [{ name: 'A' }] })).toEqual([
      `values.${key} is a list, but chart demo 1.0.0 takes a map there; write it as key: value pairs`,
    ]);
  });

  test('is accepted where the chart can take one', () => {
    expect(errorsIn(files, { either: ['a'], reallyList: ['a'], env: [] })).toEqual([]);
  });
});

describeWith(['helm'], 'a key under a feature that is off', () => {
  test.each([
    '{{ len .Values.a.b }}',
    '{{ (.Values.Table "a.b").c.d }}',
    '{{ .Values.PathValue "a.b.c.d" }}',
    '{{ $last := dict }}{{ range list 1 2 }}{{ $last.c.d }}{{ $last = $.Values.a.b }}{{ end }}',
    '{{ $at := .Values }}{{ range splitList "." "a.b.c.d" }}{{ $at = index $at . }}{{ end }}{{ $at }}',
  ])('is live if it is read by %s', (text) => {
    const files = chartOf('feature: false', `text: "{{ if .Values.feature }}${text}{{ end }}"`);
    const errors = errorsIn(files, { a: { b: { c: { d: 1 } } }, dead: 1 });
    expect(errors.map((error) => error.split(' ')[0])).toEqual(['values.dead']);
  });
});

describeWith(['helm'], 'a message', () => {
  test('points at the line of the values file that set the key', () => {
    const files = {
      ...chartOf(
        'web: {size: 1, extra: false, tls: false}',
        '{{ if and .Values.web.tls .Values.web.extra }}a: b{{ end }}',
      ),
      'base.yaml': 'web:\n  size: 2\n  sise: 3\n',
      'prod.yaml': '# prod\nweb:\n  extra: true\n',
    };
    const release = releaseOf(files, { valuesFiles: ['base.yaml', 'prod.yaml'], values: { web: { size: 4 } } });
    expect(() => release.toJson()).toThrow(
      /base.yaml:3: demo: values.web.sise [^]*prod.yaml:3: demo: values.web.extra/,
    );
  });

  test('tells each fault against the schema of a chart at its key', () => {
    const web = { additionalProperties: false, properties: { replicas: {}, ports: { items: { type: 'integer' } } } };
    const files = {
      ...chartOf('web: {replicas: 1, ports: []}'),
      'chart/values.schema.json': JSON.stringify({ properties: { web } }),
      'v.yaml': 'web:\n  replica: 2\n  ports: [1, a]\n',
    };
    const render = () => releaseOf(files, { valuesFiles: ['v.yaml'] }).toJson();
    expect(render).toThrow(/v.yaml:2: demo: values.web.replica is not in the schema.*; use web.replicas/);
    expect(render).toThrow(/v.yaml:3: demo: values.web.ports\[1\] does not fit the schema.*want integer/);
  });

  test('names the map that has the keys of a dead one', () => {
    const files = chartOf('server: {size: 1}\nconfigs: {cm: {exec.enabled: false}}');
    expect(errorsIn(files, { server: { config: { 'exec.enabled': 'true' } } })).toEqual([
      expect.stringMatching(/move its keys to configs.cm$/),
    ]);
  });

  test('names the choice that leads to a random certificate, and what else it can be', () => {
    const files = chartFiles({
      'values.yaml': 'tls: {method: helm, days: 1, ca: ""}',
      'templates/_h.tpl':
        '{{ define "ca" }}{{ if not .Values.tls.ca }}{{ (genCA "a" 1).Cert | b64enc }}{{ end }}{{ end }}',
      'templates/a.yaml': `{{ if eq .Values.tls.method "helm" }}\n${template('Secret', 'a', 'ca: {{ include "ca" . }}')}{{ end }}`,
      'templates/b.yaml': `{{ if eq .Values.tls.method "job" }}\n${template('ConfigMap', 'b', 'a: b')}{{ end }}`,
    });
    expect(errorsIn(files, {})).toEqual([expect.stringContaining("(see tls.method: 'job', tls.ca)")]);
  });
});

describeWith(['helm'], 'a values schema that refers to the web', () => {
  const schema = {
    $id: 'http://127.0.0.1:1/own.json',
    properties: {
      pod: { $ref: 'http://127.0.0.1:1/pod.json' },
      size: { $ref: 'http://127.0.0.1:1/own.json#/$defs/n' },
    },
    $defs: { n: { type: 'integer' } },
  };
  const files = { ...chartOf('pod: {}\nsize: 1'), 'chart/values.schema.json': JSON.stringify(schema) };

  test('needs no network, and its own rules still hold', () => {
    expect(errorsIn(files, { size: 2 })).toEqual([]);
    expect(errorsIn(files, { size: 'a' })).toEqual([expect.stringMatching(/size.*integer/)]);
  });
});
