import { captureCallSite } from '../errors/call-site';
import type { Place } from '../errors/finding';
import { deepMerge, type Data, type FieldPath } from '../system/data';
import type { ValuesProps } from './props';

/** The user's values from every source, merged. Leaves may be SecretValues, or strings that hold their tokens. */
export interface UserValues {
  readonly values: Data;
  /** Where a key was set. */
  locate(path: FieldPath): Place | undefined;
}

export function readValues(props: ValuesProps, _rootDir: string, _subject: string): UserValues {
  return { values: deepMerge(props.values), locate: captureCallSite() };
}
