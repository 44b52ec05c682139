// Which values a chart's templates can read, whatever its switches are set to.

import type { FieldPath } from '../../../base/data';
import { remember } from '../../../base/remember';
import type { Condition } from './condition';

/** One key of the values. It is in the tree because some template reaches it. */
export interface Reads {
  readonly keys: Map<string, Reads>;
  /** What is read of any item or key, through `range` or a computed name. */
  each?: Reads;
  /** It is handed to something such as `toYaml`, so everything below it counts. */
  isWhole?: boolean;
  /** It is the `.Values` of the chart or of a subchart. */
  isChart?: boolean;
  /** From the root of the values, unless it is reached through `each`. */
  readonly path?: readonly string[];
  /** The conditions under which it can change the output. */
  uses?: Condition[];
  /** What is read of its own keys, as in `range $key, $item`. */
  names?: Reads;
  /** The texts that it is compared with. */
  literals?: Set<string>;
  /** A template asks for its `len`. */
  isCounted?: boolean;
  /** A template asks for its type, so the chart may take several. */
  isInspected?: boolean;
}

/** `maybe`: only a template that takes all of `.Values`, or any key of it, could read the key. */
export type Verdict = 'read' | 'maybe' | 'unread';

export function readsBelow(reads: Reads, key: string | undefined): Reads {
  if (key === undefined) return (reads.each ??= { keys: new Map() });
  return remember(reads.keys, key, () => ({ keys: new Map(), path: reads.path && [...reads.path, key] }));
}

export function verdictOn(reads: Reads | undefined, path: FieldPath): Verdict {
  if (!reads) return 'unread';
  if (path.length === 0 || ((reads.isWhole || (reads.isCounted && !reads.each)) && !reads.isChart)) return 'read';
  const [step, ...rest] = path;
  const byAnyKey = verdictOn(reads.each, rest);
  const verdicts = [
    verdictOn(reads.keys.get(String(step)), rest),
    reads.isChart && byAnyKey === 'read' ? 'maybe' : byAnyKey,
    reads.isWhole ? 'maybe' : 'unread',
    // helm hands `global` down to every subchart.
    ...(reads.isChart && step === 'global'
      ? [...reads.keys.values()].filter(({ isChart }) => isChart).map((subchart) => verdictOn(subchart, path))
      : []),
  ];
  return verdicts.includes('read') ? 'read' : verdicts.includes('maybe') ? 'maybe' : 'unread';
}

/** Each way in which templates reach the key at `path`. helm hands `global` down to every subchart. */
export function readsAt(reads: Reads | undefined, path: FieldPath): Reads[] {
  if (!reads || path.length === 0) return reads ? [reads] : [];
  const subcharts =
    reads.isChart && path[0] === 'global' ? [...reads.keys.values()].filter(({ isChart }) => isChart) : [];
  return [
    ...[reads.keys.get(String(path[0])), reads.each].flatMap((child) => readsAt(child, path.slice(1))),
    ...subcharts.flatMap((subchart) => readsAt(subchart, path)),
  ];
}

/** The keys that templates ask for by name at `path`. */
export function namesRead(reads: Reads | undefined, path: FieldPath): string[] {
  return readsAt(reads, path).flatMap(({ keys }) => [...keys.keys()]);
}
