import type { Construct } from 'constructs';
import { IngressRoute, Middleware, type MiddlewareSpec } from '../../../imports/traefik.io';
import type { IngressProps } from '../props';
import { addIngress, type Route } from './route';

const ROUTER = 'traefik.ingress.kubernetes.io/router';
/** gRPC-web has another content type, and goes through the Ingress as HTTP/1.1. */
const IS_GRPC = 'HeaderRegexp(`Content-Type`, `^application/grpc([+;].*)?$`)';
/** gRPC knows no sub-path, so on a shared host the route takes only Argo CD's own services. */
const IS_ARGOCD_SERVICE =
  'PathRegexp(`^/(account|application|applicationset|certificate|cluster|gpgkey|notification|project|repocreds|repository|session|version)[.]`)';

export function addTraefik(scope: Construct, props: IngressProps<'traefik'>, route: Route): void {
  const { name, subPath, tlsSecret } = route;
  const { className, annotations = {} } = props;
  const entryPoint = tlsSecret ? props.httpsEntryPoint : props.httpEntryPoint;
  const middleware = (suffix: string, spec: MiddlewareSpec): string => {
    new Middleware(scope, suffix, { metadata: { name: `${name}-${suffix}` }, spec });
    // Traefik answers 404 to any other spelling.
    return `${route.namespace}-${name}-${suffix}@kubernetescrd`;
  };
  // Traefik reads a Prefix as plain text, so /argocd alone would also take, and strip, /argocdfoo.
  const paths = subPath
    ? [
        { path: subPath, pathType: 'Exact' },
        { path: `${subPath}/`, pathType: 'Prefix' },
      ]
    : undefined;

  const middlewares = [
    annotations[`${ROUTER}.middlewares`],
    subPath && middleware('strip-prefix', { stripPrefix: { prefixes: [subPath] } }),
  ]
    .filter(Boolean)
    .join(',');
  const own = { [`${ROUTER}.entrypoints`]: entryPoint, [`${ROUTER}.tls`]: tlsSecret && 'true' };
  addIngress(scope, route, {
    name,
    className,
    tlsSecret,
    paths,
    annotations: { ...own, ...annotations, [`${ROUTER}.middlewares`]: middlewares || undefined },
  });

  if (tlsSecret) {
    const redirect = middleware('redirect', { redirectScheme: { scheme: 'https', permanent: true } });
    addIngress(scope, route, {
      name: `${name}-http`,
      className,
      paths,
      annotations: { [`${ROUTER}.entrypoints`]: props.httpEntryPoint, [`${ROUTER}.middlewares`]: redirect },
    });
  }

  // An Ingress turns gRPC into HTTP/1.1. This rule is the longer one, so it wins without a priority.
  const match = [`Host(\`${route.hostname}\`)`, IS_GRPC, ...(subPath ? [IS_ARGOCD_SERVICE] : [])].join(' && ');
  // The user's middlewares may limit who gets in, and gRPC must not be a way around them.
  const guards = annotations[`${ROUTER}.middlewares`]?.split(',').map((reference) => ({ name: reference.trim() }));
  new IngressRoute(scope, 'grpc', {
    metadata: { name: `${name}-grpc` },
    spec: {
      entryPoints: (annotations[`${ROUTER}.entrypoints`] ?? entryPoint).split(',').map((point) => point.trim()),
      routes: [
        {
          kind: 'Rule',
          match,
          middlewares: guards,
          services: [{ name: route.service, port: route.port, scheme: 'h2c' }],
        },
      ],
      tls: tlsSecret ? { secretName: tlsSecret } : undefined,
    },
  });
}
