// Changes as a plain list for a terminal, object by object.

import { groupBy } from '../../base/data';
import { printable, colorsFor, plural } from '../../base/terminal';
import { describe } from '../../model/object';
import { IMMUTABLE, PRUNED, fieldLines } from './lines';
import type { ObjectChange } from './objects';

export const SIGNS = { added: '+', changed: '~', removed: '-' };

/** One block for each object, with a newline after each line. */
export function formatChanges(changes: readonly ObjectChange[], stream: NodeJS.WriteStream): string {
  return changes
    .map(({ type, object, fields, pruned }) =>
      formatBlock(
        `${SIGNS[type]} ${describe(object)}${pruned === undefined ? '' : `  ${fateOf(pruned)}`}`,
        fields.flatMap(fieldLines),
        stream,
      ),
    )
    .join('');
}

export function fateOf(isPruned: boolean): string {
  return isPruned ? PRUNED : '(stays in the cluster)';
}

/** A heading and its lines, each in the colour of its sign. */
export function formatBlock(heading: string, lines: readonly string[], stream: NodeJS.WriteStream): string {
  const { green, yellow, red, bold } = colorsFor(stream);
  const colors: Record<string, (text: string) => string> = { '+': green, '~': yellow, '-': red };
  const paint = (line: string): string =>
    line.endsWith(PRUNED) || line.endsWith(IMMUTABLE) ? bold(red(line)) : (colors[line[0]] ?? String)(line);
  return `${paint(printable(heading))}\n${lines.map((line) => `    ${paint(printable(line))}\n`).join('')}`;
}

/** `1 added, 2 changed` */
export function countChanges(changes: readonly ObjectChange[]): string[] {
  const byType = groupBy(changes, ({ type }) => type);
  return (['added', 'changed', 'removed'] as const).flatMap((type) =>
    byType.has(type) ? [`${byType.get(type)?.length} ${type}`] : [],
  );
}

/** The counts, and then what needs attention. */
export function summarizeChanges(changes: readonly ObjectChange[]): string {
  const pruned = changes.filter((change) => change.pruned).length;
  const refused = changes.filter(({ fields }) => fields.some(({ immutable }) => immutable)).length;
  const alarms = [
    pruned > 0 && `${plural(pruned, 'object')} will be pruned`,
    refused > 0 && `${plural(refused, 'object')} cannot be changed in place`,
  ];
  return [countChanges(changes).join(', ') || 'no differences', ...alarms].filter(Boolean).join('; ');
}
