// A Job's template is immutable, so a Job that changes has to be made anew.

import { getPath } from '../base/data';
import { shortHash } from '../base/hash';
import { toJsonText } from '../base/json';
import { SYNC_OPTIONS, isHook, optionsOf, withOptions } from '../model/annotations';
import { groupKindOf, withMetadata, type Resource } from '../model/object';
import type { Unit } from '../model/units';

/** kubectl replaces nothing, so the Job's name follows its content. */
export function rerunByKubectl(resource: Resource): Resource {
  const { object } = resource;
  if (groupKindOf(object) !== 'Job.batch') return resource;
  return withMetadata(resource, {
    name: `${object.metadata.name.slice(0, 52).replace(/\.$/, '')}-${shortHash(toJsonText(object.spec ?? null))}`,
  });
}

/**
 * With `Force`, Argo CD deletes and creates an object when a change to it is refused, and only then. It makes a hook
 * anew by itself, and server-side apply does not take the option.
 */
export function rerunByArgoCd(resource: Resource, { application }: Unit): Resource {
  const { object } = resource;
  if (groupKindOf(object) !== 'Job.batch' || isHook(object) || resource.sealed) return resource;
  const options = [optionsOf(object, SYNC_OPTIONS), getPath(application, ['syncPolicy', 'syncOptions'])].flat();
  if (options.includes('ServerSideApply=true')) return rerunByKubectl(resource);
  return options.includes('Replace=true') ? resource : withOptions(resource, SYNC_OPTIONS, ['Force=true']);
}
