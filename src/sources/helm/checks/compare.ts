import { deepMerge, getPath, isRecord, setKey, type Data, type FieldPath } from '../../../base/data';
import type { KubeObject } from '../../../model/object';
import type { StagedChart } from '../chart/staged';
import type { Job, JobValues } from '../job';

/** Stands in a field that differs between runs, until a patch gives it a value. It passes as a name and as base64. */
export const UNSTABLE = 'argosmith0differs0between0runs00';

/** Renders the release with other values. Undefined if helm refuses them. */
export type Probe = (values: JobValues) => readonly KubeObject[] | undefined;

/** A release as it rendered, for a check to look at and to try other values on. */
export interface Trial {
  readonly job: Job;
  readonly chart: StagedChart;
  readonly objects: readonly KubeObject[];
  readonly probe: Probe;
}

/** A key of the user's values, and another value for it. Undefined removes it. */
export type Change = readonly [path: FieldPath, value: unknown];

/**
 * The paths at which two renders differ. A map or list with other keys differs as a whole, and an unstable field of
 * `base` equals anything.
 */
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

export function rendersAlike({ job, objects, probe }: Trial, changes: readonly Change[]): boolean {
  return changes.length === 0 || isSame(objects, probe(changed(job, changes)));
}

export function changed({ values, ownValues }: JobValues, changes: readonly Change[]): JobValues {
  const copy = structuredClone(values);
  for (const [path, value] of changes) setKey(getPath(copy, path.slice(0, -1)) as Data, String(path.at(-1)), value);
  return { values: copy, ownValues };
}

/** Those that pass a test which takes renders. They are tried together, and a group that fails is halved. */
export function passing<T>(group: readonly T[], test: (group: readonly T[]) => boolean): T[] {
  if (group.length === 0 || test(group)) return [...group];
  const half = group.length >> 1;
  return half === 0 ? [] : [...passing(group.slice(0, half), test), ...passing(group.slice(half), test)];
}

/** The values as templates see them. A subchart's `global` is that of the root, over its own defaults. */
export function valuesSeen(job: JobValues, declared: Data): (path: FieldPath) => unknown {
  const merged = deepMerge(declared, job.values, job.ownValues);
  return (path) =>
    (path.includes('global') ? getPath(merged, path.slice(path.indexOf('global'))) : undefined) ??
    getPath(merged, path);
}
