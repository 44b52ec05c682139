// What `helm dependency build` would put into a chart's folder. Nothing is written there.

import { join, resolve } from 'node:path';
import { isRecord, type Data } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { gitStatusOf } from '../../../base/git';
import type { Workspace } from '../../../base/workspace';
import { CHART_NAME, CHART_REPO, CHART_VERSION, type RemoteChart } from '../../../model/release';
import { readFolder, type ChartFiles } from '../chart/files';
import { readMap } from '../chart/tree';

export interface LocalChart {
  /** With the folders of its `file://` dependencies. */
  readonly files: ChartFiles;
  /** By the path that each one's archive is to have. */
  readonly remotes: ReadonlyMap<string, RemoteChart>;
}

export function readLocalChart(folder: string, workspace: Workspace, dependents: readonly string[] = []): LocalChart {
  const files = readFolder(folder);
  const remotes = new Map<string, RemoteChart>();
  const refuse = (message: string, fix: string): never => {
    throw new InputError({ place: { file: join(folder, 'Chart.yaml') }, message, fix });
  };
  if (dependents.includes(folder)) refuse('the chart depends on itself', 'remove one of the file:// dependencies');

  const dependencies = listedIn(files, 'Chart.yaml', 'requirements.yaml');
  const locked = dependencies.length > 0 ? listedIn(files, 'Chart.lock', 'requirements.lock') : [];
  const unpacked = new Set(dependencies.length > 0 ? unpackedIn(files) : []);
  const wanted = dependencies.flatMap(({ name, repository, version = '*' }): RemoteChart[] =>
    typeof name === 'string' && typeof repository === 'string' && repository !== '' && !unpacked.has(name)
      ? [{ name, repo: repository, version: versionOf(name, String(version), locked) }]
      : [],
  );
  // What `helm dependency build` left on this machine only, or for an earlier version, must not change the output.
  for (const file of files.keys()) {
    const users = wanted.filter(({ name }) => archiveVersion(file, name) !== undefined);
    const isCurrent = users.some(({ name, version }) => fits(archiveVersion(file, name) as string, version));
    if (users.length > 0 && (!isCurrent || gitStatusOf(workspace, join(folder, file)) === 'ignored'))
      files.delete(file);
  }

  for (const [index, chart] of wanted.entries()) {
    const { name, repo, version } = chart;
    if ([...files.keys()].some((file) => fits(archiveVersion(file, name), version))) continue;
    if (!CHART_NAME.test(name) || !CHART_VERSION.test(version))
      refuse(`the dependency ${JSON.stringify(name)} has no valid name and version`, 'correct it');
    if (!CHART_REPO.test(repo))
      refuse(`the repository of ${name} is a name that only this machine may know`, 'give its URL');
    if (!repo.startsWith('file://')) {
      if (!wanted.slice(0, index).some((other) => other.name === name && other.version === version))
        remotes.set(`charts/${name}-${index}.tgz`, chart);
      continue;
    }
    const inner = readLocalChart(resolve(folder, repo.slice('file://'.length)), workspace, [...dependents, folder]);
    for (const [file, bytes] of inner.files) files.set(`charts/${name}/${file}`, bytes);
    for (const [file, remote] of inner.remotes) remotes.set(`charts/${name}/${file}`, remote);
  }
  return { files, remotes };
}

function listedIn(files: ChartFiles, ...names: readonly string[]): Data[] {
  const listed = names.map((name) => readMap(files.get(name))?.dependencies).find(Array.isArray);
  return (listed ?? []).filter(isRecord);
}

function unpackedIn(files: ChartFiles): unknown[] {
  return [...files].flatMap(([file, bytes]) => (/^charts\/[^/]+\/Chart\.yaml$/.test(file) ? readMap(bytes)?.name : []));
}

/** That of Chart.lock, unless Chart.yaml has moved on, as after a bot's edit. */
function versionOf(name: string, range: string, locked: readonly Data[]): string {
  const versions = locked.filter((entry) => entry.name === name).map(({ version }) => String(version));
  return versions.find((version) => fits(version, range)) ?? range;
}

function archiveVersion(file: string, name: string): string | undefined {
  const prefix = `charts/${name}-`;
  return file.startsWith(prefix) ? /^(v?\d+\.[^/]*)\.tgz$/.exec(file.slice(prefix.length))?.[1] : undefined;
}

/** helm's ranges may have commas, and `!=`, which is taken to fit. */
function fits(version: string | undefined, range: string): boolean {
  if (version === undefined || version === range) return version === range;
  const { satisfies, validRange } = require('semver') as typeof import('semver');
  const valid = validRange(range.replaceAll(',', ' '), { loose: true });
  return valid === null || satisfies(version, valid, { loose: true, includePrerelease: true });
}
