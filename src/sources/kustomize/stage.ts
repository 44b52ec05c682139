// kustomize never sees the user's folders. It gets a copy of all that a kustomization names, with the names changed to
// match. So the copy is the whole input of a build and can be its cache key, and remote parts come from their pins.

import type { Data } from '../../base/data';
import type { Place } from '../../base/errors/finding';
import type { YamlDocument } from '../../base/yaml/read';
import type { StagedChart } from './helm-charts';
import type { Spot } from './spots';

export interface StagedFile {
  /** As it is, or as YAML documents. */
  readonly content: Buffer | readonly unknown[];
  /** What it is a copy of. */
  readonly spot: Spot;
}

/** The copy of one kustomization. */
export interface Stage {
  /** The name of its folder. All stages of a build lie side by side. */
  readonly id: string;
  readonly folder: Spot;
  /** The kustomization as the user wrote it. */
  readonly source: YamlDocument & { readonly value: Data };
  /** By path from its folder. */
  readonly files: Map<string, StagedFile>;
  /** The kustomizations that it names. */
  readonly inner: Stage[];
  readonly charts: StagedChart[];
  /** In the order in which they are applied. Slow: for reports only. */
  readonly patches: (() => YamlDocument[])[];
}

/** A stage and all inside it, each once and before those that it names. */
export function stagesOf(root: Stage): Stage[] {
  const all = new Set([root]);
  for (const stage of all) for (const inner of stage.inner) all.add(inner);
  return [...all];
}

export function placeOfStage({ source }: Stage): Place {
  return { file: source.locate().file };
}
