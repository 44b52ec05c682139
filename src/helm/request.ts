import type { Place } from '../errors/finding';
import type { Data } from '../system/data';
import type { ChartSource } from './props';
import type { UserValues } from './values';

/** One release for helm to render. */
export interface ReleaseRequest {
  /** The construct's path, for messages. */
  readonly subject: string;
  readonly name: string;
  readonly namespace: string;
  readonly chart: ChartSource;
  /** Values that a chart of ours worked out, merged over the user's. They are not checked for dead keys. */
  readonly ownValues?: Data;
  readonly user: UserValues;
  readonly locate: () => Place | undefined;
}
