// Changes as text for a terminal, or as Markdown for a pull request.

import { groupBy } from '../../base/data';
import { printable, colorsFor, plural } from '../../base/terminal';
import { toYaml } from '../../base/yaml/write';
import { describe } from '../../model/object';
import { formatSteps, withoutCommonEnds } from './fields';
import { MASK, type ObjectChange } from './objects';

/** The changes in one cluster. */
export interface Comparison {
  /** What was compared with what. */
  readonly title: string;
  readonly changes: readonly ObjectChange[];
}

const SIGNS = { added: '+', changed: '~', removed: '-' };
const PRUNED = 'PRUNED: Argo CD will delete it';
const IMMUTABLE = 'IMMUTABLE: the cluster will refuse this change';
/** GitHub takes 65,536 characters in a comment. */
const MARKDOWN_BUDGET = 60_000;

/** One block for each object, with a newline after each line. */
export function formatChanges(changes: readonly ObjectChange[], stream: NodeJS.WriteStream): string {
  const { green, yellow, red, bold } = colorsFor(stream);
  const colors: Record<string, (text: string) => string> = { '+': green, '~': yellow, '-': red };
  const paint = (line: string): string =>
    line.endsWith(PRUNED) || line.endsWith(IMMUTABLE) ? bold(red(line)) : (colors[line[0]] ?? String)(line);
  return changes
    .flatMap((change) => [paint(headingOf(change)), ...fieldLines(change).map((line) => `    ${paint(line)}`)])
    .map((line) => `${line}\n`)
    .join('');
}

/** `1 added, 2 changed` */
export function summarizeChanges(changes: readonly ObjectChange[]): string {
  const byType = groupBy(changes, ({ type }) => type);
  const counts = (['added', 'changed', 'removed'] as const).flatMap((type) =>
    byType.has(type) ? [`${byType.get(type)?.length} ${type}`] : [],
  );
  const [pruned, refused] = [changes.filter((change) => change.pruned).length, changes.filter(isRefused).length];
  const alarms = [
    pruned > 0 && `${plural(pruned, 'object')} will be pruned`,
    refused > 0 && `${plural(refused, 'object')} cannot be changed in place`,
  ];
  return [counts.join(', ') || 'no differences', ...alarms].filter(Boolean).join('; ');
}

export function toText(comparisons: readonly Comparison[], stream: NodeJS.WriteStream): string {
  return comparisons
    .map(
      ({ title, changes }) =>
        `${formatChanges(changes, stream)}${colorsFor(stream).bold(title)}: ${summarizeChanges(changes)}\n`,
    )
    .join('\n');
}

/** Alarms come first. What does not fit into a comment is counted instead. */
export function toMarkdown(comparisons: readonly Comparison[]): string {
  return comparisons.map((comparison) => markdownOf(comparison, MARKDOWN_BUDGET / comparisons.length)).join('\n');
}

function markdownOf({ title, changes }: Comparison, budget: number): string {
  let room = budget;
  const fitting = (blocks: readonly string[]): string[] =>
    blocks.filter((block) => block.length < room && (room -= block.length + 1) >= 0);
  const alarms = fitting(
    changes
      .filter((change) => change.pruned || isRefused(change))
      .map((change) => `! ${printable(describe(change.object))}  ${change.pruned ? PRUNED : IMMUTABLE}`),
  );
  const blocks = fitting(
    changes.map((change) =>
      [headingOf(change), ...fieldLines(change).map((line) => `${line[0]}   ${line.slice(1)}`)].join('\n'),
    ),
  );
  const parts = [
    `### ${title.replace(/[\\`*_[\]<>]/g, '\\$&')}`,
    summarizeChanges(changes),
    alarms.length > 0 && `**Needs attention**\n\n${fenced(alarms)}`,
    blocks.length > 0 && fenced(blocks),
    blocks.length < changes.length &&
      `${plural(changes.length - blocks.length, 'more object')} did not fit; \`argosmith diff\` shows all.`,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

/** The fence is longer than any run of backticks inside it. */
function fenced(lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}diff\n${text}\n${fence}`;
}

function isRefused({ fields }: ObjectChange): boolean {
  return fields.some(({ immutable }) => immutable);
}

function headingOf({ type, object, pruned }: ObjectChange): string {
  const fate = pruned === undefined ? '' : `  ${pruned ? PRUNED : '(stays in the cluster)'}`;
  return `${SIGNS[type]} ${printable(describe(object))}${fate}`;
}

/** Each line starts with a sign or a space. */
function fieldLines({ fields }: ObjectChange): string[] {
  return fields
    .flatMap(({ path, before, after, immutable }) => {
      const [name, alarm] = [formatSteps(path), immutable ? `  ${IMMUTABLE}` : ''];
      const sign = before === undefined ? '+' : after === undefined ? '-' : '~';
      const [old, now] = [linesOf(before), linesOf(after)];
      if (isInline(before) && isInline(after)) return [`${sign} ${name}: ${[...old, ...now].join(' -> ')}${alarm}`];
      return [`${sign} ${name}:${alarm}`, ...changedLines(old, now)];
    })
    .map(printable);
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

/** The lines that only one side has, or, if lines were only moved, the whole stretch. */
function changedLines(before: readonly string[], after: readonly string[]): string[] {
  const rest = withoutCommonEnds(before, after);
  const only = (lines: readonly string[], others: readonly string[]): string[] => {
    const spare = groupBy(others, (line) => line);
    return lines.filter((line) => spare.get(line)?.pop() === undefined);
  };
  const [gone, come] = [only(rest.before, rest.after), only(rest.after, rest.before)];
  const [removed, added] = gone.length + come.length > 0 ? [gone, come] : [rest.before, rest.after];
  return [...removed.map((line) => `-   ${line}`), ...added.map((line) => `+   ${line}`)];
}
