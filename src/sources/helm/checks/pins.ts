// The values through which a user can most likely fix a field that a chart makes anew on each run.

import { formatPath, mapLeaves, type Data, type FieldPath } from '../../../base/data';
import { isSecret } from '../../../model/object';
import type { StagedChart } from '../chart/staged';
import type { Job } from '../job';
import type { Rendered } from '../read-output';
import { Judge } from '../template/condition';
import { readsAt } from '../template/reads';
import { valuesSeen } from './compare';

const MAX_PINS = 3;

/**
 * A choice that leads the object's template to a volatile call comes first, as in `method: helm`. Then the empty values
 * that lead there or stand beside the call, and for a Secret the empty defaults that are named like its key.
 */
export function pinsFor({ object, source }: Rendered, field: FieldPath, job: Job, chart: StagedChart): string[] {
  const { declared } = chart.profile;
  const { reads, volatileCalls } = chart.trace();
  const valueAt = valuesSeen(job, declared);
  const judge = new Judge({ valueAt, apis: job.apiVersions, file: source.slice(source.indexOf('/') + 1) });
  const calls = volatileCalls.filter(({ condition }) => judge.holds(condition) !== false);
  const grounds = calls.flatMap(({ condition }) => judge.grounds(condition));

  const choices = grounds.flatMap(({ about, holds }) => {
    if (about.kind !== 'value' || !about.equals || !holds) return [];
    const literals = readsAt(reads, about.path).flatMap((some) => [...(some.literals ?? [])]);
    const others = [...new Set(literals)].filter((text) => text !== about.equals).map((text) => `'${text}'`);
    return formatPath(about.path) + (others.length > 0 ? `: ${others.join(' or ')}` : '');
  });
  const unset = [
    ...calls.flatMap(({ beside }) => beside),
    ...grounds.flatMap(({ about, holds }) => (about.kind === 'value' && !holds ? [about.path] : [])),
  ].filter((path) => (valueAt(path) ?? '') === '');

  const words = String(field.at(-1))
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const likeness = (key: string): number => words.filter((word) => lastOf(key).includes(word)).length;
  const subchart = Array.from(source.matchAll(/\/charts\/([^/]+)/g), ([, name]) => `${name}.`).join('');
  const alike = (isSecret(object) ? blanksIn(declared) : []).filter(
    (key) => key.startsWith(subchart) && (words.includes(lastOf(key)) || key.endsWith('auth.existingSecret')),
  );
  const near = unset.map(formatPath);
  const empty = (near.length > 0 ? near : alike.sort((a, b) => a.length - b.length)).sort(
    (a, b) => likeness(b) - likeness(a),
  );
  return [...new Set([...choices, ...empty])].slice(0, MAX_PINS);
}

function lastOf(key: string): string {
  return key.slice(key.lastIndexOf('.') + 1).toLowerCase();
}

function blanksIn(declared: Data): string[] {
  const blanks: string[] = [];
  mapLeaves(declared, (leaf, path) => leaf === '' && blanks.push(formatPath(path)));
  return blanks;
}
