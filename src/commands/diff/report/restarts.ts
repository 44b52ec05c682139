// Which workloads get new pods, and why.

import { getPath } from '../../../base/data';
import { isBuiltIn } from '../../../model/kinds';
import { describe, groupKindOf, type KubeObject } from '../../../model/object';
import { formatSteps, type FieldChange } from '../fields';
import type { ObjectChange } from '../objects';
import { isImageChange } from './images';
import { some, type Entry } from './model';
import { isChecksum } from './repeats';

const ROLLS_OUT = new Set(['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'Rollout.argoproj.io']);
const REASONS_SHOWN = 6;

export function restartEntries(changes: readonly ObjectChange[]): Entry[] {
  return changes.flatMap((change): Entry[] => {
    const note = noteOn(change);
    return note ? [{ topic: 'restart', type: 'changed', subject: describe(change.object), note }] : [];
  });
}

function noteOn({ object, fields, isReplaced }: ObjectChange): string | undefined {
  if (isReplaced && object.kind === 'Job') return 'is made anew, and runs again';
  if (!ROLLS_OUT.has(groupKindOf(object)))
    return !isBuiltIn(object) && fields.some(isImageChange) ? 'for image, through its operator' : undefined;
  const reasons = new Set(fields.filter(({ path }) => path[0] === 'spec' && path[1] === 'template').map(reasonOf));
  if (reasons.size === 0) return undefined;
  const ordered = [...reasons].sort((a, b) => Number(b === 'image') - Number(a === 'image'));
  const isOnlyMetadata = ordered.every((reason) => reason === 'labels' || reason === 'annotations');
  return `${isOnlyMetadata ? 'only ' : ''}for ${some(ordered, REASONS_SHOWN)}${mannerOf(object)}`;
}

/** The field of the pod or of its container that changed. */
function reasonOf({ path }: FieldChange): string {
  const [part, field, container, inner] = path.slice(2);
  if (isChecksum(path)) return 'configuration (by its checksum)';
  if (field === 'containers' || field === 'initContainers')
    return typeof inner === 'string' ? inner : formatSteps(container === undefined ? [field] : [field, container]);
  return String(field ?? part ?? 'template');
}

function mannerOf(object: KubeObject): string {
  const type = getPath(object, ['spec', 'updateStrategy', 'type']) ?? getPath(object, ['spec', 'strategy', 'type']);
  if (type === 'OnDelete') return '; each pod only once it is deleted (OnDelete)';
  return type === 'Recreate' ? '; all pods stop first (Recreate)' : '';
}
