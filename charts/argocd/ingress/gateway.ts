import type { Construct } from 'constructs';
import { GRPCRoute, Gateway, HTTPRoute } from '../../../imports/gateway.networking.k8s.io';
import type { IngressProps } from '../props/ingress';
import type { Route } from './route';

// Fields that the API server would fill in are spelled out here, or Argo CD would see them as drift in these lists.

export function addGatewayRoutes(scope: Construct, props: IngressProps<'gateway'>, route: Route): void {
  const { className, parentRef, annotations } = props;
  const { name, hostname, tlsSecret } = route;
  const grpcHostname = route.hosts[1];
  const parentsAt = (sectionName: string): { group: string; kind: string; name: string }[] => [
    { group: 'gateway.networking.k8s.io', kind: 'Gateway', ...(parentRef ?? { name, sectionName }) },
  ];
  const parentRefs = parentsAt(tlsSecret ? 'https' : 'http');
  const backend = { group: '', kind: 'Service', name: route.service, weight: 1 };
  const matches = [{ path: { type: 'PathPrefix', value: route.subPath || '/' } } as const];

  if (className) addGateway(scope, className, props, route);
  new HTTPRoute(scope, 'http-route', {
    metadata: { name, annotations },
    spec: { parentRefs, hostnames: [hostname], rules: [{ matches, backendRefs: [{ ...backend, port: route.port }] }] },
  });
  if (tlsSecret) {
    const filters = [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } } as const];
    new HTTPRoute(scope, 'redirect', {
      metadata: { name: `${name}-http` },
      spec: { parentRefs: parentsAt('http'), hostnames: [hostname], rules: [{ matches, filters }] },
    });
  }
  if (grpcHostname) {
    new GRPCRoute(scope, 'grpc-route', {
      metadata: { name },
      spec: { parentRefs, hostnames: [grpcHostname], rules: [{ backendRefs: [{ ...backend, port: route.grpcPort }] }] },
    });
  }
}

function addGateway(scope: Construct, className: string, props: IngressProps<'gateway'>, route: Route): void {
  // Traefik matches a listener to the port of an entry point in its pod, which its chart publishes as 80 or 443.
  const isTraefik = className.includes('traefik');
  const { httpPort = isTraefik ? 8000 : 80, httpsPort = isTraefik ? 8443 : 443 } = props;
  // Two hosts share each listener: Envoy Gateway turns HTTP/2 off where two listeners have one certificate.
  const hostname = route.hosts.length === 1 ? route.hostname : undefined;
  const common = { hostname, allowedRoutes: { namespaces: { from: 'Same' } } } as const;
  const http = { ...common, name: 'http', protocol: 'HTTP', port: httpPort };
  const certificateRefs = route.tlsSecret ? [{ group: '', kind: 'Secret', name: route.tlsSecret }] : undefined;
  const tls = { mode: 'Terminate', certificateRefs } as const;
  const https = { ...common, name: 'https', protocol: 'HTTPS', port: httpsPort, tls };
  new Gateway(scope, 'gateway', {
    metadata: { name: route.name },
    spec: { gatewayClassName: className, listeners: certificateRefs ? [http, https] : [http] },
  });
}
