// Generators put a hash of the content into a name, so that any edit looks like one object going and another coming.

import { groupBy } from '../../base/data';
import { identityOf } from '../../model/object';
import { diffFields } from './fields';
import type { ObjectChange } from './objects';

/** Our own hashes, and Kustomize's, whose alphabet spells no word. */
const HASHED = /^((?:ConfigMap|Secret|Job\.batch) .+)-(?:[\da-f]{10}|[24-9bcdfghkmt]{10})$/;

/** Each such pair becomes one change, which shows the edit. */
export function withSuccessors(changes: readonly ObjectChange[]): ObjectChange[] {
  const stemOf = (change: ObjectChange): unknown =>
    (change.type !== 'changed' && HASHED.exec(identityOf(change.object))?.[1]) || change;
  return [...groupBy(changes, stemOf).values()].flatMap((group): ObjectChange[] => {
    const [before, object] = ['removed', 'added'].map((type) => group.find((change) => change.type === type)?.object);
    if (!before || !object || group.length > 2) return group;
    const fields = diffFields(before, object).map((field) => ({ ...field, immutable: false }));
    return [{ type: 'changed', before, object, fields, isReplaced: object.kind === 'Job' }];
  });
}
