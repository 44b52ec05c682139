// What a chart's values.schema.json refuses, key by key, so that each gets its place and a hint.

import { getPath, type Data, type FieldPath } from '../../../base/data';
import type { StagedChart } from '../chart/staged';
import type { Job, ValueProblem } from '../job';
import { likelyKey } from './likely-key';

/** As Helm 4 and 3.18 word it, on one line: `chart: - at '/a/b': got string, want integer - at ...`. */
const FAULT = /(?:([\w.-]+): )?- at '([^']*)': (.*?)(?= (?:[\w.-]+: )?- at '|$)/g;

/** None unless every fault is at a key of the user's. helm's own words are then all that there is to say. */
export function schemaFaults(job: Job, chart: StagedChart, { message }: ValueProblem): ValueProblem[] {
  if (!message.includes('specifications of the schema')) return [];
  const { name, version, declared } = chart.profile;
  const where = `chart ${name} ${version}`;
  let owner = name;
  const faults = Array.from(message.matchAll(FAULT), ([, next, pointer, cause]): ValueProblem[] | undefined => {
    owner = next ?? owner;
    const keys = pointer
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const path = pathIn(job.values, owner === name ? keys : [owner, ...keys]);
    if (!path || cause.includes(' ... ')) return undefined;
    const extras = /^additional properties (.*) not allowed$/.exec(cause)?.[1].match(/(?<=^'|, ')[^']*/g);
    if (!extras) return [{ path, message: `does not fit the schema of ${where}: ${cause}`, fix: 'correct it' }];
    return extras.map((key) => ({
      path: [...path, key],
      message: `is not in the schema of ${where}`,
      fix: likelyKey([...path, key], job.values, { declared, reads: chart.trace().reads }, 'remove it'),
    }));
  });
  const found = faults.flatMap((some) => some ?? []);
  const isOwn = ({ path = [] }: ValueProblem): boolean => path.length > 0 && getPath(job.values, path) !== undefined;
  return faults.includes(undefined) || !found.every(isOwn) ? [] : found;
}

function pathIn(values: Data, keys: readonly string[]): FieldPath | undefined {
  const path: (string | number)[] = [];
  for (const key of keys) path.push(Array.isArray(getPath(values, path)) ? Number(key) : key);
  return getPath(values, path) === undefined ? undefined : path;
}
