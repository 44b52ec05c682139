// What only the parser's event stream can tell: the cost and order of aliases, and how a key was written.

import { EVENT_ID, SCALAR_STYLE, YAMLException, getScalarValue, type Event, type ScalarEvent } from 'js-yaml';
import { startOf } from './lines';
import { READ_SCHEMA } from './scalars';

export const MAX_DEPTH = 200;

interface Extent {
  /** Bytes of text plus `NODE_COST` for each node, with aliases expanded. */
  size: number;
  depth: number;
}

interface Frame extends Extent {
  readonly anchor: string;
  readonly start: number;
  readonly isMapping: boolean;
  readonly keys: Set<string>;
  /** Keys that came in through `<<`. */
  readonly merged: string[];
  children: number;
  /** The value being read belongs to a `<<` key. */
  merging: boolean;
}

/** How much more that aliases may add to one file, in the unit of `Extent.size`. */
export interface AliasBudget {
  left: number;
}

const NODE_COST = 32;
export const MAX_ALIAS_BYTES = 16 * 1024 * 1024;

/** Refuses what js-yaml would read differently from kubectl, and aliases that expand past the limits. */
export function inspectEvents(events: readonly Event[], source: string, budget: AliasBudget): void {
  const anchors = new Map<string, Frame | undefined>();
  const stack: Frame[] = [];
  const refuse = (position: number, reason: string): never => YAMLException.throwAt(source, position, reason);
  const add = ({ size, depth }: Extent): void => {
    const parent = stack.at(-1);
    if (!parent) return;
    parent.size += size;
    parent.depth = Math.max(parent.depth, depth + 1);
    if (parent.children++ % 2 === 1) parent.merging = false;
  };
  const merge = (map: Frame, position: number): void => {
    const merger = stack.at(-1)?.isMapping ? stack.at(-1) : stack.at(-2);
    for (const key of merger?.merging ? new Set([...map.keys, ...map.merged]) : []) {
      if (merger?.keys.has(key)) refuse(position, 'a merge key (<<) follows a key that it also sets');
      merger?.merged.push(key);
    }
  };

  for (const event of events) {
    const anchor =
      'anchorStart' in event && event.anchorStart >= 0 ? source.slice(event.anchorStart, event.anchorEnd) : '';
    const parent = stack.at(-1);
    if (event.type === EVENT_ID.POP) {
      const done = stack.pop() as Frame;
      if (done.anchor) anchors.set(done.anchor, done);
      merge(done, done.start);
      add(done);
    } else if (event.type === EVENT_ID.ALIAS) {
      const target = anchors.get(anchor) ?? refuse(event.anchorStart, 'an alias refers to itself or to no anchor');
      if ((budget.left -= target.size) < 0)
        refuse(event.anchorStart, `aliases expand past the limit of ${MAX_ALIAS_BYTES >> 20} MiB`);
      if (stack.length + target.depth > MAX_DEPTH)
        refuse(event.anchorStart, `nesting exceeded maxDepth (${MAX_DEPTH})`);
      merge(target, event.anchorStart);
      add(target);
    } else if (event.type === EVENT_ID.SCALAR) {
      const extent = { size: NODE_COST + event.valueEnd - event.valueStart, depth: 0 };
      if (parent?.isMapping && parent.children % 2 === 0) {
        const key = getScalarValue(source, event);
        parent.merging = key === '<<' && event.style === SCALAR_STYLE.PLAIN;
        if (!parent.merging) parent.keys.add(key);
        if (isUnfaithfulKey(event, key))
          refuse(event.valueStart, 'a key is read as null or as a fraction, not as text');
      } else if (
        isPlain(event) &&
        event.valueEnd - event.valueStart <= 5 &&
        Number.isNaN(resolvePlain(getScalarValue(source, event)))
      ) {
        refuse(event.valueStart, 'infinity and NaN cannot be sent to a cluster');
      }
      if (anchor) anchors.set(anchor, { ...newFrame(anchor, event), ...extent });
      add(extent);
    } else {
      if (anchor) anchors.set(anchor, undefined);
      stack.push(newFrame(anchor, event));
    }
  }
}

function newFrame(anchor: string, event: Event): Frame {
  return {
    anchor,
    start: startOf(event),
    isMapping: event.type === EVENT_ID.MAPPING,
    keys: new Set(),
    merged: [],
    children: 0,
    merging: false,
    size: NODE_COST,
    depth: 0,
  };
}

function isPlain(event: ScalarEvent): boolean {
  return event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0;
}

function resolvePlain(text: string): unknown {
  return READ_SCHEMA.resolveImplicitScalarTag(text).value;
}

/** kubectl refuses a null key and respells a fractional one with 32-bit precision. */
function isUnfaithfulKey(event: ScalarEvent, key: string): boolean {
  if (!isPlain(event)) return false;
  const { value, tag } = READ_SCHEMA.resolveImplicitScalarTag(key);
  return value === null || (tag.tagName.endsWith('float') && (String(value) !== key || key.length > 6));
}
