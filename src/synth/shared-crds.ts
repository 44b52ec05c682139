// Several sources may bring the same CRD, as two releases of one chart do.

import { isDeepStrictEqual } from 'node:util';
import { formatPath, getPath, groupBy, isRecord, type FieldPath } from '../base/data';
import { formatPlace, type Finding } from '../base/errors/finding';
import { toJsonText } from '../base/json';
import { errorIn, isCrd, type KubeObject, type Resource } from '../model/object';
import { digestOfSpec } from '../model/parts';
import type { Unit } from '../model/units';

const MAX_SHOWN = 4;
const MAX_VALUE_LENGTH = 50;

interface Copy {
  readonly unit: Unit;
  readonly resource: Resource;
}

/** Leaves one copy of each CRD in the units: the bootstrap's, or else the first. Copies that differ are errors. */
export function shareCrds(units: readonly Unit[]): Finding[] {
  const copies = units
    .toSorted((a, b) => Number(b.delivery === 'bootstrap') - Number(a.delivery === 'bootstrap'))
    .flatMap((unit) => unit.resources.flatMap((resource) => (isCrd(resource.object) ? { unit, resource } : [])));
  return [...groupBy(copies, ({ resource }) => resource.object.metadata.name).values()].flatMap(([kept, ...others]) =>
    others.flatMap((other) => {
      const { unit, resource } = other;
      unit.resources = unit.resources.toSpliced(unit.resources.lastIndexOf(resource), 1);
      const paths = differencesOf(kept.resource.object, resource.object);
      return paths.length === 0 ? [] : [conflict(kept, other, paths)];
    }),
  );
}

function differencesOf(a: KubeObject, b: KubeObject): FieldPath[] {
  const hasSameSpec = isRecord(a.spec) && isRecord(b.spec) && digestOfSpec(a.spec) === digestOfSpec(b.spec);
  return hasSameSpec ? differences({ ...a, spec: 0 }, { ...b, spec: 0 }, []) : differences(a, b, []);
}

function differences(a: unknown, b: unknown, path: FieldPath): FieldPath[] {
  const keys = keysOf(a, b);
  if (!keys) return isDeepStrictEqual(a ?? null, b ?? null) ? [] : [path];
  return keys.flatMap((key) => differences(getPath(a, [key]), getPath(b, [key]), [...path, key]));
}

function keysOf(a: unknown, b: unknown): FieldPath | undefined {
  if (Array.isArray(a) && Array.isArray(b)) return [...(a.length > b.length ? a : b).keys()];
  return isRecord(a) && isRecord(b) ? Object.keys({ ...a, ...b }) : undefined;
}

function conflict(kept: Copy, other: Copy, paths: readonly FieldPath[]): Finding {
  const show = ({ resource }: Copy, path: FieldPath): string => {
    const text = toJsonText(getPath(resource.object, path)) ?? 'missing';
    return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}...` : text;
  };
  const isProse = (path: FieldPath): number => Number(path.at(-1) === 'description');
  const shown = paths
    .toSorted((a, b) => isProse(a) - isProse(b))
    .slice(0, MAX_SHOWN)
    .map((path) => `${formatPath(path)} is ${show(other, path)} here and ${show(kept, path)} there`);
  if (paths.length > MAX_SHOWN) shown.push(`and ${paths.length - MAX_SHOWN} more`);
  const place = kept.resource.locate();
  const { kind, metadata } = other.resource.object;
  return errorIn(
    other.resource,
    `differs from the one of ${kept.unit.name}${place ? ` at ${formatPlace(place)}` : ''}: ${shown.join('; ')}`,
    `use the same version in both, or drop the older with .remove({ kind: '${kind}', name: '${metadata.name}' })`,
  );
}
