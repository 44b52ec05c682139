// The work of `argosmith outdated`.

import { groupBy } from '../../base/data';
import { RunError, isError } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { colorsFor, printable } from '../../base/terminal';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { isChart, pinKey, type Pin, type Pins } from '../../model/pins';
import { readPins } from '../../sources/lock/lock-file';
import { some } from '../diff/report/model';
import { shortContent } from '../diff/versions';
import type { ProjectOptions } from '../project';
import { chosen, dependenciesOf, type Dependency } from '../update/dependencies';
import { Newest, isExact } from '../update/newest';

export interface OutdatedOptions extends ProjectOptions {
  readonly format: 'text' | 'json';
}

/** Versions, or for a URL or base the start of its digest or commit. */
interface Row {
  readonly name: string;
  readonly current: string;
  /** What `update` would take. */
  readonly wanted: string;
  readonly latest: string;
}

/** Prints what has something newer, and says whether anything has. */
export async function outdated(app: GitOpsApp, names: readonly string[], options: OutdatedOptions): Promise<boolean> {
  const workspace = workspaceOf(app);
  const pins = readPins(workspace);
  const dependencies = chosen(app, dependenciesOf(app), names, options.cluster);
  const newest = new Newest(workspace);
  newest.fetchPins(dependencies.filter(({ version }) => !isExact(version)));
  await newest.fetchVersions(dependencies);

  const behind = dependencies.flatMap((dependency) => {
    const row = rowOf(dependency, pins, newest);
    return row && row.current !== row.latest ? { row, subject: dependency.subject } : [];
  });
  const rows = [...groupBy(behind, ({ row }) => JSON.stringify(row)).values()].map((same) => ({
    ...same[0].row,
    usedBy: [...new Set(same.map(({ subject }) => subject))],
  }));
  const hasFailed = newest.findings.some(isError);
  if (options.format === 'json') console.log(JSON.stringify({ version: 1, outdated: rows }, undefined, 2));
  else if (rows.length > 0) process.stdout.write(tableOf(rows));
  else if (!hasFailed) console.log('everything is up to date');
  if (hasFailed) throw new RunError(newest.findings);
  process.stderr.write(formatFindings(newest.findings, process.stderr));
  return rows.length > 0;
}

function rowOf(dependency: Dependency, pins: Pins, newest: Newest): Row | undefined {
  const { name, version, source } = dependency;
  const labelOf = (pin: Pin | undefined): string | undefined =>
    pin && (isChart(pin) ? pin.resolved : shortContent(pin));
  const wanted = isExact(version) ? version : labelOf(newest.pinOf(dependency));
  if (wanted === undefined) return undefined;
  const pinned = source.remote && source.isPinned && !isExact(version) ? pins.get(pinKey(source.remote)) : undefined;
  return { name, current: labelOf(pinned) ?? wanted, wanted, latest: newest.newerThan(dependency, wanted) ?? wanted };
}

function tableOf(rows: readonly (Row & { readonly usedBy: readonly string[] })[]): string {
  const cells = [
    ['NAME', 'CURRENT', 'WANTED', 'LATEST', 'USED BY'],
    ...rows.map(({ name, current, wanted, latest, usedBy }) =>
      [name, current, wanted, latest, some(usedBy)].map(printable),
    ),
  ];
  const widths = cells[0].map((_title, column) => Math.max(...cells.map((row) => row[column].length)));
  const [head, ...lines] = cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
  const next = '`argosmith update` takes WANTED; with --latest, an exact version moves to LATEST.';
  return `${colorsFor(process.stdout).bold(head)}\n${lines.join('\n')}\n\n${next}\n`;
}
