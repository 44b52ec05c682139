// What Terraform's resources become, before it is written as a program.

import type { Data, FieldPath } from '../../../base/data';
import type { KubeObject } from '../../../model/object';
import type { ChartSource } from '../../../model/release';
import type { Code } from '../../init/source';
import type { ScrubContext } from '../scrub';
import type { TerraformResource } from './terraform-json';

export interface Context extends ScrubContext {
  readonly resource: TerraformResource;
}

export interface Release {
  readonly resource: TerraformResource;
  readonly name: string;
  readonly namespace: string;
  readonly chart: ChartSource;
  /** It is the argo-cd chart, in a version that ArgoCd takes. */
  readonly isArgoCd: boolean;
  readonly skipCrds: boolean;
  /** Secrets in them are Code. */
  readonly values: Data;
  /** Integers from `set`. Among the values they would reach the chart as floats. */
  readonly integers: readonly { readonly path: FieldPath; readonly value: bigint }[];
  readonly adminPasswordHash?: Code;
}

export interface Manifest {
  readonly resource: TerraformResource;
  /** Secrets in it are Code. */
  readonly object: KubeObject;
  readonly hasSecrets: boolean;
}
