// Changed fields and texts as lines. Each line starts with a sign or a space.

import { toYaml } from '../../base/yaml/write';
import { formatSteps, type FieldChange } from './fields';
import { MASK } from './objects';
import { stretchesOf } from './stretches';

export const PRUNED = 'PRUNED: Argo CD will delete it';
export const IMMUTABLE = 'IMMUTABLE: the cluster will refuse this change';

/** The unchanged lines that are shown on either side of a change. */
const CONTEXT_LINES = 1;
/** Of two texts on one line that are longer than this, only the parts that differ are shown. */
const LONG_TEXT = 200;
const CONTEXT_CHARACTERS = 30;

export function fieldLines({ path, before, after, immutable }: FieldChange & { immutable?: boolean }): string[] {
  const [name, alarm] = [formatSteps(path), immutable ? `  ${IMMUTABLE}` : ''];
  const sign = before === undefined ? '+' : after === undefined ? '-' : '~';
  const [old, now] = [linesOf(before), linesOf(after)];
  if (!isInline(before) || !isInline(after)) return [`${sign} ${name}:${alarm}`, ...lineDiff(old, now)];
  const values = sign === '~' ? whereTheyDiffer(old[0], now[0]) : [...old, ...now];
  return [`${sign} ${name}: ${values.join(' -> ')}${alarm}`];
}

export function lineDiff(before: readonly string[], after: readonly string[]): string[] {
  const marked = (sign: string, lines: readonly string[]): string[] => lines.map((line) => `${sign}   ${line}`);
  const stretches = stretchesOf(before, after);
  let shown = 0;
  return stretches.flatMap(({ start, removed, added }, index) => {
    const [from, end] = [Math.max(shown, start - CONTEXT_LINES), start + added.length];
    const gap = index > 0 && from > shown ? ['...'] : [];
    shown = Math.min(end + CONTEXT_LINES, stretches[index + 1]?.start ?? after.length);
    const [gone, come] =
      removed.length === 1 && added.length === 1
        ? whereTheyDiffer(removed[0], added[0]).map((line) => [line])
        : [removed, added];
    return [
      ...marked(' ', [...gap, ...after.slice(from, start)]),
      ...marked('-', gone),
      ...marked('+', come),
      ...marked(' ', after.slice(end, shown)),
    ];
  });
}

function isInline(value: unknown): boolean {
  return typeof value === 'string'
    ? !value.includes('\n')
    : typeof value !== 'object' || value === null || Object.keys(value).length === 0;
}

function linesOf(value: unknown): string[] {
  if (value === undefined) return [];
  if (value === MASK) return [MASK];
  return typeof value === 'string' && value.includes('\n') ? value.split('\n') : toYaml(value).trimEnd().split('\n');
}

function whereTheyDiffer(before: string, after: string): string[] {
  const shorter = Math.min(before.length, after.length);
  if (shorter <= LONG_TEXT) return [before, after];
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [head, tail] = [start, end].map((length) => Math.max(0, length - CONTEXT_CHARACTERS));
  return [before, after].map(
    (text) => `${head ? '...' : ''}${text.slice(head, text.length - tail)}${tail ? '...' : ''}`,
  );
}
