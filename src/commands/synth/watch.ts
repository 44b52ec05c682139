// `synth --watch`: main.ts runs again in this process, where everything is loaded already.

import { dirname, join, resolve, sep } from 'node:path';
import { BUNDLE } from '../../base/package';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { printSummary } from '../../synth/summary';
import { synthesize, type SynthOptions } from '../../synth/synthesize';
import { reportFailure } from '../failure';
import { findEntry, runApp, startDir, type ProjectOptions } from '../project';
import type { TypeCheck } from '../type-check/type-check';
import { typedProgramOf } from '../types/review';
import { Inputs } from './inputs';

/** An editor may save in several steps. */
const SETTLE_MS = 8;

export function watchProject(flags: ProjectOptions, options: SynthOptions): void {
  const root = dirname(findEntry(flags));
  const inputs = new Inputs(root, () => runSoon());
  inputs.outputs.add(options.output ?? join(root, 'dist'));

  const synth = (app: GitOpsApp, typeCheck: TypeCheck): void => {
    inputs.outputs.add(resolve(root, app.outdir));
    printSummary(synthesize(typedProgramOf(app, flags.cluster, typeCheck), options), startDir);
  };
  const run = (): void => {
    for (const file of Object.keys(require.cache))
      if (!file.includes(`${sep}node_modules${sep}`) && file !== BUNDLE) delete require.cache[file];
    void runApp({ ...flags, checksTypes: true }, synth)
      .catch(reportFailure)
      .finally(() => inputs.watchProject());
  };
  let timer: NodeJS.Timeout | undefined;
  const runSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(run, SETTLE_MS);
  };

  // esbuild's worker thread pays off over many runs.
  process.env.ESBUILD_WORKER_THREADS = '1';
  process.removeAllListeners('uncaughtException').on('uncaughtException', reportFailure);
  inputs.watchProject();
  console.log(`watching ${root}; press Ctrl-C to stop`);
  run();
}
