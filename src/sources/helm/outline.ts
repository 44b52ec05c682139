import { mapLeaves, type Data } from '../../base/data';
import type { Job } from './job';

/** As much of a job as the conditions of a trace can tell. */
export type Outline = Pick<Job, 'values' | 'ownValues' | 'apiVersions' | 'allowUnused'>;

/** It is true, and no template compares anything with it. */
const OTHER = '\0';

/** `compared` are the texts that the chart's conditions compare values with. */
export function outlineOf(
  { values, ownValues, apiVersions, allowUnused }: Job,
  compared: ReadonlySet<string>,
): Outline {
  const outlined = (given: Data): Data =>
    mapLeaves(given, (leaf) => (!leaf || leaf === true || compared.has(String(leaf)) ? leaf : OTHER)) as Data;
  return { values: outlined(values), ownValues: outlined(ownValues), apiVersions, allowUnused };
}
