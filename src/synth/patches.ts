import { isDeepStrictEqual } from 'node:util';
import { mapLeaves } from '../base/data';
import { ArgosmithError, InputError, messageOf, type Finding } from '../base/errors/finding';
import { suggest } from '../base/errors/suggest';
import { remember } from '../base/remember';
import { attempt } from '../model/failure';
import { resourcesIn } from '../model/manifests';
import {
  describe,
  describeSelector,
  isCrd,
  isNamespace,
  matches,
  type KubeObject,
  type Resource,
} from '../model/object';
import type { DeclaredCluster, Patch } from '../model/program';
import { Secret } from '../model/secret';
import type { Unit } from '../model/units';

/** Applies the patches of one run, the innermost first, and knows which of them found nothing. */
export class Patcher {
  private readonly used = new Set<Patch>();
  /** What a patch that is still unused could have meant. */
  private readonly passedOver = new Map<Patch, KubeObject[]>();

  /** The objects that charts made. */
  patchUnits({ charts, patches, units }: DeclaredCluster): void {
    for (const { patches: own, reach } of charts.toReversed()) {
      for (const patch of own) {
        for (const unit of reach)
          attempt(unit, () => unit.resources.flatMap((resource) => this.apply(patch, resource) ?? []));
      }
    }
    for (const patch of patches) {
      // The layout merges the declarations of a Namespace, and the patch gets the result.
      const isLater = ({ object }: Resource): boolean => patch.change !== undefined && isNamespace(object);
      for (const unit of units)
        attempt(unit, () =>
          unit.resources.flatMap((resource) => (isLater(resource) ? resource : (this.apply(patch, resource) ?? []))),
        );
    }
  }

  /** Call it after `patchUnits`. A chart's patch that has found Applications among its objects means only those. */
  generatedPatcher({ charts, patches }: DeclaredCluster): (resource: Resource, unit?: Unit) => Resource {
    const byUnit = new Map<Unit | undefined, Patch[]>();
    for (const { patches: own, reach } of charts.toReversed()) {
      const reaching = own.filter((patch) => !(patch.selector.kind && this.used.has(patch)));
      for (const unit of reach) remember(byUnit, unit, () => []).push(...reaching);
    }
    return (resource, unit) => {
      const changes = [...(byUnit.get(unit) ?? []), ...patches].filter(({ change }) => change);
      return changes.reduce((current, patch) => this.apply(patch, current) as Resource, resource);
    };
  }

  /** An error for each of these that has matched no object so far. */
  unused(patches: readonly Patch[]): Finding[] {
    const idle = [...new Set(patches)].filter((patch) => !this.used.has(patch));
    return idle.map((patch) => matchesNothing(patch, this.passedOver.get(patch) ?? []));
  }

  private apply(patch: Patch, resource: Resource): Resource | undefined {
    if (!matches(resource.object, patch.selector)) {
      if (!this.used.has(patch)) remember(this.passedOver, patch, () => []).push(resource.object);
      return resource;
    }
    this.used.add(patch);
    const result = patch.change && patched(resource, patch, patch.change);
    if (!resource.sealed) return result;
    if (isDeepStrictEqual(result?.object, resource.object)) return resource;
    const message = `${describe(resource.object)} is SOPS-encrypted, and any change breaks its MAC`;
    throw new InputError(errorOf(patch, message, 'edit its file with sops, and leave it out of this call'));
  }
}

function patched(resource: Resource, patch: Patch, change: (object: KubeObject) => unknown): Resource {
  const { object } = resource;
  const { draft, finish } = draftOf(object);
  let result: unknown;
  try {
    result = change(draft);
  } catch (error) {
    if (error instanceof ArgosmithError) throw error;
    const message = `the patch of ${describe(object)} failed: ${messageOf(error)}`;
    throw new InputError(errorOf(patch, message, 'check that the fields it reads exist'));
  }
  const { then, apiVersion, kind } = (result ?? {}) as Record<string, unknown>;
  if (typeof then === 'function')
    throw new InputError(
      errorOf(patch, 'the patch is asynchronous, so it would come too late', 'make it an ordinary function'),
    );
  if (result !== draft && apiVersion === object.apiVersion && kind === object.kind) {
    throw new InputError(
      errorOf(
        patch,
        `the patch returns a copy of ${describe(object)}, which has no effect`,
        'change the object that it is given',
      ),
    );
  }
  return { ...resource, object: resourcesIn({ value: finish(), locate: resource.locate })[0].object };
}

/** A copy to change. The spec of a CRD is large and shared between clusters, so it is copied only if it is read. */
function draftOf(object: KubeObject): { draft: KubeObject; finish(): unknown } {
  const copy = (value: unknown): KubeObject =>
    mapLeaves(value, (leaf) => (leaf instanceof Secret ? leaf.token : leaf)) as KubeObject;
  if (!isCrd(object)) {
    const draft = copy(object);
    return { draft, finish: () => copy(draft) };
  }
  const { spec, ...rest } = object;
  const draft = copy(rest);
  const settle = (value: unknown): unknown => Object.defineProperty(draft, 'spec', { value, writable: true }).spec;
  Object.defineProperty(draft, 'spec', {
    enumerable: true,
    configurable: true,
    get: () => settle(copy(spec)),
    set: settle,
  });
  const finish = (): unknown => {
    const isUnread = Object.getOwnPropertyDescriptor(draft, 'spec')?.get !== undefined;
    if (isUnread) delete draft.spec;
    return isUnread ? { ...copy(draft), spec } : copy(draft);
  };
  return { draft, finish };
}

function matchesNothing(patch: Patch, objects: readonly KubeObject[]): Finding {
  const message = `the ${patch.change ? 'patch for' : 'removal of'} ${describeSelector(patch.selector)} matches no object`;
  const { kind, name } = patch.selector;
  const ofKind = objects.filter((object) => matches(object, { kind }));
  if (kind && ofKind.length === 0)
    return errorOf(patch, message, suggest(kind, [...new Set(objects.map((object) => object.kind))]));
  const names = [...new Set(ofKind.map(({ metadata }) => metadata.name))];
  return errorOf(
    patch,
    message,
    name && !names.includes(name) ? suggest(name, names) : 'check its namespace, group and labels',
  );
}

function errorOf({ subject, locate }: Patch, message: string, fix: string): Finding {
  return { severity: 'error', subject, place: locate(), message, fix };
}
