import type { Finding } from '../base/errors/finding';
import type { Workspace } from '../base/workspace';
import type { PlannedFile, ClusterRendering, OutputFile } from '../model/files';
import type { UsedPin } from '../model/pins';
import type { ClusterModel } from '../model/units';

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
  readonly secrets: SecretsRendering;
}

/** What belongs in the secret state, beside the output. */
export interface SecretsRendering {
  /** The text of each Secret's record, by its path from the project's folder. */
  readonly records: ReadonlyMap<string, string>;
  /** The folder of this clone's own key, if this run made a value that opens with nothing else. */
  readonly ownKey?: string;
  /** The committed files of the state that are not what main.ts gives. */
  readonly unsaved: readonly string[];
  /** What a synth lets pass and a check does not, as it takes someone with a key or a value to put it right. */
  faults(): Finding[];
  /** Writes the state and then does `rest`. If either fails, the state is as it was. */
  save(rest: () => void): void;
}
