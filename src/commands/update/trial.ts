// What an app gives with other pins, before anything is written.

import { ArgosmithError, InputError, isError } from '../../base/errors/finding';
import { programOf } from '../../constructs/collect';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { identityOf, type KubeObject } from '../../model/object';
import type { Pins } from '../../model/pins';
import { prepare } from '../../synth/pipeline';
import type { Checked } from '../../synth/rendering';
import { attempt } from '../diff/attempt';
import { comparisonOf } from '../diff/comparison';
import { diffObjects, type ObjectChange } from '../diff/objects';
import { Pruning } from '../diff/pruning';
import { reportOf } from '../diff/report/model';
import { formatReport } from '../diff/report/print';
import { versionEntries } from '../diff/versions';

type CheckedCluster = Checked['clusters'][number];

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
    const comparisons = result.clusters.map(({ model }, index) => {
      const { name } = model.settings;
      const changes = changesBetween(before.clusters[index], result.clusters[index]);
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

function changesBetween(before: CheckedCluster, after: CheckedCluster): ObjectChange[] {
  const objectsIn = ({ files }: CheckedCluster): KubeObject[] =>
    files.flatMap(({ resources }) => resources.map(({ object }) => object));
  const owners = new Map(
    before.files.flatMap(({ owner, resources }) => resources.map(({ object }) => [identityOf(object), owner] as const)),
  );
  const pruning = new Pruning({ ...after.model, prefix: '', files: after.files }, []);
  return diffObjects(objectsIn(before), objectsIn(after)).map((change) =>
    change.type === 'removed'
      ? { ...change, pruned: pruning.deletes(change.object, owners.get(identityOf(change.object))) }
      : change,
  );
}
