import { isBuiltIn } from '../../model/kinds';
import type { Field } from '../field';
import type { Inventory } from '../inventory';

/** A Pod, or a template of pods: something with `metadata` and a pod's `spec`. */
export function podOf(root: Field): Field | undefined {
  const { object } = root.resource;
  if (root.resource.sealed) return undefined;
  const pod =
    object.kind === 'Pod'
      ? root
      : root.get(object.kind === 'CronJob' ? 'spec.jobTemplate.spec.template' : 'spec.template');
  // Of custom kinds, only a Rollout is known to use its template as it stands.
  return (isBuiltIn(object) || object.kind === 'Rollout') && pod.get('spec.containers').isSet ? pod : undefined;
}

export function podsOf({ objects }: Inventory): Field[] {
  return objects.flatMap((root) => podOf(root) ?? []);
}

export function containersOf(pod: Field): Field[] {
  return [...pod.select('spec.initContainers[]'), ...pod.select('spec.containers[]')];
}

export function commandLineOf(container: Field): Field[] {
  return [...container.select('command[]'), ...container.select('args[]')];
}
