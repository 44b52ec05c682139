import { findingsOf, objectionsTo } from '../../../charts/argocd/check-values';
import { readValues } from '../../../src/sources/helm/values';
import { describeWith } from '../../support/programs';
import { chartFiles, errorsOf, releaseOf, template } from './support';

const FILES = {
  ...chartFiles(
    {
      'values.yaml': `
server:
  replicas: 1
  volumes: []
  service: {servicePortHttp: 80, servicePortHttps: 443}
  ingress: {enabled: true, hostname: a.example.com, tls: false, extraHosts: []}
  labels: {}
  params: {}
  size: 5
worker: {enabled: false, annotations: {}, security: {runAsUser: 1}, queues: {}}
declaredButUnused: 1
note: plain
`,
      'templates/_helpers.tpl':
        '{{ define "port" }}{{ .context.Values.server.service.servicePortHttps }}-{{ .own.suffix }}{{ end }}',
      'templates/NOTES.txt': '{{ if .Values.server.ingress.hosts }}hosts is gone{{ end }}',
      'templates/server.yaml': `{{- $server := index .Values "server" -}}\n${template(
        'ConfigMap',
        'server',
        'port: "{{ include "port" (dict "context" . "own" $server) }}"',
        'replicas: "{{ $server.replicas }} {{ $server.size }}"',
        'volumes: {{ toJson $server.volumes | quote }}',
        'labels: {{ toJson $server.labels | quote }}',
        'tls: "{{ with $server.ingress }}{{ if .tls }}on{{ else if .enabled }}off{{ end }}{{ end }}"',
        'hosts: "{{ range $server.ingress.extraHosts }}{{ .name }}{{ end }}"',
        'params: "{{ range $key, $value := $server.params }}{{ $key }}={{ $value }} {{ end }}"',
        'note: {{ tpl .Values.note . | quote }}',
        'legacy: "{{ if $server.legacy }}yes{{ end }}"',
      )}`,
      'templates/worker.yaml': `{{- if .Values.worker.enabled }}\n${template(
        'ConfigMap',
        'worker',
        'annotations: {{ merge (deepCopy .Values.worker.annotations) .Values.worker.security | toJson | quote }}',
        'hidden: "{{ dig "deep" "key" "" .Values.worker }}"',
        'queues: "{{ range .Values.worker.queues }}{{ .size }}{{ end }}"',
      )}{{- end }}`,
    },
    { metadata: 'dependencies:\n- {name: redis, version: 1.0.0, alias: cache, condition: useCache, tags: [stores]}\n' },
  ),
  ...chartFiles(
    {
      'values.yaml': 'memory: 1\n',
      'templates/a.yaml': template(
        'ConfigMap',
        'cache',
        'memory: "{{ .Values.memory }} {{ .Values.global.registry }}"',
      ),
    },
    { folder: 'chart/charts/redis', name: 'redis' },
  ),
};

