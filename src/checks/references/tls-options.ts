import { groupBy } from '../../base/data';
import { describe } from '../../model/object';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import type { Rule } from '../rule';

const ROUTER = 'traefik.ingress.kubernetes.io/router.';

/** What one object makes Traefik serve over TLS for one host. */
interface Router {
  readonly host: string;
  /** Empty for all of them. */
  readonly entryPoints: readonly string[];
  readonly className: string;
  /** Traefik's name for its TLS options. Empty for the default ones. */
  readonly options: string;
  readonly field: Field;
}

/** Where the routers of a host differ in their TLS options, Traefik uses its default ones for all of them. */
export const tlsOptions: Rule = {
  name: 'tls-options',
  check(inventory, report) {
    const routers = [
      ...inventory.all('Ingress.networking.k8s.io').flatMap(routersOfIngress),
      ...inventory.all('IngressRoute.traefik.io').flatMap((route) => routersOfRoute(inventory, route)),
    ];
    for (const all of groupBy(routers, ({ className, host }) => `${className} ${host}`).values()) {
      const guarded = all.find(({ options }) => options !== '');
      if (!guarded) continue;
      if (!guarded.options.includes('@')) {
        const fix = `write NAMESPACE-${guarded.options}@kubernetescrd for a TLSOption, or ${guarded.options}@file`;
        report(guarded.field, 'names no provider, so Traefik does not find these options', fix);
        continue;
      }
      for (const { field, host } of all.filter((other) => other.options !== guarded.options && meet(other, guarded))) {
        report(
          field,
          `differs from the TLS options of ${describe(guarded.field.resource.object)}, so Traefik drops both for ${host}, ` +
            'with any demand for client certificates',
          `give every route of the host the options ${guarded.options}`,
        );
      }
    }
  },
};

function meet(a: Router, b: Router): boolean {
  return !a.entryPoints.length || !b.entryPoints.length || a.entryPoints.some((name) => b.entryPoints.includes(name));
}

function classOf(root: Field): string {
  const annotated = root.get('metadata.annotations').entry('kubernetes.io/ingress.class').text;
  return root.get('spec.ingressClassName').text || annotated || 'traefik';
}

function routersOfIngress(ingress: Field): Router[] {
  const annotations = ingress.get('metadata.annotations');
  const annotation = (name: string): Field =>
    annotations.entry(annotations.keys.find((key) => key.toLowerCase() === ROUTER + name) ?? ROUTER + name);
  const field = annotation('tls.options');
  if (!field.text && annotation('tls').text !== 'true' && ingress.get('spec.tls').isBlank) return [];
  const entryPoints = annotation('entrypoints').text.match(/[^\s,]+/g) ?? [];
  const options = field.text === 'default' ? '' : field.text;
  const hosts = new Set(ingress.texts('spec.rules[].host'));
  return Array.from(hosts, (host) => ({ host, entryPoints, className: classOf(ingress), options, field }));
}

function routersOfRoute(inventory: Inventory, route: Field): Router[] {
  if (!route.get('spec.tls').isSet) return [];
  const field = route.get('spec.tls.options');
  const name = field.get('name').text;
  const id = `${field.get('namespace').text || inventory.namespaceOf(route)}-${name}`.replaceAll('.', '-');
  const options = name === '' || name.includes('@') ? name : `${id}@kubernetescrd`;
  const entryPoints = route.texts('spec.entryPoints[]');
  const rules = route.texts('spec.routes[].match').join(' ');
  const hosts = new Set(Array.from(rules.matchAll(/\bHost\([`"]([^`"]+)/g), ([, host]) => host));
  return Array.from(hosts, (host) => ({ host, entryPoints, className: classOf(route), options, field }));
}
