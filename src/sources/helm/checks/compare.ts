import { isRecord, type FieldPath } from '../../../base/data';
import type { KubeObject } from '../../../model/object';
import type { Job } from '../job';
import type { Work } from '../work';

/** Stands in a field that differs between runs, until a patch gives it a value. */
export const UNSTABLE = '<argosmith: differs between runs>';

/** Renders the release with other values. Undefined if helm refuses them. */
export type Probe = (values: Pick<Job, 'values' | 'ownValues'>) => Work<readonly KubeObject[] | undefined>;

/** The paths at which two renders differ. A map or list with other keys differs as a whole, and an unstable field of `base` equals anything. */
export function differences(base: unknown, other: unknown, path: FieldPath = []): FieldPath[] {
  if (base === other || base === UNSTABLE) return [];
  if (Array.isArray(base) && Array.isArray(other) && base.length === other.length)
    return base.flatMap((item, index) => differences(item, other[index], [...path, index]));
  if (!isRecord(base) || !isRecord(other)) return [path];
  const keys = Object.keys(base);
  if (keys.length !== Object.keys(other).length || !keys.every((key) => Object.hasOwn(other, key))) return [path];
  return keys.flatMap((key) => differences(base[key], other[key], [...path, key]));
}

export function isSame(base: readonly KubeObject[], other: readonly KubeObject[] | undefined): boolean {
  return differences(base, other).length === 0;
}
