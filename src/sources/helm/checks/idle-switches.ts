// A switch that the user turned on, and that changes nothing because every template that reads it waits for more.
// The trace names the suspects, so that working switches cost no render. One render with them off is the proof.

import { formatPath, getPath, mapLeaves, type FieldPath } from '../../../base/data';
import type { StagedChart } from '../chart/staged';
import type { ValueProblem } from '../job';
import type { Outline } from '../outline';
import { Judge, any, type Fact } from '../template/condition';
import { readsAt } from '../template/reads';
import { isAllowedUnused } from '../values';
import { passing, rendersAlike, valuesSeen, type Change, type Trial } from './compare';

interface Suspect {
  readonly path: FieldPath;
  readonly needs: readonly Fact[];
}

export function idleSwitches(trial: Trial): ValueProblem[] {
  const { job, chart } = trial;
  const { declared } = chart.profile;
  const switches: FieldPath[] = [];
  mapLeaves(job.values, (leaf, path) => {
    const isTurnedOn = leaf === true && getPath(declared, path) !== true && getPath(job.ownValues, path) === undefined;
    if (isTurnedOn && !isAllowedUnused(job, path)) switches.push(path);
  });
  if (switches.length === 0) return [];

  const suspects = chart.concluded('idle switches', job, (outline) => suspectsAmong(switches, outline, chart));
  const idle = passing(suspects, (group) =>
    rendersAlike(
      trial,
      group.map(({ path }): Change => [path, false]),
    ),
  );
  if (idle.length === 0) return [];
  const valueAt = valuesSeen(job, declared);
  return idle.map((suspect) => problemOf(suspect, valueAt));
}

function suspectsAmong(switches: readonly FieldPath[], outline: Outline, chart: StagedChart): Suspect[] {
  const [{ reads }, { declared }] = [chart.trace(), chart.profile];
  const valueAt = valuesSeen(outline, declared);
  // Whoever turns a feature off, in a later values file say, means all that is set for it.
  const wasTurnedOff = ({ about }: Fact): boolean =>
    about.kind === 'value' && getPath(outline.values, about.path) === false && getPath(declared, about.path) === true;
  return switches.flatMap((path): Suspect[] => {
    // A map above it that is printed whole counts as a use of it.
    const above = path.flatMap((_step, depth) => readsAt(reads, path.slice(0, depth)));
    const users = [...readsAt(reads, path), ...above.filter(({ isWhole, isChart }) => isWhole && !isChart)];
    const judge = new Judge({ valueAt, apis: outline.apiVersions, open: String(path) });
    const needs = judge.obstacles(any(...users.flatMap(({ uses = [] }) => uses))) ?? [];
    return needs.length > 0 && !needs.some(wasTurnedOff) ? [{ path, needs }] : [];
  });
}

function problemOf({ path, needs }: Suspect, valueAt: (path: FieldPath) => unknown): ValueProblem {
  const apis = new Set(needs.flatMap(({ about, holds }) => (about.kind === 'api' && holds ? about.api : [])));
  const settings = new Set(needs.flatMap((need) => settingFor(need, valueAt)));
  const listed = [...apis].map((api) => `'${api}'`).join(', ');
  const steps = [
    ...(settings.size > 0 ? [`set ${[...settings].join(' and ')}`] : []),
    ...(apis.size > 0
      ? [`add the chart that installs the API or, if the cluster has it, give the app apiVersions: [${listed}]`]
      : []),
  ];
  const awaited = new Set(needs.map(describeNeed));
  return {
    path,
    message: `is on, but changes nothing: the chart waits for ${[...awaited].join(' and ')}`,
    fix: steps.length > 0 ? `${steps.join(', and ')}; or remove it` : 'remove it',
    waitsForApi: apis.size > 0,
  };
}

function describeNeed({ about, holds }: Fact): string {
  return about.kind === 'api' ? `${holds ? '' : 'a cluster without '}the API ${about.api}` : formatPath(about.path);
}

function settingFor({ about, holds }: Fact, valueAt: (path: FieldPath) => unknown): string[] {
  if (about.kind === 'api') return [];
  const key = formatPath(about.path);
  if (typeof valueAt(about.path) === 'boolean') return [`${key}: ${!valueAt(about.path)}`];
  if (about.equals === undefined) return [holds ? key : `${key}: null`];
  return [holds ? `${key}: '${about.equals}'` : `${key} to other than '${about.equals}'`];
}
