// A report as one comment on a pull request. Whatever comes from objects stands in code blocks, where it is only text.

import { groupBy } from '../../../base/data';
import { plural, printable } from '../../../base/terminal';
import { TOPICS, detailsOf, headlineOf, type Report, type ReportEntry, type Topic } from './model';
import { verdictOn, type Verdict } from './verdict';

/** For the entries. GitHub takes 65,536 characters in a comment, and the rest is for headings and totals. */
const BUDGET_BYTES = 56_000;
const MAX_LINE = 300;
const MAX_DETAILS = 30;
const MAX_TOTALS = 20;
/** A longer run of backticks is broken up, so that the fences around it stay short. */
const MAX_BACKTICKS = 9;

const VERDICTS: Record<Verdict, string> = {
  unchanged: 'No differences',
  routine: 'Routine: nothing is deleted or refused, gains privileges or is newly exposed',
  risky: 'Look before you merge',
  blocked: 'Do not merge as it is',
};
/** That these are empty is worth saying too. */
const ALWAYS_COUNTED: readonly Topic[] = [
  'deleted',
  'immutable',
  'image',
  'restart',
  'privilege',
  'exposure',
  'crd-loss',
];

export function toMarkdown(report: Report): string {
  const verdict = verdictOn(report);
  const byTopic = groupBy(report.entries, ({ topic }) => topic);
  const shown = fitting(report);
  const totals = report.totals.slice(0, MAX_TOTALS).map(({ title, summary }) => `${title}: ${summary}`);
  const blocks = [
    `### ${VERDICTS[verdict]}`,
    verdict !== 'unchanged' && overviewOf(byTopic),
    ...[...byTopic].map(([topic, entries]) => sectionOf(topic, entries, shown)),
    totals.length > 0 &&
      fenced(
        totals.map((line) => shortened(line, MAX_LINE / 2)),
        'text',
      ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function overviewOf(byTopic: ReadonlyMap<Topic, readonly ReportEntry[]>): string {
  const topics = (Object.keys(TOPICS) as Topic[]).filter(
    (topic) =>
      ALWAYS_COUNTED.includes(topic) || (byTopic.has(topic) && TOPICS[topic].rank !== 'detail' && topic !== 'version'),
  );
  const cellOf = (topic: Topic): string => {
    const count = byTopic.get(topic)?.length;
    return count === undefined ? 'none' : TOPICS[topic].rank === 'news' ? String(count) : `**${count}**`;
  };
  const rows = [topics.map((topic) => TOPICS[topic].title), topics.map(() => ':-:'), topics.map(cellOf)];
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** What there is room for of an entry. */
interface Shown {
  readonly headline: string;
  /** Undefined if they did not fit. */
  details?: readonly string[];
}

/** What matters gets its headlines and then its details, before anything of the rest. */
function fitting(report: Report): Map<ReportEntry, Shown> {
  const shown = new Map<ReportEntry, Shown>();
  let room = BUDGET_BYTES;
  const fits = (lines: readonly string[]): boolean => {
    const size = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
    if (size > room) return false;
    room -= size;
    return true;
  };
  for (const isRest of [false, true]) {
    const entries = report.entries.filter(({ topic }) => (TOPICS[topic].rank === 'detail') === isRest);
    for (const entry of entries) {
      const headline = shortened(headlineOf(entry, report));
      if (!fits([headline])) return shown;
      shown.set(entry, { headline });
    }
    for (const entry of entries) {
      const details = detailLines(entry);
      if (fits(details)) (shown.get(entry) as Shown).details = details;
    }
  }
  return shown;
}

/** The sign stays in the first column, where it gives the line its colour. */
function detailLines(entry: ReportEntry): string[] {
  const all = detailsOf(entry);
  const more = all.length > MAX_DETAILS ? [`  ... and ${plural(all.length - MAX_DETAILS, 'more line')}`] : [];
  return [...all.slice(0, MAX_DETAILS), ...more].map((line) => shortened(`${line[0]}   ${line.slice(1)}`));
}

function sectionOf(topic: Topic, entries: readonly ReportEntry[], shown: ReadonlyMap<ReportEntry, Shown>): string {
  const { title, rank } = TOPICS[topic];
  const parts = entries.flatMap((entry) => shown.get(entry) ?? []);
  const bare = parts.filter(({ details }, index) => !details && detailsOf(entries[index]).length > 0).length;
  const missing = [
    ...(parts.length < entries.length ? [`${entries.length - parts.length} more`] : []),
    ...(bare > 0 ? [`the details of ${bare}`] : []),
  ];
  const body = [
    parts.length > 0 &&
      fenced(
        parts.flatMap(({ headline, details = [] }) => [headline, ...details]),
        'diff',
      ),
    missing.length > 0 && `No room for ${missing.join(' and ')}. \`argosmith diff\` shows all.`,
  ]
    .filter(Boolean)
    .join('\n\n');
  if (rank !== 'detail') return `**${title}**\n\n${body}`;
  return `<details><summary>${title} (${entries.length})</summary>\n\n${body}\n\n</details>`;
}

function shortened(line: string, length = MAX_LINE): string {
  const text = printable(line.slice(0, length + 1)).replaceAll('`'.repeat(MAX_BACKTICKS), '$& ');
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

function fenced(lines: readonly string[], language: string): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}
