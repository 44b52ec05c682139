import { describe } from '../../model/object';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Report, Rule } from '../rule';
import { resolve, type Reference } from './resolve';

const GATEWAY_ROUTES = ['HTTPRoute', 'GRPCRoute', 'TCPRoute', 'TLSRoute', 'UDPRoute'].map(
  (kind) => `${kind}.gateway.networking.k8s.io`,
);
export const TRAEFIK_ROUTES = ['IngressRoute', 'IngressRouteTCP', 'IngressRouteUDP'].map(
  (kind) => `${kind}.traefik.io`,
);

/** An Ingress or a route leads to a Service, and to a port that the Service has. */
export const routeBackend: Rule = {
  name: 'route-backend',
  check(inventory, report) {
    const follow = (backend: Field, port: Field): void => {
      checkBackend(
        inventory,
        report,
        { from: backend.get('name'), groupKind: 'Service', namespace: backend.get('namespace').text || undefined },
        port,
      );
    };
    const isService = (backend: Field): boolean =>
      (backend.get('kind').text || 'Service') === 'Service' &&
      !backend.get('group').text &&
      !backend.get('name').text.includes('@');

    for (const ingress of inventory.all('Ingress.networking.k8s.io')) {
      for (const service of [
        ...ingress.select('spec.defaultBackend.service'),
        ...ingress.select('spec.rules[].http.paths[].backend.service'),
      ]) {
        // With this port name, the AWS load balancer controller takes the backend from an annotation.
        if (service.get('port.name').text !== 'use-annotation')
          follow(service, service.get(service.get('port.name').isBlank ? 'port.number' : 'port.name'));
      }
    }
    const backends = [
      ...inventory.all(...GATEWAY_ROUTES).flatMap((route) => route.select('spec.rules[].backendRefs[]')),
      ...inventory.all(...TRAEFIK_ROUTES).flatMap((route) => route.select('spec.routes[].services[]')),
    ];
    for (const backend of backends.filter(isService)) follow(backend, backend.get('port'));

    for (const destination of inventory
      .all('VirtualService.networking.istio.io')
      .flatMap((service) => service.select('spec.*[].route[].destination'))) {
      const [, name, namespace] =
        /^([-a-z0-9]+)(?:\.([-a-z0-9]+)\.svc\.cluster\.local)?$/.exec(destination.get('host').text) ?? [];
      if (name)
        checkBackend(
          inventory,
          report,
          { from: destination.get('host'), groupKind: 'Service', name, namespace },
          destination.get('port.number'),
        );
    }
  },
};

function checkBackend(inventory: Inventory, report: Report, reference: Reference, port: Field): void {
  const services = resolve(inventory, report, reference);
  const portsOf = (service: Field): string[] =>
    [...service.select('spec.ports[].port'), ...service.select('spec.ports[].name')].map(({ value }) => String(value));
  const serves = (service: Field): boolean =>
    service.resource.sealed !== undefined ||
    service.get('spec.type').text === 'ExternalName' ||
    portsOf(service).includes(String(port.value));
  if (port.isBlank || services.length === 0 || services.some(serves)) return;
  const ports = portsOf(services[0]);
  report(
    port,
    `is ${show(port)}, but ${describe(services[0].resource.object)} has no such port`,
    ports.length > 0 ? `use one of ${ports.join(', ')}` : 'add the port to the Service',
  );
}
