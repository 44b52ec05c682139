import fc from 'fast-check';
import { crdModule } from '../../../src/commands/types/crd-module';
import { valuesModule, valuesShape } from '../../../src/commands/types/values/module';
import { chartFiles, complaintsAbout } from './support';

function expectVerdicts(texts, taken, refused) {
  const values = [...taken, ...refused];
  const complaints = complaintsAbout(chartFiles(texts), values);
  expect(values.filter((_value, index) => !complaints[index])).toEqual(taken);
}

const deployment = (podSpec) => `apiVersion: apps/v1
kind: Deployment
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
${podSpec.replace(/^/gm, '      ')}`;

/* oxlint-disable jest/expect-expect */

test('keys come from values.yaml and from templates, and free-form maps stay open', () => {
  const template = `{{- if .Values.feature.enabled }}
data:
  name: {{ .Values.onlyRead.name | quote }}
  config: {{ toJson .Values.config | quote }}
  {{- range .Values.hosts }}
  {{ .name }}: {{ .port }}
  {{- end }}
{{- end }}`;
  expectVerdicts(
    { 'values.yaml': 'feature: {enabled: false}\nconfig: {a: 1}\nhosts: []', 'templates/a.yaml': template },
    [{ onlyRead: { name: 'a' } }, { config: { b: { c: [] } } }, { hosts: [{ name: 'a', port: 1 }] }, { feature: null }],
    [
      { onlyRead: { nam: 'a' } },
      { feature: true },
      { feature: { enabled: 'false' } },
      { hosts: [{ prot: 1 }] },
      { config: [1] },
    ],
  );
});

test("a value that lands in a Kubernetes field gets that field's type", () => {
  const podSpec = `{{- with .Values.tolerations }}
tolerations: {{- toYaml . | nindent 8 }}
{{- end }}
containers:
- name: a
  livenessProbe:
    {{- omit .Values.probe "enabled" | toYaml | nindent 10 }}
  command:
  - |
    {{- toYaml .Values.script | nindent 10 }}
volumes:
- name: own
{{- toYaml .Values.volumes | nindent 6 }}`;
  expectVerdicts(
    { 'values.yaml': 'probe: {enabled: true}\nvolumes: []\nscript: {}', 'templates/a.yaml': deployment(podSpec) },
    [
      { tolerations: [{ key: 'a' }], volumes: [{ emptyDir: {} }], script: { any: 1 } },
      { probe: { enabled: false, httpGet: { port: 'http' } }, replicas: '2' },
    ],
    [
      { tolerations: [{ kye: 'a' }] },
      { volumes: [{ emptyDirr: {} }] },
      { probe: { periodSeconds: 'a' } },
      { replicas: 'two' },
    ],
  );
});

test("so does one that lands in a define of a pod, or in the chart's own kind", () => {
  const spec = {
    type: 'object',
    properties: { limits: { type: 'object', properties: { size: { type: 'integer' } } } },
  };
  const schema = JSON.stringify({ openAPIV3Schema: { type: 'object', properties: { spec } } });
  expectVerdicts(
    {
      'crds/a.yaml': `spec:\n  names:\n    kind: Store\n  versions:\n    - schema: ${schema}\n`,
      'templates/_pod.tpl':
        '{{- define "pod" }}\ncontainers: []\nhostname: a\naffinity:\n  {{- toYaml .Values.affinity | nindent 2 }}\n{{- end }}',
      'templates/a.yaml': 'kind: Store\nspec:\n  limits: {{ toJson .Values.limits }}\n---\n{{ include "pod" . }}',
    },
    [{ limits: { size: 1 }, affinity: { podAffinity: {} } }],
    [{ limits: { sise: 1 } }, { affinity: { podAfinity: {} } }],
  );
});

test('a subchart has its values under its alias, and its globals at the top', () => {
  expectVerdicts(
    {
      'Chart.yaml': 'name: demo\ndependencies: [{name: redis, alias: cache, condition: cache.enabled}]',
      'charts/redis/Chart.yaml': 'name: redis',
      'charts/redis/values.yaml': 'port: 1',
      'charts/redis/templates/a.yaml': '{{ .Values.port }}{{ .Values.global.registry }}',
    },
    [{ cache: { enabled: true, port: 2 }, global: { registry: 'a' } }],
    [{ redis: {} }, { cache: { prot: 2 } }, { global: { regstry: 'a' } }],
  );
});

