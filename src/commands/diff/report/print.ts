import { groupBy } from '../../../base/data';
import { colorsFor, printable } from '../../../base/terminal';
import { formatSteps } from '../fields';
import { formatBlock } from '../format';
import { toMarkdown } from './markdown';
import { TOPICS, detailsOf, headlineOf, toJson, type Report } from './model';
import { verdictOn } from './verdict';

export type Format = 'text' | 'markdown' | 'json';

export function formatReport(report: Report, format: Format, stream: NodeJS.WriteStream): string {
  if (format === 'text') return asText(report, stream);
  return format === 'json' ? asJson(report) : toMarkdown(report);
}

/** The totals come last, where a terminal stops. */
function asText(report: Report, stream: NodeJS.WriteStream): string {
  const { bold } = colorsFor(stream);
  const sections = [...groupBy(report.entries, ({ topic }) => topic)].map(([topic, entries]) => {
    const blocks = entries.map((entry) => formatBlock(headlineOf(entry, report), detailsOf(entry), stream));
    return `${bold(TOPICS[topic].title)}\n${blocks.join('')}\n`;
  });
  const totals = report.totals.map(({ title, summary }) => `${bold(printable(title))}: ${summary}\n`);
  return [...sections, ...totals].join('');
}

function asJson(report: Report): string {
  const entries = report.entries.map(({ fields, ...entry }) => ({
    ...entry,
    fields: fields?.map(({ path, before, after }) => ({ path: formatSteps(path), before, after })),
  }));
  return `${toJson({ version: 1, verdict: verdictOn(report), totals: report.totals, entries }, 2)}\n`;
}
