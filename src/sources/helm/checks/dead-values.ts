// A key is dead if the chart does not declare it, no template can read it, and neither removing nor changing it alters
// the render.

import { getPath, isRecord, type Data, type FieldPath } from '../../../base/data';
import type { ChartTrace } from '../chart/profile';
import { snippetsIn } from '../chart/snippets';
import type { ValueProblem } from '../job';
import type { Outline } from '../outline';
import { verdictOn } from '../template/reads';
import { childrenOf, isAllowedUnused } from '../values';
import { passing, rendersAlike, type Change, type Trial } from './compare';
import { likelyKey } from './likely-key';
import { describeShape } from './shapes';

/** What is known of a chart's keys. */
type Keys = ChartTrace & { readonly declared: Data };

/** A part of the values, of which no template reads anything. */
interface Suspect {
  readonly path: FieldPath;
  /** It is a list or map where the chart has a switch. The chart takes it for true, so removing it proves nothing. */
  readonly isMisshapen?: boolean;
}

export function deadValues(trial: Trial): ValueProblem[] {
  const { job, chart } = trial;
  const { profile } = chart;
  if (isAllDeclared(job.values, profile.declared)) return [];
  const keysWith = (snippets?: string[]): Keys => ({ ...chart.trace(snippets), declared: profile.declared });
  const suspectsBy = (keys: Keys, outline: Outline): Suspect[] =>
    childrenOf(outline.values, []).flatMap(([value, path]) => suspectsIn(value, path, keys, outline));
  let suspects = chart.concluded('dead values', job, (outline) => suspectsBy(keysWith(), outline));
  // The user's own templates can only read more, and only what they name.
  const snippets = snippetsIn([job.values, job.ownValues]).filter((snippet) => /Values|include|template/.test(snippet));
  if (suspects.length > 0 && snippets.length > 0) suspects = suspectsBy(keysWith(snippets), job);

  // The common case takes two renders however many keys there are.
  const dead = passing(suspects, (group) => {
    const removable = group.filter(({ isMisshapen }) => !isMisshapen);
    return [
      group.map(({ path }): Change => [path, another(getPath(job.values, path))]),
      removable.map(({ path }): Change => [path, undefined]),
    ].every((changes) => rendersAlike(trial, changes));
  });
  const where = `chart ${profile.name} ${profile.version}`;
  return dead.map(({ path, isMisshapen }) => {
    if (!isMisshapen)
      return { path, message: `has no effect in ${where}`, fix: likelyKey(path, job.values, keysWith()) };
    const given = describeShape(getPath(job.values, path));
    const expected = describeShape(getPath(profile.declared, path));
    return {
      path,
      message: `is ${given}, but ${where} takes ${expected} there and ignores what is in it`,
      fix: `use ${expected}`,
    };
  });
}

/** Then no trace is needed. */
function isAllDeclared(value: unknown, declared: unknown): boolean {
  const children = childrenOf(value, []);
  return declared !== undefined && children.every(([item, key]) => isAllDeclared(item, getPath(declared, key)));
}

/** The highest undeclared keys at or below `path` that hold nothing which a template can read. */
function suspectsIn(value: unknown, path: FieldPath, keys: Keys, job: Outline): Suspect[] {
  if (isAllowedUnused(job, path)) return [];
  const declared = declaredAt(keys.declared, path);
  const isUnread = holdsNothingRead(value, path, keys);
  const children = childrenOf(value, path);
  if (isUnread && children.length > 0 && ['boolean', 'number'].includes(typeof declared))
    return [{ path, isMisshapen: true }];
  // A declared list is one value, unless templates look into its items.
  if (isUnread && Array.isArray(declared) && verdictOn(keys.reads, [...path, 0]) === 'unread') return [];
  if (isUnread && declared === undefined && typeof path.at(-1) === 'string' && !holdsAllowedKey(value, path, job))
    return [{ path }];
  return children.flatMap(([item, inner]) => suspectsIn(item, inner, keys, job));
}

function holdsAllowedKey(value: unknown, path: FieldPath, job: Outline): boolean {
  return (
    isAllowedUnused(job, path) || childrenOf(value, path).some(([item, inner]) => holdsAllowedKey(item, inner, job))
  );
}

function holdsNothingRead(value: unknown, path: FieldPath, keys: Keys): boolean {
  const children = childrenOf(value, path);
  if (children.length > 0) return children.every(([item, inner]) => holdsNothingRead(item, inner, keys));
  const verdict = verdictOn(keys.reads, path);
  return verdict === 'unread' || (verdict === 'maybe' && !isPlausible(path, keys));
}

/**
 * Where tracing lost track, a key gets the benefit of the doubt if templates know its name or the chart leaves its
 * parent open.
 */
function isPlausible(path: FieldPath, { declared, words }: Keys): boolean {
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

/** Another value of the same type in every leaf. */
function another(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(another) : ['x'];
  if (isRecord(value))
    return Object.fromEntries(
      Object.keys(value).length > 0 ? Object.entries(value).map(([key, item]) => [key, another(item)]) : [['x', 'x']],
    );
  return typeof value === 'boolean' ? !value : typeof value === 'number' ? value + 1 : `x${value ?? ''}`;
}
