import type { Data } from '../base/data';
import type { Place } from '../base/errors/finding';

/** The names that kustomize looks for in a folder. */
export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** One folder for kustomize to build. */
export interface KustomizationRequest {
  /** The construct's path, for messages. */
  readonly subject: string;
  /** A folder, from that of main.ts, or the URL of a remote base. */
  readonly path: string;
  /** Fields to merge into its kustomization. */
  readonly edit?: Data;
  /** For `helmCharts`, where no kustomization names one. */
  readonly namespace?: string;
  /** The objects are only checked, so there may be none, and git need not have the files. */
  readonly isOnlyChecked?: boolean;
  /** Keys of the values of `helmCharts` that may have no effect. */
  readonly allowUnusedValues?: readonly string[];
  readonly locate: () => Place | undefined;
}
