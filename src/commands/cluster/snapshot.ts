// The files of an output folder, as they are on disk or in a commit.

import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { decodeText, readTextFile } from '../../base/files';
import { withLf } from '../../model/content';
import { LOCAL_FOLDER } from '../../model/paths';
import { ENCRYPTED_INDEX } from '../../output/files';
import { INNER_STAGING } from '../../output/plan';

/** Text by path from the output folder, with LF line ends. */
export type Snapshot = ReadonlyMap<string, string>;

/** Whether kubectl, Argo CD or argosmith would read a file of this name. */
function matters(path: string): boolean {
  return /\.(ya?ml|jsonl?|jsonnet)$/.test(path) || ['.gitignore', ENCRYPTED_INDEX].includes(posix.basename(path));
}

export function readFolder(folder: string, keep: (path: string) => boolean): Snapshot {
  const { globSync } = require('tinyglobby') as typeof import('tinyglobby');
  const paths = existsSync(folder)
    ? globSync('**', { cwd: folder, dot: true, ignore: [`${INNER_STAGING}/**`, `**/${LOCAL_FOLDER}**`, '.git/**'] })
    : [];
  return new Map(
    paths
      .filter((path) => matters(path) && keep(path))
      .sort()
      .map((path) => [path, withLf(readTextFile(join(folder, path)))]),
  );
}

/** Undefined if git is missing, the folder is in no repository, or the repository has no such commit. */
export function readCommit(folder: string, revision: string, keep: (path: string) => boolean): Snapshot | undefined {
  const cwd = nearestExisting(folder);
  const prefix = cwd === folder ? '' : `${relative(cwd, folder).replaceAll(sep, '/')}/`;
  const listing = git(cwd, ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--end-of-options', revision, prefix || '.']);
  if (listing.status !== 0) return undefined;
  const entries = Array.from(listing.stdout.toString().matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g), ([, id, path]) => ({
    id,
    path: path.slice(prefix.length),
  }));
  const wanted = entries.filter(({ path }) => matters(path) && keep(path));

  const {
    stdout: blobs,
    status,
    stderr,
  } = git(cwd, ['cat-file', '--batch'], wanted.map(({ id }) => `${id}\n`).join(''));
  let at = 0;
  return new Map(
    wanted.map(({ path }) => {
      // Each blob follows a line "ID blob SIZE", and a newline follows it.
      const start = blobs.indexOf('\n', at) + 1;
      const size = Number(blobs.toString('latin1', at, start).split(' ')[2]);
      if (status !== 0 || Number.isNaN(size))
        throw new RunError({
          message: `git could not read ${path} at ${revision}. ${stderr}`.trim(),
          fix: 'fetch that commit in full',
        });
      at = start + size + 1;
      return [path, withLf(decodeText(blobs.subarray(start, start + size), `${revision}:${path}`))];
    }),
  );
}

/** Undefined if the commit has no such file in the folder. */
export function readCommittedFile(folder: string, revision: string, name: string): string | undefined {
  const { status, stdout } = git(folder, ['cat-file', 'blob', '--end-of-options', `${revision}:./${name}`]);
  return status === 0 ? decodeText(stdout, `${revision}:${name}`) : undefined;
}

/** How far the folder is from the remote repository, as far as git knows without the network. */
export function gitStateOf(folder: string): 'uncommitted' | 'unpushed' | undefined {
  const reports = (...args: string[]): boolean => git(folder, [...args, '--', '.']).stdout?.length > 0;
  if (reports('status', '--porcelain')) return 'uncommitted';
  return reports('rev-list', '-1', 'HEAD', '--not', '--remotes') ? 'unpushed' : undefined;
}

function git(cwd: string, args: readonly string[], input?: string): SpawnSyncReturns<Buffer> {
  return spawnSync('git', ['--no-optional-locks', ...args], { cwd, input, maxBuffer: Infinity });
}

function nearestExisting(folder: string): string {
  return existsSync(folder) ? folder : nearestExisting(dirname(folder));
}
