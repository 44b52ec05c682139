// A rendering to compare, even where synth would stop: a report on a chart's new version is needed most then.

import { InputError, formatPlace, isError, type Finding } from '../../base/errors/finding';
import type { Program } from '../../model/program';
import type { Entry, Topic } from './report/model';

export interface Attempt<T> {
  readonly program: Program;
  /** Undefined if errors remain although every value may be unused. */
  readonly result?: T;
  /** Those of the program as it is. */
  readonly findings: readonly Finding[];
  /** The errors among them. */
  readonly entries: readonly Entry[];
}

/** A program serves once, so `programOf` makes a new one each time. */
export function attempt<T extends { readonly findings: readonly Finding[] }>(
  programOf: () => Program,
  work: (program: Program) => T,
): Attempt<T> {
  const run = (program: Program): Omit<Attempt<T>, 'entries'> => {
    try {
      const result = work(program);
      return { program, result, findings: result.findings };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { program, findings: error.findings };
    }
  };
  const first = run(programOf());
  if (first.result) return { ...first, entries: [] };

  const errors = first.findings.filter(isError);
  const subjects = new Set(errors.map(({ subject }) => subject));
  const concernsRelease = first.program.clusters.some(({ charts }) =>
    charts.some(({ release }) => release && subjects.has(release.subject)),
  );
  const second = concernsRelease ? run(allowingUnused(programOf(), subjects)) : first;
  const remaining = second.findings.filter(isError);
  const dead = errors.filter(({ message }) => !remaining.some((other) => other.message === message));
  return {
    ...second,
    findings: first.findings,
    entries: [...remaining.map(entryOn('error')), ...dead.map(entryOn('dead-value'))],
  };
}

function allowingUnused(program: Program, subjects: ReadonlySet<string | undefined>): Program {
  const clusters = program.clusters.map((cluster) => ({
    ...cluster,
    charts: cluster.charts.map((chart) => {
      const { release } = chart;
      if (!release || !subjects.has(release.subject)) return chart;
      const allowUnused = [...(release.user.allowUnused ?? []), ...Object.keys(release.user.values)];
      return { ...chart, release: { ...release, user: { ...release.user, allowUnused } } };
    }),
  }));
  return { ...program, clusters };
}

export function entryOn(topic: Topic): (finding: Finding) => Entry {
  return ({ place, subject, message, fix }) => ({
    topic,
    type: 'removed',
    subject: [place && formatPlace(place), subject].filter(Boolean).join(' ') || 'synth',
    details: [message, fix ?? []].flat().flatMap((text) => text.split('\n').map((line) => `  ${line}`)),
  });
}
