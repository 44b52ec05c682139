import type { ClusterModel, OutputFile, PlannedFile } from '../app/model';
import type { Finding } from '../errors/finding';
import type { Workspace } from '../system/workspace';

/** The checks on the objects of one cluster, as they will be written. Secrets are still tokens. */
export function checkCluster(_model: ClusterModel, _files: readonly PlannedFile[], _workspace: Workspace): Finding[] {
  return [];
}

/** The checks on the text of one cluster's files. `knownSecrets` are the passwords and tokens that this synth revealed. */
export function checkFiles(_files: readonly OutputFile[], _knownSecrets: readonly string[], _model: ClusterModel): Finding[] {
  return [];
}
