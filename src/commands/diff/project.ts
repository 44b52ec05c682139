// A live object holds defaults, status and what controllers added. Only the part that an apply would touch is compared.

import { getPath, isRecord, setKey, type Data } from '../../base/data';
import { isBuiltIn } from '../../model/kinds';
import type { KubeObject } from '../../model/object';
import { parseQuantity } from '../../model/quantity';
import { byName } from './fields';
import { LAST_APPLIED, withMergedData } from './objects';

/** Argo CD adds one of these to what it applies. */
const TRACKING = new Set([
  'argocd.argoproj.io/tracking-id',
  'argocd.argoproj.io/installation-id',
  'argocd.argoproj.io/instance',
]);
/** Fields below these hold quantities, which the API server rewrites: 0.5 becomes 500m. */
const HOLDS_QUANTITIES = new Set([
  'limits',
  'requests',
  'hard',
  'capacity',
  'overhead',
  'sizeLimit',
  'target',
  'divisor',
]);

interface Context {
  readonly isBuiltIn: boolean;
  readonly inQuantity: boolean;
}

/** The fields of `live` that `wanted` or the last apply set, spelt as in `wanted` where they mean the same. */
export function appliedPartOf(live: KubeObject, wanted: KubeObject): KubeObject {
  const part = project(live, withMergedData(wanted), lastAppliedOf(live), {
    isBuiltIn: isBuiltIn(live),
    inQuantity: false,
  }) as KubeObject;
  // The API server ignores a status that is applied, and a controller fills in aggregated rules.
  return { ...part, status: wanted.status, ...(wanted.aggregationRule ? { rules: wanted.rules } : {}) };
}

function lastAppliedOf(live: KubeObject): unknown {
  try {
    return JSON.parse(live.metadata.annotations?.[LAST_APPLIED] ?? '');
  } catch {
    return undefined;
  }
}

function project(live: unknown, wanted: unknown, applied: unknown, context: Context): unknown {
  if (live === undefined || live === null) return isZero(wanted) ? wanted : undefined;
  // Null asks for the server's default.
  if (wanted === null && (applied === undefined || applied === null)) return null;
  if (isRecord(live)) return projectRecord(live, wanted, applied, context);
  if (Array.isArray(live))
    return Array.isArray(wanted) ? projectList(live, wanted, Array.isArray(applied) ? applied : [], context) : live;
  const isSame =
    typeof wanted === 'bigint' ? Number(wanted) === live : context.inQuantity && isSameQuantity(live, wanted);
  // In a built-in kind, an empty string asks for the default too.
  return isSame || (context.isBuiltIn && wanted === '' && applied === '') ? wanted : live;
}

function projectRecord(live: Data, wanted: unknown, applied: unknown, context: Context): Data | undefined {
  const keysOf = (value: unknown): string[] => (isRecord(value) ? Object.keys(value) : []);
  const part: Data = {};
  for (const key of new Set([...keysOf(wanted), ...keysOf(applied).filter((name) => !TRACKING.has(name))])) {
    const inner = { ...context, inQuantity: context.inQuantity || HOLDS_QUANTITIES.has(key) };
    const value = project(getPath(live, [key]), getPath(wanted, [key]), getPath(applied, [key]), inner);
    if (value !== undefined) setKey(part, key, value);
  }
  return wanted === undefined && Object.keys(part).length === 0 ? undefined : part;
}

function projectList(live: unknown[], wanted: unknown[], applied: unknown[], context: Context): unknown[] {
  const [liveItems, wantedItems, appliedItems] = [live, wanted, applied].map(byName);
  if (!liveItems || !wantedItems)
    return live.map((item, index) =>
      index < wanted.length ? project(item, wanted[index], applied[index], context) : item,
    );
  return [...liveItems].flatMap(([name, item]) => {
    if (wantedItems.has(name)) return [project(item, wantedItems.get(name), appliedItems?.get(name), context)];
    // kubectl merges the named lists of built-in kinds, and replaces those of custom ones.
    return context.isBuiltIn && !appliedItems?.has(name) ? [] : [item];
  });
}

/** Go leaves these out when it writes an object. */
function isZero(value: unknown): boolean {
  return isRecord(value) ? Object.values(value).every(isZero) : Array.isArray(value) ? value.length === 0 : !value;
}

function isSameQuantity(a: unknown, b: unknown): boolean {
  const [first, second] = [a, b].map(parseQuantity);
  return Math.abs(first - second) <= Math.abs(first) * 1e-12;
}
