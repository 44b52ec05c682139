import type { Construct } from 'constructs';
import { IngressRoute, Middleware, type MiddlewareSpec } from '../../../imports/traefik.io';
import type { IngressProps } from '../props/ingress';
import { addIngress, type Route } from './route';
import { ROUTER, routerLike, withLowerCaseRouterKeys } from './traefik-router';

/** gRPC-web has another content type, and goes through the Ingress as HTTP/1.1. */
const IS_GRPC = 'HeaderRegexp(`Content-Type`, `^application/grpc([+;].*)?$`)';
/** gRPC knows no sub-path, so on a shared host the route takes only Argo CD's own services. */
const IS_ARGOCD_SERVICE =
  'PathRegexp(`^/(account|application|applicationset|certificate|cluster|gpgkey|notification|project|repocreds|repository|session|version)[.]`)';

export function addTraefik(scope: Construct, props: IngressProps<'traefik'>, route: Route): void {
  const { name, subPath, tlsSecret } = route;
  const { className } = props;
  const annotations = withLowerCaseRouterKeys({
    [`${ROUTER}.entrypoints`]: tlsSecret ? props.httpsEntryPoint : props.httpEntryPoint,
    [`${ROUTER}.tls`]: tlsSecret && 'true',
    ...props.annotations,
  });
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
  addIngress(scope, route, {
    name,
    className,
    tlsSecret,
    paths,
    annotations: { ...annotations, [`${ROUTER}.middlewares`]: middlewares || undefined },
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

  // An Ingress turns gRPC into HTTP/1.1, so gRPC has a route of its own, which must be no way around the user's guards.
  const match = [`Host(\`${route.hostname}\`)`, IS_GRPC, ...(subPath ? [IS_ARGOCD_SERVICE] : [])].join(' && ');
  const services = [{ name: route.service, port: route.port, scheme: 'h2c' }];
  const { entryPoints, tls, route: guards } = routerLike(annotations, route.namespace, tlsSecret);
  // A route without a class is served by any Traefik that has none, such as a public one beside an internal one.
  const ofClass = className === 'traefik' ? undefined : { 'kubernetes.io/ingress.class': className };
  new IngressRoute(scope, 'grpc', {
    metadata: { name: `${name}-grpc`, annotations: ofClass },
    spec: { entryPoints, routes: [{ kind: 'Rule', match, ...guards, services }], tls },
  });
}
