// What git would do with a file of the project.

import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { oncePerObject, remember } from './remember';
import type { Workspace } from './workspace';

/**
 * - `taken`: `git add -A` would commit it.
 * - `ignored`: it is in the repository's folder, and git leaves it out.
 * - `outside`: it is elsewhere or in an installed package, or the project is in no repository.
 */
export type GitStatus = 'taken' | 'ignored' | 'outside';

interface Repository {
  readonly top: string;
  /** Files, and folders with a slash at the end, from the top. */
  readonly ignored: ReadonlySet<string>;
}

/** For a file or folder that exists, given from the project's folder. git runs once for each workspace. */
export function gitStatusOf(workspace: Workspace, file: string): GitStatus {
  return remember(statusesIn(workspace), file, () => statusOf(workspace, resolve(workspace.rootDir, file)));
}

const statusesIn = oncePerObject((_workspace: Workspace) => new Map<string, GitStatus>());

function statusOf(workspace: Workspace, path: string): GitStatus {
  if (path.split(sep).includes('node_modules') || !existsSync(path)) return 'outside';
  const repository = repositoryOf(workspace);
  return repository ? statusIn(repository, realpathSync(path)) : 'outside';
}

/** Whether git would commit anything of the project. */
export function isInRepository(workspace: Workspace): boolean {
  return repositoryOf(workspace) !== undefined;
}

/** The folder of the repository that holds this one. */
export function repositoryTopOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : repositoryTopOf(dirname(folder));
}

const repositoryOf = oncePerObject(({ rootDir }: Workspace): Repository | undefined => {
  const root = existsSync(rootDir) ? realpathSync(rootDir) : rootDir;
  const top = repositoryTopOf(root);
  if (!top) return undefined;
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...list], {
    cwd: top,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0) return undefined;
  const repository = { top, ignored: new Set(stdout.split('\0').filter(Boolean)) };
  return statusIn(repository, root) === 'taken' ? repository : undefined;
});

function statusIn({ top, ignored }: Repository, path: string): GitStatus {
  const inside = relative(top, path);
  const steps = inside.split(sep);
  if (steps[0] === '..' || isAbsolute(inside)) return 'outside';
  const isIgnored =
    ignored.has(steps.join('/')) ||
    steps.some((_step, index) => ignored.has(`${steps.slice(0, index + 1).join('/')}/`));
  return isIgnored ? 'ignored' : 'taken';
}
