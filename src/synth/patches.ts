import { mapLeaves } from '../base/data';
import { ArgosmithError, InputError, messageOf, type Finding } from '../base/errors/finding';
import { suggest } from '../base/errors/suggest';
import { resourcesIn } from '../model/manifests';
import { describe, describeSelector, matches, type KubeObject, type Resource } from '../model/object';
import type { Patch } from '../model/program';
import { Secret } from '../model/secret';
import type { Unit } from '../model/units';

/** Changes the objects of these units that the patch selects. It is an error if there is none. */
export function applyPatch(patch: Patch, units: readonly Unit[]): Finding[] {
  const isSelected = ({ object }: Resource): boolean => matches(object, patch.selector);
  const all = units.flatMap(({ resources }) => resources);
  if (!all.some(isSelected)) return [matchesNothing(patch, all)];

  const sealed = all.find((resource) => resource.sealed && isSelected(resource));
  if (sealed) {
    const message = `${describe(sealed.object)} is SOPS-encrypted, and any change breaks its MAC`;
    return [errorOf(patch, message, 'edit its file with sops')];
  }
  for (const unit of units)
    unit.resources = unit.resources.map((resource) => (isSelected(resource) ? patched(resource, patch) : resource));
  return [];
}

function patched({ object, locate }: Resource, patch: Patch): Resource {
  const draft = mapLeaves(object, (leaf) => leaf) as KubeObject;
  try {
    patch.change(draft);
  } catch (error) {
    if (error instanceof ArgosmithError) throw error;
    const message = `the patch of ${describe(object)} failed: ${messageOf(error)}`;
    throw new InputError(errorOf(patch, message, 'check that the fields it reads exist'));
  }
  const value = mapLeaves(draft, (leaf) => (leaf instanceof Secret ? String(leaf) : leaf));
  return resourcesIn({ value, locate })[0];
}

function matchesNothing(patch: Patch, resources: readonly Resource[]): Finding {
  const { selector } = patch;
  const objects = resources.map(({ object }) => object);
  const names = objects.filter(({ kind }) => kind === selector.kind).map(({ metadata }) => metadata.name);
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  const fix = names.length > 0 ? suggest(selector.name ?? '', names) : suggest(selector.kind, kinds);
  return errorOf(patch, `the patch for ${describeSelector(selector)} matches no object`, fix);
}

function errorOf({ subject, locate }: Patch, message: string, fix: string): Finding {
  return { severity: 'error', subject, place: locate(), message, fix };
}
