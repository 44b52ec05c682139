// What an app gives with other pins, before anything is written.

import { ArgosmithError, InputError, isError } from '../../base/errors/finding';
import { programOf } from '../../constructs/collect';
import type { GitOpsApp } from '../../constructs/gitops-app';
import type { KubeObject } from '../../model/object';
import type { Pins } from '../../model/pins';
import { prepare } from '../../synth/pipeline';
import type { Checked } from '../../synth/rendering';
import { attempt } from '../diff/attempt';
import { comparisonOf } from '../diff/comparison';
import { diffObjects } from '../diff/objects';
import { reportOf } from '../diff/report/model';
import { formatReport } from '../diff/report/print';
import { versionEntries } from '../diff/versions';

/** Undefined if it does not render: the old archive may be gone, or the values may already suit the new one. */
export function renderedBefore(app: GitOpsApp, trialPins: Pins, cluster: string | undefined): Checked | undefined {
  try {
    return prepare({ ...programOf(app, cluster), trialPins });
  } catch (error) {
    if (error instanceof ArgosmithError) return undefined;
    throw error;
  }
}

/** Prints what changes, and then throws if the app no longer passes its checks. */
export function tryOut(
  app: GitOpsApp,
  trialPins: Pins,
  cluster: string | undefined,
  before: Checked | undefined,
): void {
  const { program, result, findings } = attempt(() => ({ ...programOf(app, cluster), trialPins }), prepare);
  if (result && before) {
    const pins = { program, before: before.pins.map(({ pin }) => pin), after: result.pins };
    const comparisons = result.clusters.map(({ model, files }, index) => {
      const { name } = model.settings;
      const changes = diffObjects(objectsIn(before.clusters[index].files), objectsIn(files));
      return comparisonOf({
        cluster: name,
        title: name ?? 'main.ts',
        changes,
        model,
        more: versionEntries(pins, name, changes),
      });
    });
    process.stdout.write(`\n${formatReport(reportOf(comparisons), 'text', process.stdout)}`);
  } else if (result) {
    console.log(
      '\nmain.ts does not render with the old pins. Once they have moved, `argosmith diff` shows what changes.',
    );
  }
  if (findings.some(isError)) throw new InputError(findings);
}

function objectsIn(files: Checked['clusters'][number]['files']): KubeObject[] {
  return files.flatMap(({ resources }) => resources.map(({ object }) => object));
}
