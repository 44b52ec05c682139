// Errors that may only follow from an earlier one.

import { isError, type Finding } from '../base/errors/finding';
import { hasFailed } from '../model/failure';
import { describe } from '../model/object';
import type { ClusterModel } from '../model/units';

/**
 * Of the findings for a cluster in which a chart has failed, only the errors in the other charts and their objects.
 * The rest may merely follow from that failure, and comes in a later run if it does not.
 */
export function withoutEchoes({ units }: ClusterModel, findings: readonly Finding[]): readonly Finding[] {
  if (!units.some(hasFailed)) return findings;
  const sound = units.filter((unit) => !hasFailed(unit));
  const subjects = new Set(
    sound.flatMap(({ name, resources }) => [name, ...resources.map(({ object }) => describe(object))]),
  );
  const isSound = ({ subject = '' }: Finding): boolean =>
    subjects.has(subject) || subjects.has(subject.replace(/^[^ ]*\//, ''));
  return findings.filter((finding) => isError(finding) && isSound(finding));
}

/** A chart that misses an API is not to blame while another has failed, which may be the one that installs it. */
export function withoutWaits(findings: readonly Finding[]): Finding[] {
  const causes = findings.filter((finding) => isError(finding) && !finding.waitsForApi);
  const mayFollow = ({ subject, clusters }: Finding): boolean =>
    causes.some(
      (cause) => cause.subject !== subject && (!clusters || cause.clusters?.some((name) => clusters.includes(name))),
    );
  return findings.filter((finding) => !finding.waitsForApi || !mayFollow(finding));
}
