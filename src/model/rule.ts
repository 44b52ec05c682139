import type { FieldPath } from '../base/data';
import type { AnyObject } from './object';

/** A check of your own. */
export interface Rule {
  /** Shown with its findings, and named by `waive`. */
  readonly name: string;
  /** Called with a read-only copy of each object, as it will be written. */
  readonly check: (object: Readonly<AnyObject>, report: Report) => void;
}

/** Raises a finding: what is wrong with the object, and what to do about it. */
export type Report = (message: string, fix: string, options?: ReportOptions) => void;

export interface ReportOptions {
  /**
   * The field at fault, such as `['spec', 'replicas']`. The message starts with it, and in a YAML file it gives the
   * line.
   * @default the whole object
   */
  readonly path?: FieldPath;
  /**
   * An error stops the synth.
   * @default 'error'
   */
  readonly severity?: 'error' | 'warning';
}