describeWith(['helm'], 'dead values', () => {
  const errorsWith = (values, props = {}, files = FILES) =>
    errorsOf(() => releaseOf(files, { values, ...props }).toJson());

  test.each([
    ['declared keys, used or not', { declaredButUnused: 2, server: { replicas: 2 } }],
    [
      'keys of a map that is printed',
      { server: { labels: { any: 'thing' }, params: { 'a.b': 'c' }, volumes: [{ name: 'a', emptyDir: {} }] } },
    ],
    ['undeclared keys that a template or a helper reads', { server: { suffix: 'x', legacy: false } }],
    [
      'keys under a feature that is off',
      {
        worker: { annotations: { a: 'b' }, security: { fsGroup: 1 }, deep: { key: 1 }, queues: { mail: { size: 1 } } },
      },
    ],
    [
      'keys of a subchart, globals, conditions and tags',
      { cache: { memory: 2 }, global: { registry: 'r' }, useCache: true, tags: { stores: true } },
    ],
    ['keys of a subchart that is off', { useCache: false, cache: { memory: 2 }, global: { registry: 'r' } }],
    [
      "a key that only the user's own template reads",
      { team: 'a', note: '{{ if .Values.worker.enabled }}{{ .Values.team }}{{ end }}' },
    ],
    ['a map that is only tested for being there', { server: { legacy: { anything: 1 } } }],
  ])('accepts %s', (_title, values) => {
    expect(errorsWith(values)).toEqual([]);
  });

  test.each([
    [{ server: { replica: 2 } }, /^values.server.replica has no effect in chart demo 1.0.0; use server.replicas$/],
    [{ volumes: [{ name: 'a' }] }, /^values.volumes has no effect.*did you mean server.volumes\?/],
    [{ server: { service: { port: 443 } } }, /did you mean server.service.servicePortHttps,/],
    [
      { server: { ingress: { hosts: ['a'] } } },
      /^values.server.ingress.hosts has no effect.*did you mean server.ingress.hostname/,
    ],
    [
      { server: { ingress: { extraHosts: [{ name: 'a' }, { nmae: 'b' }] } } },
      /^values.server.ingress.extraHosts\[1\].nmae .*use server.ingress.extraHosts\[1\].name/,
    ],
    [{ worker: { queues: { mail: { size: 1, sise: 2 } } } }, /^values.worker.queues.mail.sise /],
    [{ worker: { annotation: { a: 'b' } } }, /^values.worker.annotation .*use worker.annotations/],
    [{ memory: 2 }, /use cache.memory: the values of a subchart go under its name/],
    [{ cache: { memroy: 2 } }, /use cache.memory$/],
    [{ redis: { memory: 2 } }, /^values.redis has no effect/],
    [{ global: { regisrty: 'r' } }, /^values.global.* has no effect/],
    [{ demo: { server: { replicas: 2 } } }, /move its keys up, out of demo/],
    [{ 'server.replicas': 2 }, /use server.replicas, as nested keys/],
    [
      { server: { ingress: { tls: [{ secretName: 'a' }] } } },
      /^values.server.ingress.tls is a list, but .* takes true or false/,
    ],
    [{ server: { ingress: { tls: { enabled: false } } } }, /^values.server.ingress.tls is a map/],
    [{ worker: { enabled: 'false' } }, /^values.worker.enabled is text, which the chart takes for true/],
    [
      { server: { params: { server: { insecure: true } } } },
      /^values.server.params.server is a map, which the chart renders as the text map\[insecure/,
    ],
    [{ server: { size: 10_000_000 } }, /^values.server.size is rendered as the text 1e\+07/],
  ])('refuses %j', (values, pattern) => {
    expect(errorsWith(values)).toEqual([expect.stringMatching(pattern)]);
  });

  test('names all dead keys at once, and none of the live ones among them', () => {
    const errors = errorsWith({ a1: 1, server: { a2: 1, legacy: { live: 1 }, a3: {} }, a4: null });
    expect(errors.map((error) => error.split(' ')[0])).toEqual([
      'values.a1',
      'values.server.a2',
      'values.server.a3',
      'values.a4',
    ]);
  });

  test('a key can be allowed by name, and an allowance must name a key', () => {
    expect(errorsWith({ old: { 'a.b': 1, c: 2 } }, { allowUnusedValues: ['old."a.b"'] })).toEqual([
      expect.stringMatching(/^values.old.c /),
    ]);
    expect(errorsWith({ old: { a: 1 } }, { allowUnusedValues: ['old', 'gone'] })).toEqual([
      expect.stringMatching(/^allowUnusedValues names gone/),
    ]);
  });

  test('where a chart takes all its values at once, renders decide', () => {
    const files = chartFiles({
      'values.yaml': 'replicas: 1\nextra: {}\n',
      'templates/a.yaml': `{{- $all := toYaml .Values | fromYaml }}\n${template('ConfigMap', 'a', 'a: "{{ $all.replicas }} {{ get $all (print "com" "puted") }} {{ if false }}{{ $all.later }}{{ end }}"')}`,
    });
    expect(errorsWith({ computed: 1, later: 1, extra: { a: 1 }, replicsa: 2 }, {}, files)).toEqual([
      expect.stringMatching(/^values.replicsa .*use replicas/),
    ]);
  });
});

describe("the values of Argo CD's chart", () => {
  const params = new Set(['server.insecure', 'application.namespaces', 'dexserver.log.level']);
  const check = (values) =>
    findingsOf(
      objectionsTo(values, { minor: 304, params, idlePrograms: [] }),
      readValues({ values }, '.', 'a'),
      'a',
    ).map(({ message, fix }) => `${message}; ${fix}`);

  test.each([
    [{ params: { 'application.instanceLabelKey': 'a' } }, /use configs.cm."application.instanceLabelKey"/],
    [{ cm: { 'server.insecure': true } }, /use configs.params."server.insecure"/],
    [{ cm: { 'policy.default': 'role:readonly' } }, /use configs.rbac."policy.default"/],
    [{ params: { server: { insecure: true } } }, /is a map.*configs.params."server.insecure"/],
    [{ cm: { 'oidc.config': { name: 'a' } } }, /is a map.*give the YAML as one text/],
    [{ params: { 'application.namespaces': ['a', 'b'] } }, /is a list.*commas/],
    [{ params: { 'server.insecrue': true } }, /no container reads this key; did you mean server.insecure/],
  ])('refuses %j', (configs, pattern) => {
    expect(check({ configs })).toEqual([expect.stringMatching(pattern)]);
  });

  test('accepts right keys', () => {
    const configs = {
      cm: { create: true, annotations: { a: 'b' }, 'accounts.ci': 'apiKey' },
      params: { 'dexserver.log.level': 'debug' },
      rbac: { 'policy.team.csv': '' },
    };
    expect(check({ configs })).toEqual([]);
  });

  test("refuses --insecure behind the chart's Ingress", () => {
    expect(check({ server: { extraArgs: ['--insecure'], ingress: { enabled: true } } })).toEqual([
      expect.stringMatching(/HTTPS port/),
    ]);
  });
});
