// Under a command, main.ts goes on after a construct with bad props, so that one run shows more than the first fault.
// No command ever gets such an app.

import { Chart } from 'cdk8s';
import { ArgosmithError, InputError, type Finding } from '../base/errors/finding';
import { programOf } from '../constructs/collect';
import type { GitOpsApp } from '../constructs/gitops-app';
import { prepare } from '../synth/pipeline';

/** Throws if there are bad props. If they are all those of charts, the other charts are checked first. */
export function refuseBadProps(app: GitOpsApp, badProps: readonly Finding[]): void {
  if (badProps.length === 0) return;
  const charts = app.node.findAll().filter(Chart.isChart);
  if (badProps.every(({ subject }) => charts.some(({ node }) => node.id === subject))) prepare(programOf(app));
  throw new InputError(badProps);
}

/** What to report when main.ts or its synth has thrown: the bad props, and whatever cannot follow from them. */
export function withBadProps(error: unknown, badProps: readonly Finding[]): unknown {
  if (badProps.length === 0) return error;
  const ids = new Set(badProps.map(({ subject }) => subject));
  const standsApart = ({ subject, rule }: Finding): boolean =>
    rule !== undefined ||
    (subject !== undefined && (subject.includes(' ') || !subject.split('/').some((id) => ids.has(id))));
  const later = error instanceof ArgosmithError && !ids.has('GitOpsApp') ? error.findings.filter(standsApart) : [];
  const distinct = new Map(badProps.map((finding) => [JSON.stringify(finding), finding]));
  return new InputError([...distinct.values(), ...later]);
}
