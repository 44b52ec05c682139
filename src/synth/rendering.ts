import type { Finding } from '../base/errors/finding';
import type { Workspace } from '../base/workspace';
import type { PlannedFile, ClusterRendering, OutputFile } from '../model/files';
import type { UsedPin } from '../model/pins';
import type { ClusterModel } from '../model/units';
import type { SecretState } from '../secrets/state';

/** The files of each cluster, checked, with tokens in place of secrets. */
export interface Checked {
  readonly clusters: readonly { readonly model: ClusterModel; readonly files: readonly PlannedFile[] }[];
  readonly findings: readonly Finding[];
  readonly pins: readonly UsedPin[];
}

export interface Rendering {
  readonly workspace: Workspace;
  readonly clusters: readonly ClusterRendering[];
  /** The files of every cluster in `clusters`, with the .gitignore files. */
  readonly files: readonly OutputFile[];
  /** The prefix of the paths that `files` stands for: empty, unless one cluster was picked. */
  readonly scope: string;
  /** Warnings and notes. Errors are thrown. */
  readonly findings: readonly Finding[];
  readonly pins: readonly UsedPin[];
  /** Holds what was generated, until it is saved. */
  readonly secrets: SecretState;
  /** The names in the state that the files rest on. */
  readonly usedSecrets: ReadonlySet<string>;
}
