import type { Data, FieldPath } from '../base/data';
import type { Finding, Place } from '../base/errors/finding';
import type { Workspace } from '../base/workspace';
import type { KubeObject } from './object';
import type { Secret } from './secret';

/** What helm cannot take for an option or a path. */
export const CHART_REPO = /^[a-z][a-z\d+]*:\/\/\S+$/;
export const CHART_NAME = /^\w[\w.-]*$/;
export const CHART_VERSION = /^[\w^~<>=!*][\w^~<>=!*.,|+ -]*$/;

export interface RemoteChart {
  readonly repo: string;
  readonly name: string;
  readonly version: string;
}

export type ChartSource = { readonly path: string } | RemoteChart;

type SetValue = string | number | boolean | null | Secret;

/** One value, as `helm --set` takes it. */
export interface SetEntry {
  readonly name: string;
  readonly value: SetValue | SetValue[];
  readonly type?: 'auto' | 'string' | 'literal';
}

export interface ValuesProps {
  readonly valuesFiles?: readonly string[];
  readonly values?: Data;
  readonly set?: readonly SetEntry[];
  readonly allowUnusedValues?: readonly string[];
}

/** The user's values from every source, merged. Leaves may be SecretValues, or strings that hold their tokens. */
export interface UserValues {
  readonly values: Data;
  /** The numbers that helm holds as integers, as it does those of `--set`. It holds all others as floats. */
  readonly integers?: readonly FieldPath[];
  /** Keys that may have no effect. Test with `isAllowedUnused`. */
  readonly allowUnused?: readonly string[];
  /** Where a key was set. */
  locate(path: FieldPath): Place | undefined;
}

/** What a check of values may look at. */
export interface RenderedChart {
  /** Of its Chart.yaml. */
  readonly appVersion?: string;
  /** None if helm refused the chart. They are shared, and must not be changed. */
  readonly objects: readonly KubeObject[];
}

/** One release for helm to render. */
export interface ReleaseRequest {
  /** The construct's path, for messages. */
  readonly subject: string;
  readonly name: string;
  readonly namespace: string;
  readonly chart: ChartSource;
  /** Leaves out the chart's crds/ folders, as `helm template` does by default. */
  readonly skipCrds?: boolean;
  /** It is rendered without the other charts of its cluster, as for `find`, so an API may only seem to be missing. */
  readonly isAlone?: boolean;
  /** Values that a chart of ours worked out, merged over the user's. They are not checked for dead keys. */
  readonly ownValues?: Data;
  readonly user: UserValues;
  /** Checks of the values that only someone who knows a chart can make, by the chart's own name. */
  readonly valueChecks?: ReadonlyMap<string, (user: UserValues, subject: string, rendered: RenderedChart) => Finding[]>;
  /** Gives the objects that are to stand for those of the chart. */
  readonly amend?: (rendered: RenderedChart, workspace: Workspace) => readonly KubeObject[];
  readonly locate: () => Place | undefined;
}
