import { closest } from '../../base/errors/suggest';
import type { Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import type { Report, Rule } from '../rule';
import { MAX_CANDIDATES, resolve, severityOfAbsence } from './resolve';
import { RunTime } from './run-time';

const ANNOTATION = 'traefik.ingress.kubernetes.io/router.middlewares';
const PROVIDER = '@kubernetescrd';
const MIDDLEWARE = 'Middleware.traefik.io';

/** Traefik answers 404 for a route whose Middleware it cannot find, and ignores a Middleware that nothing names. */
export const middleware: Rule = {
  name: 'middleware',
  check(inventory, report) {
    const byId = new Map(
      inventory
        .all(MIDDLEWARE, 'Middleware.traefik.containo.us')
        .map((root) => [idOf(inventory.namespaceOf(root), nameOf(root)), root]),
    );
    const candidates = [...byId.keys()].slice(0, MAX_CANDIDATES);
    const used = new Set<Field | undefined>();
    const followId = (from: Field, id: string): void => {
      used.add(byId.get(id));
      if (!byId.has(id)) checkUnknownId(inventory, report, from, id, candidates);
    };
    for (const ingress of inventory.all('Ingress.networking.k8s.io')) {
      const annotation = ingress.get('metadata.annotations').entry(ANNOTATION);
      for (const id of annotation.text
        .split(',')
        .map((part) => part.trim())
        .filter(Boolean))
        followId(annotation, id);
    }
    const references = [
      ...inventory.all('IngressRoute.traefik.io').flatMap((route) => route.select('spec.routes[].middlewares[]')),
      ...inventory.all(MIDDLEWARE).flatMap((chain) => chain.select('spec.chain.middlewares[]')),
      ...inventory
        .all('HTTPRoute.gateway.networking.k8s.io')
        .flatMap((route) => route.select('spec.rules[].filters[].extensionRef'))
        .filter((filter) => filter.get('kind').text === 'Middleware'),
    ];
    for (const reference of references) {
      const [from, namespace] = [reference.get('name'), reference.get('namespace').text || undefined];
      if (from.text.includes('@')) followId(from, from.text);
      else for (const found of resolve(inventory, report, { from, groupKind: MIDDLEWARE, namespace })) used.add(found);
    }
    // Only a warning, as an entry point in Traefik's own configuration may name it.
    for (const [id, root] of byId) {
      if (!used.has(root))
        report(
          root,
          'is attached to nothing, so it has no effect',
          `name it in a route, or annotate an Ingress with ${ANNOTATION}: ${id}`,
          'warning',
        );
    }
  },
};

/** Traefik turns everything but letters and digits into hyphens. */
function idOf(namespace: string, name: string): string {
  return `${namespace}-${name}`.split(/[^a-z\d]+/i).join('-') + PROVIDER;
}

function checkUnknownId(
  inventory: Inventory,
  report: Report,
  from: Field,
  id: string,
  candidates: readonly string[],
): void {
  const [name, provider] = id.split('@');
  if (provider !== undefined && !provider.startsWith('kubernetes')) return;
  // Namespace and name may both hold hyphens, so any hyphen may be the one between them.
  const splits = Array.from(name.matchAll(/-/g), ({ index }) => [name.slice(0, index), name.slice(index + 1)]);
  const runTime = inventory.shared(RunTime.of);
  const isWellFormed = id.endsWith(PROVIDER) && splits.length > 0 && !name.includes('/');
  if (
    isWellFormed &&
    splits.some(
      ([namespace, rest]) =>
        inventory.isDeclared('Middleware', namespace, rest) || runTime.provides('Middleware', namespace, rest),
    )
  )
    return;

  const likely = candidates.find((other) => `-${other}`.endsWith(`-${name.replace('/', '-')}${PROVIDER}`));
  const isCertain =
    !isWellFormed ||
    likely !== undefined ||
    splits.every(([namespace]) => severityOfAbsence(inventory, 'Middleware', namespace) === 'error');
  const match =
    likely ??
    closest(
      name,
      candidates.map((other) => other.slice(0, -PROVIDER.length)),
    )?.concat(PROVIDER);
  const fix = match
    ? `did you mean ${match}?`
    : `write it as NAMESPACE-NAME${PROVIDER}, and add the Middleware or declare it as existing`;
  report(
    from,
    `names ${id}, which is no known Middleware, so Traefik answers 404`,
    fix,
    isCertain ? 'error' : 'warning',
  );
}
