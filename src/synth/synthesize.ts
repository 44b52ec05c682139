import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withProjectLock } from '../base/lock';
import { holdsSecrets } from '../model/files';
import type { Program } from '../model/program';
import { cdk8sStdoutFolder, destinationOf, linkStandIn, type Destination } from '../output/destination';
import { streamOf } from '../output/files';
import { planWrite, type WritePlan } from '../output/plan';
import { recoverOutput, writeOutput } from '../output/write';
import type { RenderOptions } from '../secrets/maker';
import { finish, prepare } from './pipeline';
import type { Rendering } from './rendering';
import { printSummary } from './summary';

export interface SynthOptions extends Pick<RenderOptions, 'rotate'> {
  /** An absolute path, in place of the app's output folder. */
  readonly output?: string;
}

export interface SynthResult {
  readonly rendering: Rendering;
  readonly destination: Destination;
  readonly plan: WritePlan;
}

/**
 * Renders the app and writes it. The secret state goes first, so no file ever holds a secret that is not remembered.
 */
export function synthesize(program: Program, options: SynthOptions = {}): SynthResult {
  const destination = destinationOf(program.workspace, program.outdir, options.output);
  const checked = prepare(program);
  return withProjectLock(program.workspace, () => {
    recoverOutput(destination.realPath);
    const rendering = finish(program, checked, { ...options, secrets: 'make' });
    const plan = planWrite(destination.realPath, rendering.files, rendering.scope, program.workspace);
    rendering.secrets.save(() => writeOutput(destination.realPath, plan));
    if (destination.isBehindStandIn) linkStandIn(program.workspace, destination);
    return { rendering, destination, plan };
  });
}

/** What `app.synth()` does. `from` is the folder that paths in the summary start at. */
export function synthesizeAndReport(program: Program, options: SynthOptions = {}, from?: string): void {
  const stdoutFolder = cdk8sStdoutFolder();
  // One file, because cdk8s prints several at once and so interleaves large ones.
  if (stdoutFolder) writeFileSync(join(stdoutFolder, 'all.yaml'), committedYaml(program));
  else printSummary(synthesize(program, options), from);
}

/** The committed files as one stream, which holds no Secret in the clear. */
export function committedYaml(program: Program): string {
  const checked = prepare(program);
  const isEncrypted = checked.clusters.some(({ files }) =>
    files.some((file) => holdsSecrets(file) && file.form !== 'local'),
  );
  return streamOf(finish(program, checked, { secrets: isEncrypted ? 'read' : 'skip' }).files);
}
