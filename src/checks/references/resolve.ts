import { groupBy } from '../../base/data';
import type { Finding } from '../../base/errors/finding';
import { closest } from '../../base/errors/suggest';
import { describeSelector } from '../../model/object';
import type { Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import type { Report } from '../rule';
import { isAlwaysThere } from './makers';
import { RunTime } from './run-time';

/** Keeps the cost of a suggestion, or of comparing with each variant of an object, from growing with the input. */
export const MAX_CANDIDATES = 100;

export interface Reference {
  /** The field that holds the name. */
  readonly from: Field;
  /** `Secret`, `Deployment.apps` */
  readonly groupKind: string;
  /** @default the text of `from` */
  readonly name?: string;
  /** Empty for a cluster-scoped kind. @default that of the object that refers */
  readonly namespace?: string;
  /** The object's absence stops nothing. */
  readonly isWeak?: boolean;
}

/** The objects that a reference leads to. If there are none, and nothing else is known to make one, it is reported. */
export function resolve(inventory: Inventory, report: Report, reference: Reference): readonly Field[] {
  const { from, groupKind, name = from.text, namespace = inventory.namespaceOf(from), isWeak } = reference;
  if (name === '') return [];
  const found = inventory.find(groupKind, namespace, name);
  if (found.length > 0) return found.length > MAX_CANDIDATES ? [] : found;
  const [kind] = groupKind.split('.');
  if (
    isAlwaysThere(kind, name) ||
    inventory.isDeclared(kind, namespace, name) ||
    inventory.shared(RunTime.of).provides(kind, namespace, name)
  )
    return found;

  const { byNamespace, byName } = inventory.shared(neighbours);
  const likely = closest(name, byNamespace.get(`${kind} ${namespace}`)?.slice(0, MAX_CANDIDATES).map(nameOf) ?? []);
  const elsewhere = byName
    .get(`${kind} ${name}`)
    ?.slice(0, 2)
    .map((other) => inventory.namespaceOf(other))
    .find((other) => other !== namespace);
  const hint = likely
    ? `did you mean ${likely}? Or add it`
    : elsewhere
      ? `there is one in the namespace ${elsewhere}; add one to this namespace`
      : 'add it';
  const cause = `names ${describeSelector({ kind, namespace, name })}, which is not in ${inventory.input.app ? 'the app' : 'the input'}`;
  report(
    from,
    cause,
    `${hint}, or ${howToDeclare(inventory, kind, namespace, name)}`,
    isWeak ? 'warning' : severityOfAbsence(inventory, kind, namespace),
  );
  return [];
}

export function severityOfAbsence(inventory: Inventory, kind: string, namespace: string): Finding['severity'] {
  return inventory.input.app && !inventory.shared(RunTime.of).mayProvide(kind, namespace) ? 'error' : 'warning';
}

/**
 * Published charts often hold a binding or Service for a part that is switched off. It does no harm, and the user
 * cannot edit it.
 */
export function isFromHelm({ resource }: Field): boolean {
  return resource.object.metadata.labels?.['app.kubernetes.io/managed-by'] === 'Helm';
}

export function howToDeclare(inventory: Inventory, kind: string, namespace: string, name: string): string {
  if (!inventory.input.app) return `declare it with --existing ${[kind, namespace, name].filter(Boolean).join('/')}`;
  return `declare it in the app's props: existing: [{ kind: '${kind}', ${namespace ? `namespace: '${namespace}', ` : ''}name: '${name}' }]`;
}

function neighbours(inventory: Inventory): Record<'byNamespace' | 'byName', Map<string, Field[]>> {
  const by = (part: (root: Field) => string): Map<string, Field[]> =>
    groupBy(inventory.objects, (root) => `${root.resource.object.kind} ${part(root)}`);
  return { byNamespace: by((root) => inventory.namespaceOf(root)), byName: by(nameOf) };
}
