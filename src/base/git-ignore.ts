import { spawnSync } from 'node:child_process';

/** Those of the files that git ignores. Undefined if they are in no repository, or there is no git. */
export function ignoredByGit(folder: string, files: readonly string[]): string[] | undefined {
  const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', 'check-ignore', '-z', '--stdin'], {
    cwd: folder,
    input: files.join('\0'),
    encoding: 'utf8',
  });
  return status === 0 || status === 1 ? stdout.split('\0').filter(Boolean) : undefined;
}
