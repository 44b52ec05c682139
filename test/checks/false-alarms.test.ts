import { HelmRelease, SecretValue } from 'argosmith';
import { REPO_PROPS, synth, testApp } from '../support/app';
import { describeWith, upstreamChart } from '../support/programs';
import { deployment, expectFindings, inApp, lines, object, service } from './support';

test('a StatefulSet needs nothing for a volume that a claim template replaces', () => {
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const setWith = (volume) => {
    const spec = { volumeClaimTemplates: [{ metadata: { name: 'files' }, spec: claim }] };
    return { ...deployment('store', { pod: { volumes: [volume] }, spec }), kind: 'StatefulSet' };
  };
  expectFindings(inApp([setWith({ name: 'files', persistentVolumeClaim: { claimName: 'files' } })]));
  expectFindings(inApp([setWith({ name: 'files', configMap: { name: 'files' } })]));
  expectFindings(
    inApp([setWith({ name: 'other', persistentVolumeClaim: { claimName: 'files' } })]),
    /^error pod-reference/,
  );
});

describe('a Service that selects no pod of the app', () => {
  const database = object('db.example.com/v1', 'Database', 'main');
  const findingsFor = (selector, others, namespace = 'shop') => {
    const selecting = { ...service('reader', { selector }), metadata: { name: 'reader', namespace } };
    return inApp([selecting, deployment('web'), ...others]).filter(({ rule }) => rule === 'service-selector');
  };

  test("passes with an operator's labels, beside its custom resource", () => {
    expectFindings(findingsFor({ 'db.example.com/cluster': 'main' }, [database]));
    expectFindings(findingsFor({ 'db.example.com/cluster': 'main' }, []), /^error /);
  });

  test("is still reported there for a slip in the app's own labels", () => {
    expectFindings(findingsFor({ app: 'wbe' }, [database]), /^warning /);
    expectFindings(findingsFor({ ap: 'web' }, [database]), /^warning /);
  });

  test('passes for the control plane', () => {
    expectFindings(findingsFor({ 'k8s-app': 'kube-dns' }, [], 'kube-system'));
    expectFindings(findingsFor({ 'k8s-app': 'kube-dsn' }, [], 'kube-system'), /^warning /);
  });
});

/** Only what a chart needs to give the same objects on each run, and its CRDs. */
const STOCK_CHARTS = {
  'cert-manager': { crds: { enabled: true } },
  cilium: { hubble: { tls: { auto: { method: 'cronJob' } } } },
  'cloudnative-pg': {},
  'external-secrets': {},
  'kube-prometheus-stack': { grafana: { adminPassword: SecretValue.generated({ name: 'grafana' }) } },
  longhorn: {},
  'metrics-server': {},
  reloader: {},
  traefik: {},
};

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'stock charts', () => {
  const findingsFor = (names, namespaceOf) => {
    const app = testApp(REPO_PROPS);
    for (const name of names) {
      const props = { chart: { path: upstreamChart(name) }, values: STOCK_CHARTS[name] };
      new HelmRelease(app, name, { ...props, namespace: namespaceOf(name) });
    }
    // A new project also gets a note on where its key is.
    return lines(synth(app).rendering.findings.filter(({ rule, severity }) => rule || severity !== 'note'));
  };

  test.each(Object.keys(STOCK_CHARTS))('%s has no finding', (name) =>
    expect(findingsFor([name], () => name)).toEqual([]),
  );

  test('nor have all together, with some in kube-system', () => {
    const namespaceOf = (name) => (['cilium', 'metrics-server'].includes(name) ? 'kube-system' : name);
    expect(findingsFor(Object.keys(STOCK_CHARTS), namespaceOf)).toEqual([]);
  });
});
