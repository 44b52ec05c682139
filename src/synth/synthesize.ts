import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withProjectLock } from '../base/lock';
import type { GitOpsApp } from '../constructs/gitops-app';
import type { Rendering, RenderOptions } from '../model/units';
import { cdk8sStdoutFolder, destinationOf, linkStandIn, type Destination } from '../output/destination';
import { streamOf } from '../output/files';
import { planWrite, type WritePlan } from '../output/plan';
import { recoverOutput, writeOutput } from '../output/write';
import { finish, prepare } from './pipeline';
import { printSummary } from './summary';

export interface SynthOptions extends Pick<RenderOptions, 'cluster' | 'rotate'> {
  /** An absolute path, in place of the app's output folder. */
  readonly output?: string;
}

export interface SynthResult {
  readonly rendering: Rendering;
  readonly destination: Destination;
  readonly plan: WritePlan;
}

/** Renders the app and writes it. The secret state is saved first, so no file ever holds a secret that is not remembered. */
export function synthesize(app: GitOpsApp, options: SynthOptions = {}): SynthResult {
  const destination = destinationOf(app.workspace, app.outdir, options.output);
  const checked = prepare(app, options.cluster);
  return withProjectLock(app.workspace, () => {
    recoverOutput(destination.realPath);
    const rendering = finish(app, checked, { ...options, secrets: 'make' });
    const plan = planWrite(destination.realPath, rendering.files, rendering.scope);
    rendering.secrets.save();
    writeOutput(destination.realPath, plan);
    if (destination.isBehindStandIn) linkStandIn(app.workspace, destination);
    return { rendering, destination, plan };
  });
}

/** What `app.synth()` does. `from` is the folder that paths in the summary start at. */
export function synthesizeAndReport(app: GitOpsApp, options: SynthOptions = {}, from?: string): void {
  const stdoutFolder = cdk8sStdoutFolder();
  // One file, because cdk8s prints several at once and so interleaves large ones.
  if (stdoutFolder) writeFileSync(join(stdoutFolder, 'all.yaml'), committedYaml(app, options.cluster));
  else printSummary(synthesize(app, options), from);
}

/** The committed files as one stream, which holds no Secret in the clear. */
export function committedYaml(app: GitOpsApp, cluster?: string): string {
  const checked = prepare(app, cluster);
  const needsState = checked.clusters.some(({ files }) => files.some(({ form }) => form === 'sops'));
  return streamOf(finish(app, checked, { cluster, secrets: needsState ? 'read' : 'skip' }).files);
}
