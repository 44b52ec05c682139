// The masks that the user's code was handed, so that synth can tell whether each arrived anywhere.

import { userFrame } from '../base/errors/call-site';
import type { Place } from '../base/errors/finding';
import type { Workspace } from '../base/workspace';

/** The place where each was handed out, by the number of its token. */
export type Masks = ReadonlyMap<number, Place>;

/** A mask does not know its app, so it counts for the one that was made last. */
let newest: { readonly workspace?: Workspace; readonly masks: Map<number, Place> } = { masks: new Map() };

/** Call it for each new app. The app of a command also answers for the masks from before it was made. */
export function watchMasks(workspace: Workspace, isOfCommand: boolean): void {
  newest = { workspace, masks: isOfCommand && !newest.workspace ? newest.masks : new Map() };
}

export function masksOf(workspace: Workspace): Masks {
  return newest.workspace === workspace ? newest.masks : new Map();
}

/** Notes a token if it was the user's own code that called `callee`, directly or through String or JSON.stringify. */
export function noteMask(id: number, callee: Function): boolean {
  const [trace, limit]: [{ stack?: string }, number] = [{}, Error.stackTraceLimit];
  Error.stackTraceLimit = 3;
  Error.captureStackTrace(trace, callee);
  Error.stackTraceLimit = limit;
  const place = userFrame(trace.stack?.split('\n').find((frame) => /:\d+:\d+\)?$/.test(frame)));
  if (place) newest.masks.set(id, place);
  return place !== undefined;
}
