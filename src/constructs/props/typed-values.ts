// How `values` gets the type of its chart. Nothing here exists when the program runs.

import type { Data } from '../../base/data';

/**
 * The type of each chart's values, by its path or by `repo name version`.
 * The files that `argosmith types` writes add the entries.
 */
export interface ChartValues {}

/** A part that is no literal, such as a version in a variable, stands for all that the project has. */
type KeyOf<Chart, Default> = Chart extends { readonly path: infer Path extends string }
  ? string extends Path
    ? never
    : Path
  : string extends PartOf<Chart, Default, 'name'>
    ? never
    : `${PartOf<Chart, Default, 'repo'>} ${PartOf<Chart, Default, 'name'>} ${PartOf<Chart, Default, 'version'>}`;

type PartOf<Chart, Default, Part extends string> =
  Chart extends Readonly<Record<Part, infer Own extends string>>
    ? Own
    : Default extends Readonly<Record<Part, infer Fallback extends string>>
      ? Fallback
      : string;

type Lookup<Key> = [Key] extends [never] ? Data : ChartValues[Key & keyof ChartValues];

/**
 * The values of a `chart` prop, which are free-form until the chart has types.
 * `Default` has the parts that it may leave out.
 */
export type ValuesOf<Chart, Default = unknown> = Chart extends unknown
  ? Lookup<Extract<keyof ChartValues, KeyOf<Chart, Default>>>
  : never;

type HeadOf<Path> = Path extends `${infer Head}.${string}`
  ? HeadOf<Head>
  : Path extends `${infer Head}[${string}`
    ? Head
    : Path;

type Unprefixed<Path> = Path extends `values.${infer Rest}` ? Rest : Path;

/** Anything goes under the top-level keys that `allowUnusedValues` reaches into. */
type Allowing<Values, Unused extends string> = string extends Unused
  ? Data
  : Values extends unknown
    ? Omit<Values, HeadOf<Unprefixed<Unused>>> & { readonly [Key in HeadOf<Unprefixed<Unused>> & string]?: unknown }
    : never;

/**
 * `Props` with typed `values`. TypeScript infers `Chart` and `Unused` from those two props, and `Given` from the names
 * of all that are given.
 */
export type WithTypedValues<Props, Values, Chart, Unused extends string, Given extends keyof Props> = Omit<
  Props,
  'values'
> & { readonly [Name in Given]?: unknown } & {
  readonly chart?: Chart;
  readonly allowUnusedValues?: readonly Unused[];
  /**
   * The chart's values. `null` removes a default; `undefined` leaves it. `argosmith types` gives them their types.
   * @default none
   */
  readonly values?: NoInfer<'allowUnusedValues' extends Given ? Allowing<Values, Unused> : Values>;
};