test('a schema adds keys and narrows types, and may refer to itself or to other files', () => {
  const schema = {
    properties: { port: { $ref: '#/$defs/port' }, tree: { $ref: '#' }, far: { $ref: 'https://example.com/a.json' } },
    $defs: { port: { type: 'integer' } },
  };
  expectVerdicts(
    { 'values.schema.json': JSON.stringify(schema), 'templates/a.yaml': '{{ .Values.port }}' },
    [{ port: 1, tree: { tree: {} }, far: [1] }],
    [{ port: 'a' }, { prot: 1 }],
  );
});

test('a value whose type a template asks for may have any', () => {
  const template =
    '{{ if kindIs "string" .Values.args }}{{ .Values.args }}{{ else }}{{ toYaml .Values.args }}{{ end }}';
  expectVerdicts({ 'values.yaml': 'args: []', 'templates/a.yaml': template }, [{ args: 'a' }, { args: ['a'] }], []);
});

test('a list that is joined may be one text, and {} may stand for an empty list', () => {
  const podSpec = 'tolerations: {{ toJson .Values.tolerations }}\nhostname: {{ join "-" .Values.parts }}';
  expectVerdicts(
    { 'values.yaml': 'tolerations: {}\nparts: []', 'templates/a.yaml': deployment(podSpec) },
    [
      { tolerations: {}, parts: 'a' },
      { tolerations: [{ key: 'a' }], parts: ['a'] },
    ],
    [{ tolerations: [{ kye: 'a' }] }, { parts: { a: 1 } }],
  );
});

test.each([
  ['# Old\n# example: 1\n# -- (int) The count.\n# More.\n# @section -- General\n', 'The count.\n   * More.'],
  ['## @param count The count.\n##\n', 'The count.'],
  ['# @schema\n# type: integer\n# @schema\n# The count.\n', 'The count.'],
])('a comment loses what is meant for other tools: %j', (comment, shown) => {
  const types = valuesModule(valuesShape(chartFiles({ 'values.yaml': `${comment}count: 1` })), 'demo');
  expect(types).toContain(`/**\n   * ${shown}\n   * @default 1\n   */`);
});

test("a credential in a chart's values.yaml stays out of its types", () => {
  const values =
    '# The login.\n# password: hunter2\npassword: hunter2\nusers: [{token: hunter2}]\nurl: https://a:hunter2@example.com';
  const types = valuesModule(valuesShape(chartFiles({ 'values.yaml': values })), 'demo');
  expect([types.includes('The login.'), types.includes('hunter2')]).toEqual([true, false]);
});

test("any text in a chart's keys, comments and defaults stays text", () => {
  const pieces = ['*/', '/*', "'", '"', '\\', '`', '${', '@deprecated', '\0', '\u2028', '\n', 'é', 'a', '1', '-', ' '];
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
  const texts = [...fc.sample(text, { seed: 1, numRuns: 100 }), '__proto__', 'constructor'];
  const properties = Object.fromEntries(
    texts.map((one) => [
      one,
      {
        type: 'object',
        description: one,
        properties: { a: { enum: [one], default: one } },
        additionalProperties: false,
      },
    ]),
  );
  const values = Object.fromEntries(texts.map((one) => [one, { a: one }]));
  const files = chartFiles({ 'values.schema.json': JSON.stringify({ properties }) });
  expect(complaintsAbout(files, [values])).toEqual([undefined]);
});

test("a kind's most stable version gets the plain name, and fields keep upstream's spelling", () => {
  const endpoint = { type: 'object', required: ['repoURL'], properties: { repoURL: { type: 'string' } } };
  const properties = {
    'tls-mode': { type: 'string', enum: ['Simple', 'ISTIO_MUTUAL'] },
    ports: { type: 'array', items: { 'x-kubernetes-int-or-string': true } },
    mirrors: { type: 'object', additionalProperties: endpoint },
    main: { ...endpoint },
  };
  const schema = {
    openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties }, status: {} } },
  };
  const versions = ['v2alpha1', 'v1', 'v1beta1'].map((name) => ({ name, served: name !== 'v1beta1', schema }));
  const { names, types } = crdModule([{ group: 'example.com', names: { kind: 'URLSet' }, versions }]);
  expect(names).toEqual(['URLSet', 'URLSetV2Alpha1']);
  expect(types).toContain(`export interface URLSetSpec {
  readonly 'tls-mode'?: 'Simple' | 'ISTIO_MUTUAL';
  readonly ports?: readonly (number | string)[];
  readonly mirrors?: Readonly<Record<string, URLSetSpecMain>>;
  readonly main?: URLSetSpecMain;
}`);
  expect(types).not.toContain('status');
});
