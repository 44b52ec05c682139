// Finds and runs kustomize, or the one inside kubectl.

import { devNull } from 'node:os';
import { findProgram, identityOfProgram, runPrograms, type ProgramRun } from '../../base/programs';

export interface Kustomize {
  readonly identity: string;
  /** Side by side. */
  build(folders: readonly string[]): ProgramRun[];
}

export function findKustomize(): Kustomize | undefined {
  const own = findProgram('kustomize');
  const file = own ?? findProgram('kubectl');
  if (!file) return undefined;
  const args = [own ? 'build' : 'kustomize', '.'];
  // The second variable would put kustomize's version into a label of every object.
  const env = { ...process.env, KUBECONFIG: devNull, KUSTOMIZE_ENABLE_MANAGEDBY_LABEL: 'off' };
  return {
    identity: identityOfProgram(file),
    build: (folders) => runPrograms(folders.map((cwd) => ({ file, args, cwd, env }))),
  };
}
