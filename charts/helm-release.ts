import type { Construct } from 'constructs';
import * as v from 'valibot';
import { placeOf } from '../src/app/call-sites';
import { GitOpsChart, chartEntries, chartPropsOf } from '../src/app/gitops-chart';
import { chartSource, valuesEntries } from '../src/helm/props';
import { readValues } from '../src/helm/values';
import { dnsLabel } from '../src/props/common';
import { parseProps, props } from '../src/props/parse';

const helmReleaseProps = props({ ...chartEntries, ...valuesEntries, chart: chartSource, releaseName: v.optional(dnsLabel) });

export type HelmReleaseProps = v.InferInput<typeof helmReleaseProps>;

/** The objects of a Helm chart. */
export class HelmRelease extends GitOpsChart {
  constructor(scope: Construct, id: string, given: HelmReleaseProps) {
    const props = parseProps(helmReleaseProps, given, id);
    super(scope, id, chartPropsOf(props));
    const subject = this.node.path;
    const user = readValues(props, this.workspace.rootDir, subject);
    this.release = { subject, name: props.releaseName ?? id, namespace: props.namespace ?? 'default', chart: props.chart, user, locate: () => placeOf(this) };
  }
}
