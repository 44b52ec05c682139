// A list where the chart has a map.

import { getPath, isRecord, type FieldPath } from '../../../base/data';
import type { StagedChart } from '../chart/staged';
import type { Job, ValueProblem } from '../job';
import { readsAt } from '../template/reads';
import { childrenOf, isAllowedUnused } from '../values';

/** How Go and helm say that they met a list. */
const MET_A_LIST = /\[\]interface ?\{\}|unmarshal array|got array|given: array/;

/**
 * Charts often declare `{}` where they mean a list, or take both. So an empty default alone proves nothing: a template
 * has to read keys there, or helm has to have stumbled over a list, with `failure`.
 */
export function listsForMaps(job: Job, chart: StagedChart, failure?: ValueProblem): ValueProblem[] {
  const { declared, name, version } = chart.profile;
  const takesOnlyMaps = (path: FieldPath): boolean => {
    const uses = readsAt(chart.trace().reads, path);
    if (uses.some(({ isInspected }) => isInspected)) return false;
    const hasKeys = Object.keys(getPath(declared, path) as object).length > 0;
    const named = String(path.at(-1));
    const isBlamed = failure !== undefined && MET_A_LIST.test(failure.message) && failure.message.includes(named);
    return hasKeys || isBlamed || uses.some(({ keys, names }) => keys.size > 0 || names?.isWhole);
  };
  const visit = (value: unknown, path: FieldPath): FieldPath[] => {
    if (!isRecord(getPath(declared, path)) || isAllowedUnused(job, path)) return [];
    if (Array.isArray(value)) return value.length > 0 && takesOnlyMaps(path) ? [path] : [];
    return childrenOf(value, path).flatMap(([item, inner]) => visit(item, inner));
  };
  return visit(job.values, []).map((path) => ({
    path,
    message: `is a list, but chart ${name} ${version} takes a map there`,
    fix: 'write it as key: value pairs',
  }));
}
