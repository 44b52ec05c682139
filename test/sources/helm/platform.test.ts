// The charts of a real platform, with the helm program as the judge.

import { join } from 'node:path';
import { HelmRelease } from 'argosmith';
import { workspaceOf } from '../../../src/constructs/declarations';
import { testApp } from '../../support/app';
import { describeWith, upstreamChart } from '../../support/programs';
import { errorsOf, helmTemplate } from './support';

const VALUES = {
  'cert-manager': { crds: { enabled: true } },
  cilium: { hubble: { tls: { auto: { method: 'cronJob' } } } },
  'cloudnative-pg': {},
  'external-secrets': {},
  'kube-prometheus-stack': { grafana: { admin: { existingSecret: 'admin' } } },
  longhorn: {},
  'metrics-server': {},
  reloader: {},
  traefik: {},
};

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'a stock chart', () => {
  const { rootDir } = workspaceOf(testApp());
  const appWith = (chart, props) =>
    new HelmRelease(testApp({ rootDir }), 'demo', {
      chart: { path: upstreamChart(chart) },
      namespace: 'demo',
      ...props,
    });
  const comparable = (objects) =>
    objects
      .filter(({ metadata }) => !/^(test|p\w+-delete)/.test(metadata.annotations?.['helm.sh/hook'] ?? ''))
      .map(({ metadata: { name, labels }, ...rest }) => ({ name, labels, ...rest }));

  test.each(Object.keys(VALUES))('%s equals helm template, and its own values.yaml raises no alarm', (chart) => {
    const [path, values] = [upstreamChart(chart), VALUES[chart]];
    expect(comparable(appWith(chart, { values }).toJson())).toEqual(
      comparable(helmTemplate(path, [], JSON.stringify(values))),
    );
    expect(errorsOf(() => appWith(chart, { valuesFiles: [join(path, 'values.yaml')], values }).toJson())).toEqual([]);
  });

  test.each([
    ['cilium', {}, /\(see hubble.tls.auto.method: .*'cronJob'/],
    ['kube-prometheus-stack', {}, /\(see (grafana.admin.existingSecret, )?grafana.adminPassword/],
    ['longhorn', { ingress: { tls: true } }, /set ingress.enabled: true/],
    ['external-secrets', { serviceMonitor: { enabled: true } }, /waits for the API monitoring.coreos.com\/v1/],
    ['cert-manager', { replicaCont: 2 }, /^values.replicaCont is not in the schema.*use replicaCount/],
  ])('%s with %j names the key that works', (chart, values, hint) => {
    const errors = errorsOf(() => appWith(chart, { values }).node.root.render());
    expect(errors.length).toBeGreaterThan(0);
    for (const error of errors) expect(error).toMatch(hint);
  });
});
