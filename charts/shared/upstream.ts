// For charts that consist of an upstream Helm chart and objects around it.

import {
  deepMerge,
  getPath,
  chartEntries,
  freeForm,
  localChart,
  remoteChart,
  valuesEntries,
  badProps,
  byShape,
  props,
  type Data,
  type ChartSource,
  type RemoteChart,
} from 'argosmith/kit';
import * as v from 'valibot';
import type { HelmReleaseProps } from '../helm-release';
import { mergeJoining } from './merge';

const sourceProps = props({
  /**
   * Another `version` or `repo` of the upstream chart, or `{ path }` for a local copy.
   * @default the version that this release of argosmith was tested with
   */
  chart: v.optional(
    byShape(
      [[localChart, 'path']],
      props({
        /**
         * A mirror of the chart's repository.
         * @default upstream's
         */
        repo: v.optional(remoteChart.entries.repo),
        /**
         * The chart's version.
         * @default the one that this release of argosmith was tested with
         */
        version: v.optional(remoteChart.entries.version),
      }),
    ),
  ),
  /**
   * As for `HelmRelease`.
   * @default 'argocd', or 'helm' for a local copy
   */
  renderedBy: v.optional(v.picklist(['helm', 'argocd'])),
});

const releaseProps = props({
  /**
   * Merged over the values that the props give.
   * @default none
   */
  values: v.optional(freeForm),
  /**
   * Keys of `values` that may have no effect.
   * @default none
   */
  allowUnusedValues: valuesEntries.allowUnusedValues,
  /**
   * Merged over the spec of the upstream chart's Application.
   * @default none
   */
  application: chartEntries.application,
  /**
   * Labels for the namespace, such as `pod-security.kubernetes.io/enforce`.
   * @default none
   */
  namespaceLabels: chartEntries.namespaceLabels,
});

export const sourceEntries = sourceProps.entries;
export const releaseEntries = releaseProps.entries;

export type SourceProps = v.InferOutput<typeof sourceProps>;

export function sourceOf(
  { chart, renderedBy }: SourceProps,
  pinned: RemoteChart,
): { chart: ChartSource; renderedBy: 'helm' | 'argocd' } {
  if (chart && 'path' in chart) return { chart, renderedBy: renderedBy ?? 'helm' };
  return { chart: { ...pinned, ...deepMerge(chart) }, renderedBy: renderedBy ?? 'argocd' };
}

interface Keys {
  /** Refused, since the objects around the release depend on them. */
  readonly fixed?: readonly string[];
  /** Lists in which our items join the user's. Helm would replace them whole. */
  readonly joined?: readonly string[];
}

/** The user's values over `own`. */
export function releaseOf(
  subject: string,
  { values, allowUnusedValues, application }: v.InferOutput<typeof releaseProps>,
  own: Data,
  { fixed = [], joined = [] }: Keys = {},
): Pick<HelmReleaseProps, 'values' | 'allowUnusedValues' | 'application'> {
  const taken = fixed.find((key) => getPath(values, key.split('.')) !== undefined);
  if (taken)
    badProps(
      subject,
      `values.${taken} cannot be set, as the chart's props and other objects depend on it`,
      'remove it, or install the upstream chart with HelmRelease',
    );
  return { values: mergeJoining(own, values, joined), allowUnusedValues, application };
}
