// Runs the helm program.

import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { writeFailure } from '../../base/files';
import { MAX_OUTPUT_BYTES, TIMEOUT_MINUTES, findProgram, runProgram } from '../../base/programs';
import type { ProgramCall, ProgramRun } from '../../base/programs';

/** helm is given no way to reach a cluster. */
export function runHelm({ args, input, env }: Pick<ProgramCall, 'args' | 'input' | 'env'>): ProgramRun {
  const file = findProgram('helm');
  if (!file)
    throw new RunError({
      message: 'this chart needs helm, which is not on PATH',
      fix: 'install Helm 3 or 4: https://helm.sh/docs/intro/install/',
    });
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HELM_(KUBE|DEBUG|NAMESPACE|DRIVER)|KUBERNETES_)/.test(name),
  );
  const own = { KUBECONFIG: devNull, TZ: 'UTC', NO_COLOR: '1', ...env };
  const run = runProgram({ file, args, input, env: { ...Object.fromEntries(inherited), ...own } });
  if (run.stoppedBy) throw stopped(file, run.stoppedBy);
  return run;
}

/** What helm said went wrong, without its warnings and advice. */
export function causeOf({ stderr }: ProgramRun): string {
  const cause = stderr.slice(Math.max(0, stderr.search(/^Error: /m))).replace(/^Error: |Use --debug flag.*/g, '');
  return cause.replace(/\s+/g, ' ').trim();
}

/** A new private folder, which goes when the work ends. It is for charts; values never touch the disk. */
export function withScratchFolder<T>(work: (folder: string) => T): T {
  let folder: string;
  try {
    folder = mkdtempSync(join(tmpdir(), 'argosmith-'));
  } catch (error) {
    throw writeFailure(tmpdir(), error);
  }
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function stopped(file: string, cause: string): RunError {
  if (cause === 'ENOBUFS')
    return new RunError({
      message: `the chart renders more than the limit of ${MAX_OUTPUT_BYTES >> 20} MiB`,
      fix: 'split it into several releases',
    });
  if (cause === 'ETIMEDOUT')
    return new RunError({
      message: `helm did not finish in ${TIMEOUT_MINUTES} minutes`,
      fix: 'check the network, and the loops in the chart',
    });
  return new RunError({
    message: `${file} could not run to its end (${cause})`,
    fix: 'run again, and if it stays so, install Helm 3 or 4 anew',
  });
}
