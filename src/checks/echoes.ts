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
