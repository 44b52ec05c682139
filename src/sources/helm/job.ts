// One render and its result, both as plain data for the cache.

import type { Data, FieldPath } from '../../base/data';
import type { Problem } from '../../base/errors/finding';
import type { KubeObject } from '../../model/object';

/** What helm gets in place of one use of a secret. */
export interface Placeholder {
  readonly text: string;
  readonly path: FieldPath;
  /** The secret is known to be letters and digits. */
  readonly isPlain: boolean;
}

/** Everything that can change a render, besides the helm program. It holds no secret, and is the cache key. */
export interface Job {
  readonly digest: string;
  readonly name: string;
  readonly namespace: string;
  readonly kubernetesVersion: string;
  /** Those of the cluster that the chart asks for. */
  readonly apiVersions: readonly string[];
  readonly skipCrds?: boolean;
  readonly values: Data;
  readonly ownValues: Data;
  readonly integers: readonly FieldPath[];
  readonly allowUnused: readonly string[];
  readonly placeholders: readonly Placeholder[];
}

export type JobValues = Pick<Job, 'values' | 'ownValues'>;

/** With a path, the message goes on from the name of that value. */
export interface ValueProblem extends Pick<Problem, 'message' | 'fix' | 'waitsForApi'> {
  readonly path?: FieldPath;
}

/** The characters that a secret may hold, where the chart would quote, escape or indent others. */
export type Alphabet = 'word' | 'url';

export interface Outcome {
  /** They hold placeholders, and marks for the specs of CRDs and for unstable fields. */
  readonly objects: readonly KubeObject[];
  readonly problems: readonly ValueProblem[];
  /** helm refused the chart, so there are no objects. Other API versions may change that. */
  readonly failed?: boolean;
  /** By `formatPath` of each field that differs between runs: the values that may pin it. */
  readonly unstable: Readonly<Record<string, readonly string[]>>;
  /** By placeholder. */
  readonly alphabets: Readonly<Record<string, Alphabet>>;
}
