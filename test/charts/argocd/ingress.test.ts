import { hostname, install } from './support';

describe("Traefik's gRPC route", () => {
  function routeWith(router, more = {}, className = undefined) {
    const entries = Object.entries(router).map(([key, value]) => [
      `traefik.ingress.kubernetes.io/router.${key}`,
      value,
    ]);
    const ingress = { controller: 'traefik', className, annotations: Object.fromEntries(entries) };
    return install({ hostname, ingress, ...more }, undefined, { existing: [{ kind: 'Middleware' }] }).find(
      'IngressRoute',
    );
  }

  test.each([
    ['argocd-staff@kubernetescrd', { name: 'staff', namespace: 'argocd' }],
    ['traefik-staff@kubernetescrd', { name: 'traefik-staff@kubernetescrd' }],
    ['staff@file', { name: 'staff@file' }],
    ['default', undefined],
  ])('has the TLS options %s', (id, options) => {
    expect(routeWith({ 'tls.options': id }).spec.tls).toEqual({ secretName: 'argocd-tls', options });
  });

  test('reads the annotations in any case, and also where only they turn TLS on', () => {
    const router = { 'TLS.Options': 'staff@file', 'tls.certResolver': 'acme', entryPoints: 'a, b' };
    expect(routeWith(router, { tls: false }).spec).toMatchObject({
      entryPoints: ['a', 'b'],
      tls: { options: { name: 'staff@file' }, certResolver: 'acme' },
    });
  });

  test('has the same Middlewares, and stays ahead of the Ingress', () => {
    const [route] = routeWith({ middlewares: 'office@file, argocd-limit@kubernetescrd', priority: '7' }).spec.routes;
    expect(route).toMatchObject({
      middlewares: [{ name: 'office@file' }, { name: 'limit', namespace: 'argocd' }],
      priority: 8,
    });
  });

  test("is served only by the Ingress's Traefik", () => {
    expect(routeWith({}, {}, 'internal').metadata.annotations['kubernetes.io/ingress.class']).toBe('internal');
  });
});

describe('a Gateway', () => {
  const gateway = (more) => install({ hostname, ingress: { controller: 'gateway', ...more } });
  const portsOf = (more) =>
    gateway(more)
      .find('Gateway')
      .spec.listeners.map(({ port }) => port);

  test("has the ports of its class's chart", () => {
    expect(portsOf({ className: 'istio' })).toEqual([80, 443]);
    expect(portsOf({ className: 'traefik' })).toEqual([8000, 8443]);
    expect(portsOf({ className: 'traefik', httpPort: 80, httpsPort: 443 })).toEqual([80, 443]);
    expect(() => gateway({ parentRef: { name: 'shared', sectionName: 'https' }, httpPort: 80 })).toThrow(/no effect/);
  });

  test('sends gRPC, and only gRPC, to a port that is marked as HTTP/2', () => {
    const { find } = gateway({ className: 'envoy' });
    const { ports } = find('Service', 'argocd-server').spec;
    const protocolOf = ({ spec }) => ports.find(({ port }) => port === spec.rules[0].backendRefs[0].port).appProtocol;
    expect([find('HTTPRoute', 'argocd-server'), find('GRPCRoute')].map(protocolOf)).toEqual([
      undefined,
      'kubernetes.io/h2c',
    ]);
  });
});
