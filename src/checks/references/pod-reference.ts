import { suggest } from '../../base/errors/suggest';
import { stepsOf } from '../../base/patterns';
import { describe } from '../../model/object';
import { IN_CONTAINERS, IN_VOLUME } from '../../model/pod-references';
import { tokenAccountOf } from '../api/config';
import { show, type Field } from '../field';
import { nameOf } from '../inventory';
import type { Report, Rule } from '../rule';
import { keysOf } from '../secret-content';
import { podsOf } from './pods';
import { resolve } from './resolve';

/** A pod cannot start without its ConfigMaps, Secrets, their keys, its claims and its ServiceAccount. */
export const podReference: Rule = {
  name: 'pod-reference',
  check(inventory, report) {
    const follow = (reference: Field, groupKind: string): void => {
      if (reference.get('optional').value === true) return;
      const targets = resolve(inventory, report, {
        from: reference.get(reference.get('secretName').isSet ? 'secretName' : 'name'),
        groupKind,
      });
      for (const key of targets.length > 0 ? [...reference.select('key'), ...reference.select('items[].key')] : [])
        checkKey(key, targets, report);
    };
    for (const pod of inventory.shared(podsOf)) {
      const spec = pod.get('spec');
      for (const { pattern, groupKind } of IN_CONTAINERS) spec.each(stepsOf(pattern), 0, follow, groupKind);
      // A StatefulSet replaces a volume that is named like one of its claim templates.
      const replaced = pod.parent?.texts('volumeClaimTemplates[].metadata.name') ?? [];
      const volumes = spec.select('volumes[]').filter((volume) => !replaced.includes(volume.get('name').text));
      for (const volume of volumes)
        for (const { pattern, groupKind } of IN_VOLUME) volume.each(stepsOf(pattern), 0, follow, groupKind);
      for (const from of volumes.flatMap((volume) => volume.select('persistentVolumeClaim.claimName')))
        resolve(inventory, report, { from, groupKind: 'PersistentVolumeClaim' });
      for (const from of spec.select('imagePullSecrets[].name'))
        resolve(inventory, report, { from, groupKind: 'Secret', isWeak: true });
      resolve(inventory, report, {
        from: spec.get(spec.get('serviceAccountName').isBlank ? 'serviceAccount' : 'serviceAccountName'),
        groupKind: 'ServiceAccount',
      });
    }
    // Kubernetes deletes a token Secret whose account is missing.
    for (const from of inventory.all('Secret').flatMap((secret) => tokenAccountOf(secret) ?? []))
      resolve(inventory, report, { from, groupKind: 'ServiceAccount' });
  },
};

function checkKey(key: Field, targets: readonly Field[], report: Report): void {
  const holds = (target: Field): boolean =>
    ['data', 'stringData', 'binaryData'].some((name) => target.entry(name).entry(key.text).value !== undefined);
  const isFilledLater = (target: Field): boolean =>
    nameOf(target) === 'argocd-secret' || tokenAccountOf(target) !== undefined;
  if (!key.text || targets.some((target) => holds(target) || isFilledLater(target))) return;
  const keys = keysOf(targets[0]);
  // An object that starts out empty is usually filled by a controller.
  const [fix, severity] =
    keys.length > 0
      ? [suggest(key.text, keys), 'error' as const]
      : ['add the key, or mark the reference optional', 'warning' as const];
  report(key, `is ${show(key)}, but ${describe(targets[0].resource.object)} has no such key`, fix, severity);
}
