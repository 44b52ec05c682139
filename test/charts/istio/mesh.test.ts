import { IstioMesh } from 'argosmith';
import { REPO_PROPS, chartOf, configMap, synth, testApp } from '../../support/app';
import { platform, valuesOf, waveOf } from './support';

const build = (props) => synth(platform(props).app);

test('each stage is in a later wave than what it needs', () => {
  const { app, mesh } = platform({ cni: true });
  mesh.addDependency(chartOf(app, 'earlier', [configMap('earlier')]));
  const { find } = synth(app);
  const stages = ['earlier', 'istio-base', 'istiod', 'istio-cni', 'istio-config', 'public-gateway', 'public-config'];
  expect(stages.map((name) => waveOf(find('Application', name)))).toEqual([1, 2, 3, 4, 4, 9999, 9999]);
  expect(find('Application', 'istio-cni').spec.destination.namespace).toBe('kube-system');
  expect(valuesOf(find('Application', 'istiod')).cni).toEqual({ enabled: true });
});

test('by default mutual TLS is strict, tracing is off, and webhook drift is ignored', () => {
  const { find } = build({ namespace: 'mesh' });
  expect(find('PeerAuthentication')).toMatchObject({
    metadata: { namespace: 'mesh' },
    spec: { mtls: { mode: 'STRICT' } },
  });
  expect(valuesOf(find('Application', 'istiod')).meshConfig.enableTracing).toBe(false);
  expect(find('Telemetry', 'mesh-default')).toBeUndefined();
  for (const name of ['istio-base', 'istiod']) {
    expect(valuesOf(find('Application', name)).global.istioNamespace).toBe('mesh');
    expect(find('Application', name).spec.ignoreDifferences).toMatchObject([
      { kind: 'ValidatingWebhookConfiguration' },
    ]);
  }
});

test.each(['zipkin.tracing:9411', 'zipkin.tracing.svc:9411', 'zipkin.tracing.svc.cluster.local:9411'])(
  "%s becomes a provider beside the user's",
  (zipkinAddress) => {
    const own = { name: 'authz', envoyExtAuthzHttp: { service: 'authz.auth.svc.cluster.local', port: 80 } };
    const { find } = build({
      tracing: { zipkinAddress, sampling: 5 },
      values: { meshConfig: { extensionProviders: [own] } },
    });
    expect(valuesOf(find('Application', 'istiod')).meshConfig.extensionProviders).toEqual([
      { name: 'zipkin', zipkin: { service: 'zipkin.tracing.svc.cluster.local', port: 9411 } },
      own,
    ]);
    expect(find('Telemetry', 'mesh-default').spec).toEqual({
      tracing: [{ providers: [{ name: 'zipkin' }], randomSamplingPercentage: 5 }],
    });
  },
);

test("a collector outside the cluster goes into the proxies' settings", () => {
  const { find } = build({ tracing: { zipkinAddress: 'traces.example.com:9411' } });
  const { meshConfig } = valuesOf(find('Application', 'istiod'));
  expect(meshConfig).toMatchObject({
    enableTracing: true,
    defaultConfig: { tracing: { zipkin: { address: 'traces.example.com:9411' }, sampling: 1 } },
  });
  expect(meshConfig.extensionProviders).toBeUndefined();
});

test("gateways take the mesh's version and repository", () => {
  const { find } = build({ chart: { version: '1.30.3', repo: 'oci://registry.example.com/istio' } });
  expect(find('Application', 'public-gateway').spec.source).toMatchObject({
    repoURL: 'registry.example.com/istio',
    chart: 'gateway',
    targetRevision: '1.30.3',
  });
});

test.each([
  [{ tracing: { zipkinAddress: 'http://zipkin.tracing:9411' } }, /use a host and port/],
  [{ cniValues: {} }, /no effect without cni/],
  [{ values: { global: { istioNamespace: 'other' } } }, /values.global.istioNamespace cannot be set/],
])('refuses %j', (props, message) => {
  expect(() => new IstioMesh(testApp(REPO_PROPS), 'istio', props)).toThrow(message);
});

test('refuses an app whose stages nothing would order', () => {
  expect(() => new IstioMesh(testApp(), 'istio')).toThrow(/set repo/);
});
