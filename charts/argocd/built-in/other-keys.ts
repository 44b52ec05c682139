// Judges the values that the built-in install does not read, by the keys and defaults of the chart that it mirrors.

import { isDeepStrictEqual } from 'node:util';
import { childrenOf, closest, getPath, isRecord, type FieldPath } from 'argosmith/kit';
import type { Objection } from '../check-settings';
import { NEEDS_CHART } from '../version';

const NO_EFFECT = 'has no effect in the built-in install';

/** `siblings` are the keys beside it that the built-in install does read. */
export function objectionsToOtherKey(value: unknown, path: FieldPath, siblings: readonly string[]): Objection[] {
  const chart: unknown = require('#data/argocd-chart-keys.json');
  const standard = getPath(chart, path);
  const key = String(path.at(-1));
  if (standard === undefined) {
    const inChart = getPath(chart, path.slice(0, -1));
    const own = siblings.find((name) => name.toLowerCase() === `extra${key.toLowerCase()}`);
    const likely = own ?? closest(key, [...siblings, ...Object.keys(isRecord(inChart) ? inChart : {})]);
    const fix = likely ? `did you mean ${likely}?` : 'remove it';
    return [{ path, message: `${NO_EFFECT}, and the chart has no such key either`, fix }];
  }

  // What asks for the chart's default asks for what the built-in install does anyway.
  if (standard !== null && isDeepStrictEqual(value, standard)) return [];
  const isGroup = isRecord(standard) && Object.keys(standard).length > 0 && isRecord(value);
  if (!isGroup) return [{ path, message: NO_EFFECT, fix: `this key ${NEEDS_CHART}` }];
  // As in the chart, the keys of a feature that is off do no harm.
  if (value.enabled === false && standard.enabled === false) return [];
  return childrenOf(value, path).flatMap(([item, inner]) => objectionsToOtherKey(item, inner, []));
}
