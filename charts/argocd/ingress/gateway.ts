import type { Construct } from 'constructs';
import { GRPCRoute, Gateway, HTTPRoute } from '../../../imports/gateway.networking.k8s.io';
import type { IngressProps } from '../props';
import type { Route } from './route';

export function addGatewayRoutes(
  scope: Construct,
  { className, parentRef, annotations }: IngressProps<'gateway'>,
  route: Route,
): void {
  const { name, hostname, tlsSecret } = route;
  const grpcHostname = route.hosts[1];
  // Fields that the API server would fill in are spelled out, or Argo CD would see them as drift in these lists.
  const parent = (sectionName: string): { group: string; kind: string; name: string }[] => [
    { group: 'gateway.networking.k8s.io', kind: 'Gateway', ...(parentRef ?? { name, sectionName }) },
  ];
  const backendRefs = [{ group: '', kind: 'Service', name: route.service, port: route.port, weight: 1 }];
  const matches = [{ path: { type: 'PathPrefix', value: route.subPath || '/' } } as const];
  const main = tlsSecret ? 'https' : 'http';

  if (className) {
    const plain = { protocol: 'HTTP', port: 80, allowedRoutes: { namespaces: { from: 'Same' } } } as const;
    const secure = tlsSecret
      ? {
          ...plain,
          protocol: 'HTTPS',
          port: 443,
          tls: { mode: 'Terminate' as const, certificateRefs: [{ group: '', kind: 'Secret', name: tlsSecret }] },
        }
      : undefined;
    const listeners = [
      { ...plain, name: 'http', hostname },
      ...(secure ? [{ ...secure, name: 'https', hostname }] : []),
      ...(grpcHostname ? [{ ...(secure ?? plain), name: 'grpc', hostname: grpcHostname }] : []),
    ];
    new Gateway(scope, 'gateway', { metadata: { name }, spec: { gatewayClassName: className, listeners } });
  }
  new HTTPRoute(scope, 'http-route', {
    metadata: { name, annotations },
    spec: { parentRefs: parent(main), hostnames: [hostname], rules: [{ matches, backendRefs }] },
  });
  if (tlsSecret) {
    const filters = [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } } as const];
    new HTTPRoute(scope, 'redirect', {
      metadata: { name: `${name}-http` },
      spec: { parentRefs: parent('http'), hostnames: [hostname], rules: [{ matches, filters }] },
    });
  }
  if (grpcHostname)
    new GRPCRoute(scope, 'grpc-route', {
      metadata: { name },
      spec: { parentRefs: parent('grpc'), hostnames: [grpcHostname], rules: [{ backendRefs }] },
    });
}
