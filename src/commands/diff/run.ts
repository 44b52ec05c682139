// The work of `argosmith diff`.

import { isError } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { programOf } from '../../constructs/collect';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import type { Program } from '../../model/program';
import { readPins } from '../../sources/lock/lock-file';
import { render } from '../../synth/pipeline';
import type { Rendering } from '../../synth/rendering';
import { targetsOf, type TargetOptions } from '../cluster/target';
import type { TypeCheck } from '../type-check/type-check';
import { checkFailures } from './agreement';
import { attempt } from './attempt';
import { withCommit } from './commit';
import { comparisonOf } from './comparison';
import { liveChanges } from './live';
import { promotion, withOnly } from './promotion';
import { reportOf, type Comparison } from './report/model';
import { formatReport, type Format } from './report/print';

export interface DiffOptions extends TargetOptions {
  readonly cluster?: string;
  readonly live?: boolean;
  readonly ref?: string;
  readonly from?: string;
  readonly to?: string;
  readonly format: Format;
}

/** Prints the differences, and says whether there are any. It changes no file of the project's. */
export function diff(app: GitOpsApp, options: DiffOptions, typeCheck: TypeCheck): boolean {
  const { cluster, from, to, format } = options;
  const trialPins = readPins(workspaceOf(app));
  const { program, result, findings, entries } = attempt(
    () => {
      const whole = { ...programOf(app, cluster), trialPins };
      return from !== undefined && to !== undefined ? withOnly(whole, [from, to]) : whole;
    },
    (trial) => render(trial, { secrets: 'read' }),
  );
  // On a terminal, the report shows the errors.
  process.stderr.write(
    formatFindings(
      findings.filter((finding) => format !== 'text' || !isError(finding)),
      process.stderr,
    ),
  );
  const report = reportOf([{ entries }, ...(result ? compare(app, program, result, options, typeCheck) : [])]);
  process.stdout.write(formatReport(report, format, process.stdout));
  return report.entries.length > 0;
}

function compare(
  app: GitOpsApp,
  program: Program,
  rendering: Rendering,
  options: DiffOptions,
  typeCheck: TypeCheck,
): Comparison[] {
  if (options.from !== undefined) return promotion(program, rendering);
  if (!options.live) {
    const comparisons = withCommit(program, rendering, options.ref);
    // Without --ref, any difference is one that synth has yet to write, or that is yet to be committed.
    const mayMislead = options.ref !== undefined || comparisons.every(({ entries }) => entries.length === 0);
    return [...comparisons, { entries: mayMislead ? checkFailures(app, program, rendering, typeCheck) : [] }];
  }
  return targetsOf(app, rendering.clusters, options).map(({ cluster, kubectl }) =>
    comparisonOf({
      cluster: cluster.settings.name,
      title: `${cluster.settings.name ?? 'main.ts'} against context ${kubectl.context}`,
      changes: liveChanges(cluster, kubectl, rendering.files),
      model: cluster,
    }),
  );
}
