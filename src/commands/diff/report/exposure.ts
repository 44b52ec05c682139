// What can be reached from outside the cluster that could not before.

import { groupKindOf, groupOf, type KubeObject } from '../../../model/object';
import type { ObjectChange } from '../objects';
import { gained } from './privileges';
import { select, text, texts } from './select';

const ANY_HOST = '*';

/** A line for each new way in. */
export function newExposure({ type, before, object, pruned }: ObjectChange): string[] {
  if (type !== 'removed') return gained(waysIn, before, object);
  return object.kind.endsWith('NetworkPolicy') && pruned !== false ? ['its limits on traffic end'] : [];
}

function waysIn(object: KubeObject): string[] {
  const { spec } = object;
  if (groupOf(object) === 'gateway.networking.k8s.io' && object.kind.endsWith('Route')) return routes(spec);
  switch (groupKindOf(object)) {
    case 'Service':
      return servicePorts(spec);
    case 'Ingress.networking.k8s.io':
      return [
        ...select(spec, 'defaultBackend').map(() => ANY_HOST),
        ...select(spec, 'rules').flatMap((rule) =>
          select(rule, 'http.paths').map((path) => `${text(rule, 'host') ?? ANY_HOST}${text(path, 'path') ?? '/'}`),
        ),
      ];
    case 'Gateway.gateway.networking.k8s.io':
      return select(spec, 'listeners').map(
        (listener) =>
          `${text(listener, 'protocol')} ${text(listener, 'hostname') ?? ANY_HOST}:${text(listener, 'port')}`,
      );
    case 'Gateway.networking.istio.io':
      return select(spec, 'servers').flatMap((server) =>
        texts(server, 'hosts').map((host) => `${host}:${text(server, 'port.number')}`),
      );
    case 'VirtualService.networking.istio.io':
      return texts(spec, 'gateways')
        .filter((gateway) => gateway !== 'mesh')
        .flatMap((gateway) => texts(spec, 'hosts').map((host) => `${host} through ${gateway}`));
    case 'IngressRoute.traefik.io':
    case 'IngressRouteTCP.traefik.io':
      return texts(spec, 'routes.match');
    case 'Route.route.openshift.io':
      return [`${text(spec, 'host') ?? ANY_HOST}${text(spec, 'path') ?? '/'}`];
    default:
      return [];
  }
}

function servicePorts(spec: unknown): string[] {
  const ways = [
    ...texts(spec, 'type').filter((type) => /^(LoadBalancer|NodePort)$/.test(type)),
    ...texts(spec, 'externalIPs'),
  ];
  const ranges = texts(spec, 'loadBalancerSourceRanges').map((range) => ` from ${range}`);
  return ways.flatMap((way) =>
    texts(spec, 'ports.port').flatMap((port) => orElse(ranges, '').map((range) => `${way} port ${port}${range}`)),
  );
}

function routes(spec: unknown): string[] {
  const paths = orElse(texts(spec, 'rules.matches.path.value'), '');
  return texts(spec, 'parentRefs.name').flatMap((gateway) =>
    orElse(texts(spec, 'hostnames'), ANY_HOST).flatMap((host) =>
      paths.map((path) => `${host}${path} through ${gateway}`),
    ),
  );
}

function orElse(values: readonly string[], fallback: string): readonly string[] {
  return values.length > 0 ? values : [fallback];
}
