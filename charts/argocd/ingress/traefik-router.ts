// Says in an IngressRoute's fields what the `router.*` annotations say of an Ingress.

import type { IngressRouteSpec, IngressRouteSpecRoutes, IngressRouteSpecTls } from '../../../imports/traefik.io';

export const ROUTER = 'traefik.ingress.kubernetes.io/router';
const CRD_PROVIDER = '@kubernetescrd';

type Annotations = Readonly<Record<string, string | undefined>>;

interface Router extends Pick<IngressRouteSpec, 'entryPoints' | 'tls'> {
  readonly route: Pick<IngressRouteSpecRoutes, 'middlewares' | 'priority' | 'observability'>;
}

/** Traefik reads what follows `router.` in any case, so two spellings would be two annotations with one meaning. */
export function withLowerCaseRouterKeys(annotations: Annotations): Annotations {
  const keyOf = (key: string): string => (key.toLowerCase().startsWith(`${ROUTER}.`) ? key.toLowerCase() : key);
  return Object.fromEntries(Object.entries(annotations).map(([key, value]) => [keyOf(key), value]));
}

/**
 * A router with the same guards as the Ingress's, and one step ahead of it. Any difference in TLS options would make
 * Traefik use its default ones for the whole host, and so drop a demand for client certificates.
 */
export function routerLike(annotations: Annotations, namespace: string, secretName: string | undefined): Router {
  const read = (key: string): string | undefined => annotations[`${ROUTER}.${key}`];
  const flag = (key: string): boolean | undefined => (read(key) ? /^(1|t|true)$/i.test(read(key) ?? '') : undefined);
  const options = read('tls.options');
  const tls: IngressRouteSpecTls = {
    secretName,
    options: options && options !== 'default' ? referenceTo(options, namespace) : undefined,
    certResolver: read('tls.certresolver'),
  };
  const hasTls = flag('tls') || Object.keys(annotations).some((key) => key.startsWith(`${ROUTER}.tls.`));
  const observability = {
    accessLogs: flag('observability.accesslogs'),
    metrics: flag('observability.metrics'),
    tracing: flag('observability.tracing'),
  };
  const priority = Number(read('priority'));
  return {
    entryPoints: listOf(read('entrypoints')),
    tls: hasTls ? tls : undefined,
    route: {
      middlewares: listOf(read('middlewares'))?.map((id) => referenceTo(id, namespace)),
      // Without a priority the longer rule wins. Zero means none.
      priority: priority ? priority + 1 : undefined,
      observability: Object.values(observability).some((value) => value !== undefined) ? observability : undefined,
    },
  };
}

function listOf(text: string | undefined): string[] | undefined {
  return text?.split(',').map((item) => item.trim());
}

/**
 * In an IngressRoute, Traefik takes `NAMESPACE-NAME@kubernetescrd` only with `allowCrossNamespace`, but NAME always.
 */
function referenceTo(id: string, namespace: string): { name: string; namespace?: string } {
  const isLocal = id.startsWith(`${namespace}-`) && id.endsWith(CRD_PROVIDER);
  return isLocal ? { name: id.slice(namespace.length + 1, -CRD_PROVIDER.length), namespace } : { name: id };
}
