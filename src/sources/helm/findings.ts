// What is wrong with the values of a release, each at its place.

import { formatPath } from '../../base/data';
import type { Finding } from '../../base/errors/finding';
import type { KubeObject } from '../../model/object';
import type { ReleaseRequest } from '../../model/release';
import type { ChartSummary } from './charts';
import type { ValueProblem } from './job';
import { idleAllowances } from './values';

export function findingsOf(
  release: ReleaseRequest,
  { name, appVersion }: ChartSummary,
  problems: readonly ValueProblem[],
  objects: readonly KubeObject[],
): Finding[] {
  const { subject, user } = release;
  const specific = release.valueChecks?.get(name)?.(user, subject, { appVersion, objects }) ?? [];
  const explained = specific.map(({ message }) => message.slice(0, message.indexOf(' ')));
  const general = problems.flatMap(({ path, message, fix, waitsForApi }): Finding[] => {
    if (!path) return [{ severity: 'error', subject, place: release.locate(), message, fix, waitsForApi }];
    if (waitsForApi && release.isAlone) return [];
    const key = formatPath(['values', ...path]);
    if (explained.some((other) => isWithin(other, key) || isWithin(key, other))) return [];
    return [{ severity: 'error', subject, place: user.locate(path), message: `${key} ${message}`, fix, waitsForApi }];
  });
  const idle = idleAllowances(user).map((key): Finding => ({
    severity: 'error',
    subject,
    place: release.locate(),
    message: `allowUnusedValues names ${key}, which is not among the values`,
    fix: 'correct or remove it',
  }));
  return [...general, ...specific, ...idle];
}

function isWithin(key: string, outer: string): boolean {
  return key === outer || key.startsWith(`${outer}.`) || key.startsWith(`${outer}[`);
}
