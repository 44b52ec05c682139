// The files that keep Argo CD from deleting an object on its way from one Application to another.
// They are Jsonnet, so that no `kubectl apply` takes a stand-in for the object.

import { existsSync, readdirSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { InputError, type Finding } from '../base/errors/finding';
import { readIfPresent } from '../base/files';
import { repositoryTopOf } from '../base/git';
import { runProgram } from '../base/programs';
import { plural } from '../base/terminal';
import { holdsOf, type Hold, type Past } from '../layout/moves';
import { HEADER, type ClusterRendering, type OutputFile } from '../model/files';
import { parseManifests } from '../model/manifests';
import { describe, type KubeObject } from '../model/object';
import { BOOTSTRAP, MOVED_FILE, WORKLOADS, clusterPrefixOf } from '../model/paths';
import type { Program } from '../model/program';

export interface Moves {
  readonly files: readonly OutputFile[];
  readonly findings: readonly Finding[];
}

/** A file is written when an object has moved since the last commit, and stays until the user deletes it. */
export function movesOf({ workspace, outdir, isTrial }: Program, clusters: readonly ClusterRendering[]): Moves {
  const output = resolve(workspace.rootDir, outdir);
  const found = clusters.flatMap((cluster) => {
    if (isTrial || !cluster.settings.repo) return [];
    const { prefix } = cluster;
    const files = cluster.files.map((file) => ({ ...file, path: file.path.slice(prefix.length) }));
    const folder = join(output, prefix);
    // An object that moves gets a new file, so most runs need not ask git.
    const hasNewFile = files.some(({ path, owner }) => owner && !existsSync(join(folder, path)));
    const git = (command: readonly string[], path = ''): string =>
      fromLastCommit(workspace.rootDir, command, join(folder, path));
    const committed = hasNewFile ? git(['ls-tree', '-rz', '--name-only', '--full-tree']).split('\0') : [];
    const past: Past = {
      paths: committed.filter((path) => path.endsWith('.yaml') && !clusterPrefixOf(path)),
      objectAt: (path) => parseManifests(git(['cat-file', 'blob'], path), join(folder, path))[0]?.object,
      standIns: standInsIn(folder),
    };
    if (past.paths.length + past.standIns.size === 0) return [];
    return holdsOf(cluster, files, past).map((hold) => ({ hold, path: prefix + hold.folder + MOVED_FILE }));
  });
  return {
    files: found.map(({ hold, path }) => ({ path, form: 'plain', resources: [], content: textOf(hold) })),
    findings: found.flatMap(({ hold, path }) => noteOn(hold, join(output, path))),
  };
}

/** What git says of a path as it was last committed. Nothing if it was not, since Argo CD then has not seen it. */
function fromLastCommit(rootDir: string, command: readonly string[], path: string): string {
  if (!repositoryTopOf(rootDir)) return '';
  const args = [...command, `HEAD:./${relative(rootDir, path).replaceAll(sep, '/')}`];
  return String(runProgram({ file: 'git', args, cwd: rootDir }).stdout);
}

function standInsIn(folder: string): Map<string, KubeObject[]> {
  const charts = existsSync(join(folder, WORKLOADS)) ? readdirSync(join(folder, WORKLOADS)) : [];
  const files = ['', BOOTSTRAP, ...charts.map((name) => `${WORKLOADS}${name}/`)].filter((home) =>
    existsSync(join(folder, home, MOVED_FILE)),
  );
  return new Map(files.map((home) => [home, readStandIns(join(folder, home, MOVED_FILE))]));
}

/** One on each line, so that both sides of a merge conflict count. */
function readStandIns(file: string): KubeObject[] {
  const lines = String(readIfPresent(file) ?? '').match(/(?<=^ {2})\{.*\}/gm) ?? [];
  return lines.map((line) => {
    try {
      const { apiVersion, kind, metadata } = JSON.parse(line) as KubeObject;
      return { apiVersion: String(apiVersion), kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
    } catch {
      throw new InputError({ place: { file }, message: 'is damaged', fix: 'restore it from git, or delete it' });
    }
  });
}

/** It reads as YAML too, for a folder that a plugin renders. */
function textOf({ moved, applications }: Hold): string {
  const items = [...moved, ...applications].map((object) => `  ${JSON.stringify(object)},\n`);
  const purpose = '# Argo CD leaves these objects alone while they move to another Application.\n';
  return `${HEADER}${purpose}{"apiVersion": "v1", "kind": "List", "items": [\n${items.join('')}]}\n`;
}

function noteOn({ moved }: Hold, file: string): Finding[] {
  if (moved.length === 0) return [];
  const others = moved.length > 1 ? ` and ${plural(moved.length - 1, 'other object')}` : '';
  return [
    {
      severity: 'note',
      place: { file },
      message: `keeps ${describe(moved[0])}${others} from being deleted on the way to another Application`,
      fix: 'commit and push it; once Argo CD has synced that commit, delete this file and synthesize again',
    },
  ];
}
