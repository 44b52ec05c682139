import { relative, resolve, sep } from 'node:path';
import { groupBy } from '../data';
import { printable, colorsFor, plural } from '../terminal';
import { formatPlace, type Finding } from './finding';

const SEVERITIES = ['error', 'warning', 'note'] as const;

/** Findings as text for `stream`, each with place, cause and fix. Under GitHub Actions, annotations follow. */
export function formatFindings(findings: readonly Finding[], stream: NodeJS.WriteStream): string {
  return formatText(findings, stream) + (process.env.GITHUB_ACTIONS === 'true' ? formatAnnotations(findings) : '');
}

/** Those about one object stand together. A total ends the findings of checks, and any list of several. */
export function formatText(findings: readonly Finding[], stream: NodeJS.WriteStream): string {
  const { red, yellow, dim, bold } = colorsFor(stream);
  const paint = { error: red, warning: yellow, note: dim };
  const textOf = ({ severity, place, subject, clusters, message, fix, rule }: Finding): string => {
    const about = [subject && bold(printable(subject)), inClusters(clusters)].filter(Boolean).join(' ');
    const cause = `${about && `${about}: `}${rule ? printable(message) : message}`;
    const head = [paint[severity](severity), place && printable(formatPlace(place)), cause, rule && dim(`[${rule}]`)]
      .filter(Boolean)
      .join('  ');
    return `${head}\n${fix ? `${' '.repeat(severity.length + 2)}${rule ? printable(fix) : fix}\n` : ''}`;
  };
  const blocks = grouped(findings).map((group) => group.map(textOf).join(''));
  const hasTotal = findings.length > 1 || findings.some(({ rule, severity }) => rule && severity === 'error');
  return (hasTotal ? [...blocks, `${totalOf(findings)}\n`] : blocks).join('\n');
}

export function formatJson(findings: readonly Finding[]): string {
  const entries = grouped(findings)
    .flat()
    .map(({ severity, rule, subject, clusters, place, message, fix }) => ({
      severity,
      rule,
      object: subject,
      clusters,
      file: place && formatPlace({ file: place.file }),
      line: place?.line,
      message,
      fix,
    }));
  const totals = Object.fromEntries(SEVERITIES.map((severity) => [`${severity}s`, countOf(findings, severity)]));
  return `${JSON.stringify({ version: 1, ...totals, findings: entries }, undefined, 2)}\n`;
}

/**
 * Workflow commands, which GitHub shows at the line in a pull request. Their paths start at the root of the checkout.
 */
export function formatAnnotations(findings: readonly Finding[]): string {
  const root = process.env.GITHUB_WORKSPACE ?? '.';
  const lines = grouped(findings)
    .flat()
    .map(({ severity, rule, subject, clusters, place, message, fix }) => {
      const file = place && relative(root, resolve(place.file)).replaceAll(sep, '/');
      const properties = Object.entries({ file, line: place?.line, title: rule }).flatMap(([key, value]) =>
        value ? `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}` : [],
      );
      const about = [subject, inClusters(clusters)].filter(Boolean).join(' ');
      const text = `${about && `${about}: `}${message}${fix ? `\n${fix}` : ''}`.replace(/[%\r\n]/g, encodeURIComponent);
      return `::${[severity === 'note' ? 'notice' : severity, properties.join()].filter(Boolean).join(' ')}::${text}\n`;
    });
  return lines.join('');
}

/** `in prod`, `in prod and staging`, `in a, b, c and 17 more` */
function inClusters(names: readonly string[] = []): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return shown.length > 1
    ? `in ${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`
    : shown.map((name) => `in ${name}`).join();
}

/** Groups come in the order of their first findings, and a group's findings in the order of their lines. */
function grouped(findings: readonly Finding[]): Finding[][] {
  const groups = groupBy(findings, ({ subject, place }) => `${subject} ${place?.file}`);
  return [...groups.values()].map((group) => group.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0)));
}

function countOf(findings: readonly Finding[], severity: Finding['severity']): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

function totalOf(findings: readonly Finding[]): string {
  return SEVERITIES.flatMap((severity) =>
    countOf(findings, severity) > 0 ? plural(countOf(findings, severity), severity) : [],
  ).join(', ');
}
