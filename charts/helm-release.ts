import {
  parseOwnProps,
  placeOf,
  declarationOf,
  GitOpsChart,
  chartEntries,
  chartPropsOf,
  chartSource,
  releaseName,
  valuesEntries,
  badProps,
  props,
  userValuesOf,
  type ValuesOf,
  type WithTypedValues,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { ARGO_CD_VALUE_CHECKS } from './argocd/check-values';
import { helmApplication } from './helm-application';

const helmReleaseProps = props({
  /** `{ path }` or `{ repo, name, version }`. */
  chart: chartSource,
  /** @default the construct's id */
  releaseName: v.optional(releaseName),
  /**
   * `argocd` writes an Application with a Helm source in place of the objects. That needs neither helm nor the network,
   * but nothing is locked or checked, and the values can hold no secret.
   * @default 'helm'
   */
  renderedBy: v.optional(v.picklist(['helm', 'argocd'])),
  /**
   * Leaves out the chart's `crds/` folders, as `helm install --skip-crds` does.
   * @default false
   */
  skipCrds: v.optional(v.boolean()),
  ...valuesEntries,
  ...chartEntries,
});

export type HelmReleaseProps = v.InferInput<typeof helmReleaseProps>;

/** The objects of a Helm chart. The type parameters are inferred; they give `values` the type of `chart`. */
export class HelmRelease<
  const Source = HelmReleaseProps['chart'],
  const Unused extends string = string,
  Given extends keyof HelmReleaseProps = keyof HelmReleaseProps,
> extends GitOpsChart {
  constructor(
    scope: Construct,
    id: string,
    given: WithTypedValues<HelmReleaseProps, ValuesOf<Source>, Source, Unused, Given>,
  ) {
    const props = parseOwnProps(helmReleaseProps, given, id, new.target !== HelmRelease);
    super(scope, id, chartPropsOf(props));
    const { chart, namespace = this.namespace ?? 'default', releaseName: name = id } = props;
    const subject = this.node.path;
    if (!v.is(releaseName, name))
      badProps(
        subject,
        'this id cannot be the name of a release',
        'set releaseName: at most 53 lower-case letters, digits and inner hyphens',
      );
    const release = {
      subject,
      name,
      namespace,
      chart,
      skipCrds: props.skipCrds,
      user: userValuesOf(this, props),
      valueChecks: ARGO_CD_VALUE_CHECKS,
      locate: () => placeOf(this),
    };
    if (props.renderedBy !== 'argocd') {
      declarationOf(this).release = release;
      return;
    }

    if ('path' in chart)
      badProps(
        subject,
        'Argo CD cannot fetch a chart from a path on this machine',
        'give chart as { repo, name, version }, or leave out renderedBy',
      );
    for (const idle of ['bootstrap', 'allowUnusedValues'] as const) {
      if (props[idle])
        badProps(
          subject,
          `${idle} has no effect on a release that Argo CD renders`,
          'remove it, or leave out renderedBy',
        );
    }
    declarationOf(this).delivery = 'root';
    const object = helmApplication(v.is(releaseName, id) ? id : name, { ...release, chart }, props.application);
    declarationOf(this).resources = () => [{ object, locate: release.locate }];
  }
}
