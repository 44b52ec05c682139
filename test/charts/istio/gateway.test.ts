import { IstioGateway } from 'argosmith';
import { chartOf, synth } from '../../support/app';
import { WILDCARD_TLS, platform, valuesOf, waveOf } from './support';

test('a gateway has its own pods, with its certificate in their namespace', () => {
  const { find } = synth(
    platform(
      {},
      { namespace: 'edge', hosts: ['shop.example.com'], tls: { issuerRef: { name: 'acme' } }, internalSubnet: '007' },
    ).app,
  );
  expect(find('Certificate')).toMatchObject({
    metadata: { namespace: 'edge' },
    spec: {
      dnsNames: ['shop.example.com'],
      secretName: 'public-tls',
      issuerRef: { name: 'acme', kind: 'ClusterIssuer' },
    },
  });
  expect(find('Gateway', 'public').spec).toMatchObject({
    selector: { app: 'public', istio: 'public' },
    servers: [{ port: { number: 443 }, hosts: ['shop.example.com'], tls: { credentialName: 'public-tls' } }],
  });
  const pods = find('Application', 'public-gateway');
  expect(pods.spec.destination.namespace).toBe('edge');
  expect(pods.metadata.finalizers).toEqual(['resources-finalizer.argocd.argoproj.io']);
  expect(valuesOf(pods).service.annotations).toEqual({
    'service.beta.kubernetes.io/azure-load-balancer-internal': 'true',
    'service.beta.kubernetes.io/azure-load-balancer-internal-subnet': '007',
  });
});

test("plain HTTP is redirected by a route, which an ACME challenge's own route comes before", () => {
  const { find } = synth(platform({}, { hosts: ['shop.example.com'], tls: { issuerRef: { name: 'acme' } } }).app);
  expect(find('Gateway', 'public-http').spec.servers).toEqual([
    { port: { name: 'http', number: 80, protocol: 'HTTP' }, hosts: ['shop.example.com'] },
  ]);
  expect(find('VirtualService', 'public-http').spec).toEqual({
    hosts: ['shop.example.com'],
    gateways: ['public-http'],
    http: [{ redirect: { scheme: 'https', derivePort: 'FROM_PROTOCOL_DEFAULT' } }],
  });
});

test('the Certificate, the HSTS filter and the access log can each be left out', () => {
  const { objects, find } = synth(
    platform({}, { tls: { existingSecret: 'wildcard' }, hsts: false, accessLog: false }).app,
  );
  expect(objects.filter(({ kind }) => ['Certificate', 'EnvoyFilter', 'Telemetry'].includes(kind))).toEqual([]);
  expect(find('Gateway', 'public').spec.servers[0].tls.credentialName).toBe('wildcard');
});

test('a route goes into the given chart, which then waits for the mesh', () => {
  const { app, gateway } = platform();
  const shop = chartOf(app, 'shop', [
    { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: { ports: [{ port: 80 }] } },
  ]);
  gateway.route(shop, { hostname: 'shop.example.com', service: 'web', port: 80 });
  chartOf(app, 'later', [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'later' } }]).addDependency(
    shop,
  );
  const { find } = synth(app);
  expect(find('VirtualService', 'shop.example.com.public')).toMatchObject({
    metadata: { namespace: 'shop' },
    spec: {
      hosts: ['shop.example.com'],
      gateways: ['istio-system/public'],
      http: [{ route: [{ destination: { host: 'web', port: { number: 80 } } }] }],
    },
  });
  expect(waveOf(find('Application', 'shop'))).toBeGreaterThan(waveOf(find('Application', 'istio-config')));
});

test.each([
  ['shop.example.org', /does not serve shop.example.org/],
  ['a.b.example.com', /does not cover a.b.example.com/],
  ['taken.example.com', /shop already has taken.example.com/],
])('refuses a route for %s', (hostname, message) => {
  const { app, gateway } = platform({}, { hosts: ['*.example.com'] });
  gateway.route(chartOf(app, 'shop', []), { hostname: 'taken.example.com', service: 'web', port: 80 });
  expect(() => gateway.route(chartOf(app, 'blog', []), { hostname, service: 'web', port: 80 })).toThrow(message);
});

test.each([
  [{ name: 'public', namespace: 'other' }, /public already has the gateway name public/],
  [{ tls: { ...WILDCARD_TLS, secretName: 'public-tls' } }, /already has Secret istio-system\/public-tls/],
  [{ tls: { issuerRef: { name: 'acme' } } }, /no certificate can cover the host \*/],
  [{ hosts: ['a.b.example.com'] }, /does not cover the host a.b.example.com/],
  [{ namespace: 'edge', namespaceLabels: { 'istio-injection': 'disabled' } }, /would get no image/],
  [{ namespace: 'kube-system' }, /would get no image/],
  [{ name: 'istiod' }, /cannot be named istiod/],
  [{ internalSubnet: '10.0.0.0/24' }, /subnet's name/],
  [{ values: { labels: { istio: 'other' } } }, /values.labels.istio cannot be set/],
  [{ mesh: 'istio' }, /give the IstioMesh/],
  [{ tls: undefined }, /tls/],
])('refuses a second gateway with %j', (props, message) => {
  const { app, mesh } = platform();
  expect(() => new IstioGateway(app, 'second', { mesh, tls: WILDCARD_TLS, ...props })).toThrow(message);
});
