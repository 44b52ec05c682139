// Renders one job and checks the result. It runs on any thread.

import { Cache, isWorthRenewing } from '../../base/cache';
import { toJsonText } from '../../base/json';
import { remember } from '../../base/remember';
import type { Task } from '../../base/threads';
import type { Workspace } from '../../base/workspace';
import { cutSpecOf, type SpecTexts } from './chart/crd-specs';
import { StagedChart } from './chart/staged';
import type { ReadyChart } from './charts';
import { blankedTemplates, refusedTemplates } from './checks/blanked';
import type { Trial } from './checks/compare';
import { deadValues } from './checks/dead-values';
import { idleSwitches } from './checks/idle-switches';
import { listsForMaps } from './checks/lists';
import { renderRepeatably } from './checks/repeatable';
import { schemaFaults } from './checks/schema-faults';
import { secretUse } from './checks/secret-use';
import { misprintedValues, quotedSwitches } from './checks/shapes';
import type { Job, Outcome, ValueProblem } from './job';
import { OutputReader, type Documents } from './read-output';
import { Renderer } from './renderer';

export interface JobOrder {
  readonly job: Job;
  readonly chart: ReadyChart;
  /** No spec is to be cut out. */
  readonly isWhole: boolean;
  readonly workspace: Workspace;
  readonly scratch: string;
}

export interface JobResult {
  /** As JSON: a line for the outcome without its objects, and then one for each object. */
  readonly text: string;
  /** The specs that were cut out of helm's output. */
  readonly specs: SpecTexts;
}

export const jobTask: Task<JobOrder, JobResult> = {
  name: 'helm job',
  start() {
    const charts = new Map<string, [StagedChart, OutputReader]>();
    return ({ job, chart: { staged, content }, isWhole, workspace, scratch }) => {
      const cache = new Cache(workspace, 'helm');
      const documents = `${job.digest} documents`;
      const isFirst = !charts.has(job.digest);
      const [chart, reader] = remember(charts, job.digest, (): [StagedChart, OutputReader] => {
        const opened = new StagedChart(staged, content, cache, scratch);
        return [opened, new OutputReader(opened.profile, cache.getValue<Documents>(documents), isWhole)];
      });
      const { objects, ...rest } = runJob(job, chart, new Renderer(chart, job, reader, isWhole));
      const worthKeeping = isFirst && reader.worthKeeping();
      if (worthKeeping && isWorthRenewing(reader.earlier, worthKeeping)) cache.setValue(documents, worthKeeping);
      const cut = new Set(objects.map(cutSpecOf));
      return {
        text: [rest, ...objects].map(toJsonText).join('\n'),
        specs: new Map([...reader.specs].filter(([hash]) => cut.has(hash))),
      };
    };
  },
};

function runJob(job: Job, chart: StagedChart, renderer: Renderer): Outcome {
  const base = renderRepeatably(renderer, chart);
  if ('message' in base) {
    const causes = withoutConsequences([
      ...listsForMaps(job, chart, base),
      ...schemaFaults(job, chart, base),
      ...refusedTemplates(job, base),
    ]);
    return { failed: true, problems: causes.length > 0 ? causes : [base], objects: [], unstable: {}, alphabets: {} };
  }

  const { objects, unstable, probe } = base;
  const trial: Trial = { job, chart, objects, probe };
  const secrets = secretUse(trial);
  const problems = [
    ...listsForMaps(job, chart),
    ...[deadValues, quotedSwitches, idleSwitches, blankedTemplates, misprintedValues].flatMap((check) => check(trial)),
    ...secrets.problems,
  ];
  return { objects, unstable, alphabets: secrets.alphabets, problems: withoutConsequences(problems) };
}

/** A problem hides the later ones at or below its key. */
function withoutConsequences(problems: readonly ValueProblem[]): ValueProblem[] {
  return problems.filter(
    ({ path = [] }, index) =>
      !problems.slice(0, index).some((earlier) => earlier.path?.every((step, depth) => path[depth] === step)),
  );
}
