// A key is dead if the chart does not declare it, no template can read it, and neither removing nor changing it alters the render.

import { getPath, isRecord, setKey, type Data, type FieldPath } from '../../../base/data';
import type { KubeObject } from '../../../model/object';
import { readsWith, snippetsIn, type ChartProfile } from '../chart/profile';
import type { StagedChart } from '../chart/staged';
import type { Job, ValueProblem } from '../job';
import { verdictOn, type Reads } from '../template/reads';
import { childrenOf, isAllowedUnused } from '../values';
import { together, type Work } from '../work';
import { isSame, type Probe } from './compare';
import { likelyKey } from './likely-key';
import { describeShape } from './shapes';

/** A part of the values, of which no template reads anything. */
interface Suspect {
  readonly path: FieldPath;
  /** It is a list or map where the chart has a switch. The chart takes it for true, so removing it proves nothing. */
  readonly isMisshapen?: boolean;
}

export function* deadValues(
  job: Job,
  chart: StagedChart,
  objects: readonly KubeObject[],
  probe: Probe,
): Work<ValueProblem[]> {
  const { profile } = chart;
  const suspectsBy = (reads: Reads): Suspect[] =>
    childrenOf(job.values, []).flatMap(([value, path]) => suspectsIn(value, path, { ...profile, reads }, job));
  let suspects = suspectsBy(profile.reads);
  const snippets = suspects.length > 0 ? snippetsIn([job.values, job.ownValues]) : [];
  if (snippets.length > 0) suspects = suspectsBy(readsWith(chart.files, snippets));

  // The common case takes two renders however many keys there are. A group that has an effect is halved.
  function* deadAmong(group: readonly Suspect[]): Work<Suspect[]> {
    if (group.length === 0) return [];
    const removable = group.filter(({ isMisshapen }) => !isMisshapen);
    const variants = [edited(job.values, group, changed), edited(job.values, removable, () => undefined)];
    const renders = yield* together(variants.map((values) => probe({ ...job, values })));
    if (renders.every((other) => isSame(objects, other))) return [...group];
    const halves = group.length === 1 ? [] : [group.slice(0, group.length >> 1), group.slice(group.length >> 1)];
    return (yield* together(halves.map(deadAmong))).flat();
  }

  const where = `chart ${profile.name} ${profile.version}`;
  return (yield* deadAmong(suspects)).map(({ path, isMisshapen }) => {
    if (!isMisshapen) return { path, message: `has no effect in ${where}`, fix: likelyKey(path, job.values, profile) };
    const expected = describeShape(getPath(profile.declared, path));
    return {
      path,
      message: `is ${describeShape(getPath(job.values, path))}, but ${where} takes ${expected} there and ignores what is in it`,
      fix: `use ${expected}`,
    };
  });
}

/** The highest undeclared keys at or below `path` that hold nothing which a template can read. */
function suspectsIn(value: unknown, path: FieldPath, profile: ChartProfile, job: Job): Suspect[] {
  if (isAllowedUnused(job, path)) return [];
  const declared = declaredAt(profile.declared, path);
  const isUnread = holdsNothingRead(value, path, profile);
  const children = childrenOf(value, path);
  if (isUnread && children.length > 0 && ['boolean', 'number'].includes(typeof declared))
    return [{ path, isMisshapen: true }];
  // A declared list is one value, unless templates look into its items.
  if (isUnread && Array.isArray(declared) && verdictOn(profile.reads, [...path, 0]) === 'unread') return [];
  if (isUnread && declared === undefined && typeof path.at(-1) === 'string' && !holdsAllowedKey(value, path, job))
    return [{ path }];
  return children.flatMap(([item, inner]) => suspectsIn(item, inner, profile, job));
}

function holdsAllowedKey(value: unknown, path: FieldPath, job: Job): boolean {
  return (
    isAllowedUnused(job, path) || childrenOf(value, path).some(([item, inner]) => holdsAllowedKey(item, inner, job))
  );
}

function holdsNothingRead(value: unknown, path: FieldPath, profile: ChartProfile): boolean {
  const children = childrenOf(value, path);
  if (children.length > 0) return children.every(([item, inner]) => holdsNothingRead(item, inner, profile));
  const verdict = verdictOn(profile.reads, path);
  return verdict === 'unread' || (verdict === 'maybe' && !isPlausible(path, profile));
}

/** Where tracing lost track, a key gets the benefit of the doubt if templates know its name or the chart leaves its parent open. */
function isPlausible(path: FieldPath, { declared, words }: ChartProfile): boolean {
  const depth = path.findIndex((_step, index) => declaredAt(declared, path.slice(0, index + 1)) === undefined);
  if (depth < 0 || words.has(String(path[depth]))) return true;
  const parent = declaredAt(declared, path.slice(0, depth));
  return depth > 0 && typeof parent !== 'boolean' && (!isRecord(parent) || Object.keys(parent).length === 0);
}

/** A subchart's `global` is the parent's too. */
function declaredAt(declared: Data, path: FieldPath): unknown {
  const globalAt = path.indexOf('global');
  const own = getPath(declared, path);
  return own === undefined && globalAt > 0 && isRecord(getPath(declared, path.slice(0, globalAt + 1)))
    ? getPath(declared, path.slice(globalAt))
    : own;
}

function edited(values: Data, suspects: readonly Suspect[], change: (value: unknown) => unknown): Data {
  const copy = structuredClone(values);
  for (const { path } of suspects)
    setKey(getPath(copy, path.slice(0, -1)) as Data, String(path.at(-1)), change(getPath(copy, path)));
  return copy;
}

/** Another value of the same type in every leaf. */
function changed(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(changed) : ['x'];
  if (isRecord(value))
    return Object.fromEntries(
      Object.keys(value).length > 0 ? Object.entries(value).map(([key, item]) => [key, changed(item)]) : [['x', 'x']],
    );
  return typeof value === 'boolean' ? !value : typeof value === 'number' ? value + 1 : `x${value ?? ''}`;
}
