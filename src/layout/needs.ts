// Which objects of a cluster need which others, as far as the objects show it.

import { getPath, groupBy } from '../base/data';
import { valuesAt } from '../base/patterns';
import { remember } from '../base/remember';
import { Kinds, isBuiltIn } from '../model/kinds';
import {
  describe,
  groupKindOf,
  groupOf,
  isCrd,
  isSecret,
  matches,
  type KubeObject,
  type Resource,
} from '../model/object';
import type { ClusterModel, Unit } from '../model/units';
import { aliasesOf, podOf, referencesOf, type Reference } from './references';

/** An object and its chart. */
export interface Part {
  readonly unit: Unit;
  readonly resource: Resource;
}

export interface Need {
  readonly from: Part;
  readonly to: Part;
  /** It is not enough that `to` exists: a program has to act for it. */
  readonly isActive: boolean;
  /** The chart of `from` does its work without it, so it is met first only where nothing speaks against that. */
  readonly isSoft: boolean;
}

/** The needs of each object that has any. */
export type Needs = ReadonlyMap<Resource, readonly Need[]>;

export function reasonFor({ from, to }: Need): string {
  return `${describe(from.resource.object)} needs ${describe(to.resource.object)}`;
}

export function hardNeedsOf(resource: Resource, needs: Needs): Need[] {
  return needs.get(resource)?.filter(({ isSoft }) => !isSoft) ?? [];
}

/** The hard needs of these objects, those of what they need, and so on. */
export function closureOf(start: Iterable<Resource>, needs: Needs): Need[] {
  const reached = new Set(start);
  const found: Need[] = [];
  for (const resource of reached) {
    for (const need of hardNeedsOf(resource, needs)) {
      found.push(need);
      reached.add(need.to.resource);
    }
  }
  return found;
}

/** `isLocal` tells a Secret that kubectl applies whichever chart has it. */
export function needsOf({ units, settings }: ClusterModel, isLocal: (part: Part) => boolean): Needs {
  const parts = units.flatMap((unit) => unit.resources.map((resource) => ({ unit, resource })));
  const providers = new Providers(parts);
  const isGiven = ({ groupKind, namespace, name }: Reference): boolean =>
    settings.existing.some((selector) =>
      matches({ apiVersion: 'v1', kind: groupKind, metadata: { namespace, name } }, selector),
    );

  const needs = parts.flatMap((from): Need[] => {
    const { object } = from.resource;
    const isAccessory = object.kind === 'Ingress' || groupOf(object) === 'monitoring.coreos.com';
    const needOf = (to: Part, isSoft = false): Need => ({
      from,
      to,
      isActive: isActive(to.resource.object),
      isSoft: isSoft || isAccessory,
    });
    const named = referencesOf(object).flatMap((reference) => {
      const to = providers.of(reference);
      if (!to || isGiven(reference) || isLocal(to)) return [];
      // An operator's own pods may name the pull secret that it makes.
      return [needOf(to, reference.isForPull && !isSecret(to.resource.object))];
    });
    const operator = isBuiltIn(object) ? [] : providers.operatorOf(object);
    return [...named, ...[...operator, ...providers.serversOf(object)].map((to) => needOf(to))];
  });
  return groupBy(needs, ({ from }) => from.resource);
}

function isActive(object: KubeObject): boolean {
  if (isCrd(object)) return conversionServiceOf(object) !== undefined;
  if (!isBuiltIn(object)) return object.kind !== 'AppProject';
  return isWebhook(object) || object.kind === 'CSIDriver' || podOf(object) !== undefined;
}

function isWebhook(object: KubeObject): boolean {
  return isBuiltIn(object) && object.kind.endsWith('WebhookConfiguration');
}

/** Those of a webhook configuration that refuse an object when they cannot be reached. */
function failClosedHooksOf(object: KubeObject): unknown[] {
  const hooks = isWebhook(object) ? valuesAt(object, 'webhooks[]') : [];
  return hooks.filter((hook) => getPath(hook, ['failurePolicy']) !== 'Ignore');
}

function conversionServiceOf(crd: KubeObject): unknown {
  return getPath(crd.spec, ['conversion', 'webhook', 'clientConfig', 'service']);
}

function keyOf({ groupKind, namespace = '', name }: Reference): string {
  return `${groupKind} ${namespace}/${name}`;
}

class Providers {
  private readonly named = new Map<string, Part>();
  private readonly operators = new Map<string, Part[]>();
  private readonly crds: ReadonlyMap<string, Part[]>;
  private readonly webhooks: readonly Part[];
  private readonly workloads: ReadonlyMap<string | undefined, Part[]>;
  private readonly kinds: Kinds;

  constructor(parts: readonly Part[]) {
    const having = (test: (object: KubeObject) => unknown): Part[] =>
      parts.filter(({ resource }) => test(resource.object));
    for (const part of parts) for (const alias of aliasesOf(part.resource.object)) this.named.set(keyOf(alias), part);
    // A Secret that is there from the start lets a pod start, whatever fills it later.
    for (const part of parts) {
      const { namespace, name } = part.resource.object.metadata;
      this.named.set(keyOf({ groupKind: groupKindOf(part.resource.object), namespace, name }), part);
    }
    this.crds = groupBy(
      having(isCrd),
      ({ resource: { object } }) => `${getPath(object.spec, ['names', 'kind'])}.${getPath(object.spec, ['group'])}`,
    );
    this.kinds = new Kinds(having(isCrd).map(({ resource }) => resource.object));
    this.webhooks = having(isWebhook);
    this.workloads = groupBy(having(podOf), ({ resource }) => resource.object.metadata.namespace);
  }

  of(reference: Reference): Part | undefined {
    return this.named.get(keyOf(reference));
  }

  /** A custom kind's CRD, and the webhooks that name its group. One for every group is a policy, not an operator. */
  operatorOf(object: KubeObject): Part[] {
    return remember(this.operators, groupKindOf(object), () => {
      const has = (rule: unknown, field: string, ...wanted: string[]): boolean =>
        valuesAt(rule, `${field}[]`).some((value) => wanted.includes(String(value)));
      const admits = (rule: unknown): boolean =>
        has(rule, 'apiGroups', groupOf(object)) &&
        has(rule, 'resources', this.kinds.pluralOf(object), '*', '*/*') &&
        has(rule, 'operations', 'CREATE', '*');
      const webhooks = this.webhooks.filter(({ resource }) =>
        valuesAt(failClosedHooksOf(resource.object), '[].rules[]').some(admits),
      );
      return [...(this.crds.get(groupKindOf(object))?.slice(0, 1) ?? []), ...webhooks];
    });
  }

  /** The workloads that answer for a webhook configuration, or convert for a CRD. */
  serversOf(object: KubeObject): Part[] {
    const services = isCrd(object)
      ? [conversionServiceOf(object) ?? []].flat()
      : valuesAt(failClosedHooksOf(object), '[].clientConfig.service');
    return (services as Omit<Reference, 'groupKind'>[]).flatMap(({ namespace, name }) => {
      const service = this.of({ groupKind: 'Service', namespace, name })?.resource.object;
      const selector = Object.entries(getPath(service, ['spec', 'selector']) ?? {});
      const selected = (this.workloads.get(namespace) ?? []).filter(
        ({ resource: { object: workload } }) =>
          !workload.kind.endsWith('Job') &&
          selector.every(([key, value]) => getPath(podOf(workload), ['metadata', 'labels', key]) === value),
      );
      // Of several, any one may be enough.
      return selector.length > 0 && selected.length === 1 ? selected : [];
    });
  }
}
