import { EVENT_ID, getScalarValue, type Event } from 'js-yaml';
import type { FieldPath } from '../data';

interface LineNode {
  /** Counted from 0. For a value in a map, that of its key. */
  readonly line: number;
  readonly children?: Map<string | number, LineNode>;
}

/** Gives the line of a field in one document, or of its nearest parent if it is absent. */
export function lineFinder(events: readonly Event[], source: string): (path: FieldPath) => number {
  let [index, line, nextBreak] = [1, 0, source.indexOf('\n')];
  const lineOf = (event: Event): number => {
    for (; nextBreak >= 0 && nextBreak < startOf(event); nextBreak = source.indexOf('\n', nextBreak + 1)) line++;
    return line;
  };
  const read = (ownLine: number): LineNode => {
    const { type } = events[index++];
    if (type !== EVENT_ID.MAPPING && type !== EVENT_ID.SEQUENCE) return { line: ownLine };
    const children = new Map<string | number, LineNode>();
    for (let first = events[index]; first.type !== EVENT_ID.POP; first = events[index]) {
      const childLine = lineOf(first);
      if (type === EVENT_ID.MAPPING) read(childLine);
      children.set(
        type === EVENT_ID.MAPPING && first.type === EVENT_ID.SCALAR ? getScalarValue(source, first) : children.size,
        read(childLine),
      );
    }
    index++;
    return { line: ownLine, children };
  };

  const root = read(lineOf(events[index]));
  return (path) => {
    let node = root;
    for (const step of path) {
      const child = node.children?.get(step);
      if (!child) break;
      node = child;
    }
    return node.line;
  };
}

export function startOf(event: Event): number {
  return 'start' in event
    ? event.start
    : 'valueStart' in event
      ? event.valueStart
      : 'anchorStart' in event
        ? event.anchorStart
        : 0;
}
