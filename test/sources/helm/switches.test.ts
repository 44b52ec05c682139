import { HelmRelease } from 'argosmith';
import { describeWith } from '../../support/programs';
import { chartFiles, crd, errorsOf, releaseOf, template } from './support';

const when = (condition, name) => `{{- if ${condition} }}\n${template('ConfigMap', name, 'a: b')}{{- end }}`;
const FILES = {
  ...chartFiles(
    {
      'values.yaml': `
web: {enabled: false, mode: plain, ingress: {enabled: false}, mutual: false, hosts: [], routes: false}
api: {enabled: true, debug: false}
cache: {enabled: false}
direct: false
nested: false
computed: false
helped: false
unread: false
`,
      'templates/_h.tpl': `{{ define "api" }}{{ .Values.override | default "example.com/v1" }}{{ end }}
{{ define "can" }}{{ if has "example.com/v1/Widget" .Capabilities.APIVersions }}true{{ end }}{{ end }}`,
      'templates/ingress.yaml': when('and .Values.web.enabled .Values.web.ingress.enabled', 'ingress'),
      'templates/mutual.yaml': `{{- with .Values.web }}${when('and .mutual (eq .mode "tls")', 'mutual')}{{ end }}`,
      'templates/routes.yaml': `{{- if .Values.web.routes }}{{ range .Values.web.hosts }}\n${template('ConfigMap', '{{ . }}', 'a: b')}{{ end }}{{ end }}`,
      'templates/debug.yaml': when('and .Values.api.enabled .Values.api.debug', 'debug'),
      'templates/direct.yaml': when('and (.Capabilities.APIVersions.Has "example.com/v1") .Values.direct', 'direct'),
      'templates/nested.yaml': `{{- if .Values.nested }}\n---\n{{ $has := .Capabilities.APIVersions.Has "example.com/v1" }}${when('$has', 'nested')}{{ end }}`,
      'templates/computed.yaml': `{{ $api := include "api" . }}${when('and (.Capabilities.APIVersions.Has $api) .Values.computed', 'computed')}`,
      'templates/helped.yaml': when('and .Values.helped (eq (include "can" .) "true")', 'helped'),
    },
    { metadata: 'dependencies: [{name: redis, version: 1.0.0, alias: cache, condition: cache.enabled}]' },
  ),
  ...chartFiles(
    { 'values.yaml': 'metrics: false', 'templates/a.yaml': when('.Values.metrics', 'metrics') },
    { folder: 'chart/charts/redis', name: 'redis' },
  ),
  ...chartFiles({ 'crds/a.yaml': crd('Widget') }, { folder: 'operator', name: 'operator' }),
};

describeWith(['helm'], 'a switch that changes nothing', () => {
  const errorsWith = (values, props = {}, appProps = {}) =>
    errorsOf(() => releaseOf(FILES, { values, ...props }, appProps).node.root.render());

  test.each([
    [{ web: { ingress: { enabled: true } } }, 'web.enabled; set web.enabled: true', { enabled: true }],
    [{ web: { mutual: true } }, "web.mode; set web.mode: 'tls'", { mode: 'tls' }],
    [{ web: { routes: true } }, 'web.hosts; set web.hosts', { hosts: ['a'] }],
  ])('names the value that it waits for, which works: %j', (values, cause, cure) => {
    expect(errorsWith(values)).toEqual([expect.stringContaining(`changes nothing: the chart waits for ${cause};`)]);
    expect(errorsWith({ web: { ...values.web, ...cure } })).toEqual([]);
  });

  test('names the condition of a subchart', () => {
    expect(errorsWith({ cache: { metrics: true } })).toEqual([
      expect.stringMatching(/^values.cache.metrics is on.*set cache.enabled: true/),
    ]);
  });

  test.each(['direct', 'nested', 'computed', 'helped'])('names the API that it waits for: %s', (key) => {
    const [error] = errorsWith({ [key]: true });
    expect(error).toMatch(new RegExp(`^values.${key} is on.*waits for the API example.com/v1`));
    const apiVersions = [/apiVersions: \['(.*)'\]/.exec(error)[1]];
    expect(releaseOf(FILES, { values: { [key]: true } }, { apiVersions }).toJson()).toHaveLength(1);
  });

  test('is no error where another chart brings the API, not even for find', () => {
    const release = releaseOf(FILES, { values: { direct: true, computed: true } });
    new HelmRelease(release.node.root, 'operator', { chart: { path: 'operator' } });
    expect(release.findAll({ kind: 'Secret' })).toEqual([]);
    expect(release.node.root.render().objects.filter(({ kind }) => kind === 'ConfigMap')).toHaveLength(2);
  });

  test('is told from those that work', () => {
    const errors = errorsWith({ api: { debug: true }, direct: true, web: { mutual: true } });
    expect(errors.map((error) => error.split(' ')[0])).toEqual(['values.direct', 'values.web.mutual']);
  });

  test.each([
    ['under a feature that the user turned off', { api: { enabled: false, debug: true } }, {}],
    ['that waits for nothing', { unread: true }, {}],
    ['that is allowed', { direct: true }, { allowUnusedValues: ['direct'] }],
  ])('is accepted %s', (_title, values, props) => {
    expect(errorsWith(values, props)).toEqual([]);
  });
});
