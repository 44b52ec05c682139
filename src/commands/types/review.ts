// Types in a synth or check: the generated ones are brought up to date, and then the program must pass with them.

import { isError, type Finding } from '../../base/errors/finding';
import { programOf } from '../../constructs/collect';
import type { GitOpsApp } from '../../constructs/gitops-app';
import type { Program } from '../../model/program';
import type { ClusterModel } from '../../model/units';
import { gatherSources } from '../../synth/sources';
import type { TypeCheck } from '../type-check/type-check';
import { coversCluster, crdChanges } from './crd-files';
import { hasTypes } from './folders';
import { applyChanges, type Changes } from './generated';
import { valuesChanges } from './values/files';

/**
 * The app's program, or one cluster's, with the type check as its last.
 * Our own errors come first, so none is told twice.
 */
export function typedProgramOf(app: GitOpsApp, cluster: string | undefined, typeCheck: TypeCheck): Program {
  const program = programOf(app, cluster);
  const { rootDir, readOnly } = program.workspace;
  const stale: Finding[] = [];
  const refresh = (changes: Changes): void => {
    if (readOnly) stale.push(...[...changes.write.map(({ file }) => file), ...changes.remove].map(outOfDate));
    else if (applyChanges(changes).length > 0) typeCheck.start();
  };
  const refreshCrds = (clusters: readonly ClusterModel[]): void => {
    if (program.isWhole) refresh(crdChanges(rootDir, clusters));
    else if (!coversCluster(rootDir, clusters[0])) refresh(crdChanges(rootDir, gatherSources(programOf(app)).clusters));
  };

  // Before the render, which the values of an older version may fail: that is when the editor needs the new types.
  const isTyped = hasTypes(rootDir);
  if (isTyped) refresh(valuesChanges(app, program));
  const review: Program['review'] = (clusters, findings) => {
    if (isTyped) refreshCrds(clusters);
    return stale.length > 0 || findings.some(isError) ? stale : typeCheck.findings();
  };
  return { ...program, review };
}

/** Brings the types up to date with the whole app. With `all`, no stamp is trusted. */
export function refreshTypes(app: GitOpsApp, onChange: (files: readonly string[]) => void, all = false): void {
  const program = programOf(app);
  onChange(applyChanges(valuesChanges(app, program, all)));
  onChange(applyChanges(crdChanges(program.workspace.rootDir, gatherSources(program).clusters, all)));
}

function outOfDate(file: string): Finding {
  return {
    severity: 'error',
    place: { file },
    message: 'these types are not what the charts and CRDs give',
    fix: 'run argosmith synth and commit the result',
  };
}

/** The files of types that synth would write or remove. */
export function staleTypes(app: GitOpsApp, program: Program, clusters: readonly ClusterModel[]): string[] {
  const { rootDir } = program.workspace;
  if (!hasTypes(rootDir)) return [];
  const changes = [valuesChanges(app, program), ...(program.isWhole ? [crdChanges(rootDir, clusters)] : [])];
  return changes.flatMap(({ write, remove }) => [...write.map(({ file }) => file), ...remove]);
}
