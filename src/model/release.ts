import type { Data } from '../base/data';
import type { Place } from '../base/errors/finding';
import type { ChartSource } from '../constructs/props/helm';
import type { UserValues } from '../sources/helm/values';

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
