// Which versions of Argo CD, and of its chart, can be installed.

import {
  ARGOCD_CHART,
  ARGOCD_CHART_VERSION,
  ARGOCD_IMAGE_REPOSITORY,
  ARGOCD_VERSION,
  badProps,
  getPath,
  minorName,
  minorOf,
  type ArgoCdInstall,
  type ChartSource,
  type Data,
} from 'argosmith/kit';
import type { Checked } from './props';

/** With `version`, since the chart's own is older. */
const CHART_PROPS = `chart: { version: '${ARGOCD_CHART_VERSION}' }, version: '${ARGOCD_VERSION}'`;
export const NEEDS_CHART = `needs \`chart\`: add \`${CHART_PROPS}\``;

/** The built-in install takes this minor version and the one before it. */
export const NEWEST_BUILT_IN = minorOf(ARGOCD_VERSION);
const OLDEST_BUILT_IN = NEWEST_BUILT_IN - 1;

/** `values` may name any image, such as a build of one's own. It gets the objects of the nearest version. */
export function builtInMinorOf(tag: string): number {
  return minorOf(tag) <= OLDEST_BUILT_IN ? OLDEST_BUILT_IN : NEWEST_BUILT_IN;
}

export function requireBuiltInVersion(version: string | undefined, subject: string): void {
  if (!version || builtInMinorOf(version) === minorOf(version)) return;
  const minors = [OLDEST_BUILT_IN, NEWEST_BUILT_IN].map(minorName).join(' and ');
  badProps(
    subject,
    `version is ${version}, but the built-in install is for ${minors}`,
    `use '${ARGOCD_VERSION}', or add \`chart\` with a version of the chart that is made for ${version}`,
  );
}

export function chartSourceOf(chart: NonNullable<Checked['chart']>, subject: string): ChartSource {
  if ('path' in chart) return chart;
  if (/^v?[0-6]\./.test(chart.version)) {
    const fix = "use 7.0 or later; this is the chart's version, and Argo CD's own goes into the prop `version`";
    badProps(subject, `chart ${chart.version} is too old`, fix);
  }
  return { ...chart, repo: chart.repo ?? ARGOCD_CHART.repo, name: chart.name ?? ARGOCD_CHART.name };
}

export function imageOf({ version, chart }: Checked, values: Data): ArgoCdInstall['image'] {
  const given = (key: string): string => String(getPath(values, ['global', 'image', key]) ?? '');
  const tag = version || given('tag') || (chart ? '' : ARGOCD_VERSION);
  return tag ? { repository: given('repository') || ARGOCD_IMAGE_REPOSITORY, version: tag } : undefined;
}
