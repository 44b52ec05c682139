// The values through which a user can most likely fix a field that a chart makes anew on each run.

import { formatPath, getPath, mapLeaves, type Data, type FieldPath } from '../../../base/data';
import { isSecret } from '../../../model/object';
import type { StagedChart } from '../chart/staged';
import type { Job } from '../job';
import type { Rendered } from '../read-output';
import { Judge } from '../template/condition';
import { readsAt } from '../template/reads';
import { valuesSeen } from './compare';

const MAX_PINS = 3;
const ANOTHER = 'another value';

/**
 * The values that would keep the object's template from every volatile call, or else from one of them: first a choice,
 * as in `method: helm`, and then those that are empty. Failing that, a Secret's are the empty defaults named like its
 * key.
 */
export function pinsFor({ object, source }: Rendered, field: FieldPath, job: Job, chart: StagedChart): string[] {
  const { declared } = chart.profile;
  const { reads, volatileCalls } = chart.trace();
  const valueAt = valuesSeen(job, declared);
  const judgeWith = (set?: FieldPath): Judge =>
    new Judge({
      valueAt: (path) => (String(path) === String(set) ? ANOTHER : valueAt(path)),
      apis: job.apiVersions,
      file: source.slice(source.indexOf('/') + 1),
    });
  const judge = judgeWith();
  const calls = volatileCalls.filter(({ condition }) => judge.holds(condition) !== false);
  const grounds = calls.flatMap(({ condition }) => judge.grounds(condition));
  const candidates = [
    ...calls.flatMap(({ beside }) => beside).filter((path) => (valueAt(path) ?? '') === ''),
    ...grounds.flatMap(({ about, holds }) => {
      if (about.kind !== 'value') return [];
      const isUnset = !holds && getPath(declared, about.path.slice(0, -1)) && (valueAt(about.path) ?? '') === '';
      return isUnset || (holds && about.equals) ? [about.path] : [];
    }),
  ];
  const avoided = candidates.map((path) => {
    const other = judgeWith(path);
    return calls.filter(({ condition, beside }) => other.holds(condition) === false || beside.includes(path)).length;
  });
  const enough = avoided.includes(calls.length) ? calls.length : 1;
  const best = candidates.filter((_path, index) => avoided[index] >= enough);
  const choices = best.filter(valueAt).map((path) => {
    const literals = readsAt(reads, path).flatMap((some) => [...(some.literals ?? [])]);
    const others = [...new Set(literals)].filter((text) => text !== valueAt(path)).map((text) => `'${text}'`);
    return formatPath(path) + (others.length > 0 ? `: ${others.join(' or ')}` : '');
  });

  const words = String(field.at(-1))
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const likeness = (key: string): number => words.filter((word) => lastOf(key).includes(word)).length;
  const subchart = Array.from(source.matchAll(/\/charts\/([^/]+)/g), ([, name]) => `${name}.`).join('');
  const alike = (isSecret(object) ? blanksIn(declared) : []).filter(
    (key) => key.startsWith(subchart) && (words.includes(lastOf(key)) || key.endsWith('auth.existingSecret')),
  );
  const near = best.filter((path) => !valueAt(path)).map(formatPath);
  const empty = (best.length > 0 ? near : alike.sort((a, b) => a.length - b.length)).sort(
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
