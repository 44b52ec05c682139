import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import * as v from 'valibot';
import { repositoryUrl } from '../../constructs/props/common';

export interface Repository {
  readonly root: string;
  /** The project's folder within it, with forward slashes; empty at its root. */
  readonly folder: string;
  /**
   * The URL of `origin`, or else of the first remote, without credentials and over HTTPS. Absent if Argo CD could not
   * reach it, as with a local path.
   */
  readonly remote?: string;
}

/** The git repository that holds `dir`, which need not exist yet. */
export function repositoryAround(dir: string): Repository | undefined {
  let existing = dir;
  while (!existsSync(existing)) existing = dirname(existing);
  const git = (...args: string[]): string =>
    spawnSync('git', args, { cwd: existing, encoding: 'utf8' }).stdout?.replace(/\r?\n$/, '') ?? '';

  const root = git('rev-parse', '--show-toplevel');
  if (!root) return undefined;
  const remotes = git('remote').split('\n');
  const url = withoutCredentials(git('remote', 'get-url', '--', remotes.includes('origin') ? 'origin' : remotes[0]));
  return {
    root,
    folder: pathWithin(root, join(realpathSync(existing), relative(existing, dir))) ?? '',
    remote: v.is(repositoryUrl, url) ? overHttps(url) : undefined,
  };
}

/** Argo CD cannot use a person's SSH key, and does not follow GitLab's redirect to the name with `.git`. */
function overHttps(url: string): string {
  return url
    .replace(/^git@ssh\.dev\.azure\.com:v3\/([^/]+\/[^/]+)\//, 'https://dev.azure.com/$1/_git/')
    .replace(/^ssh:\/\/(?:[^/@]*@)?([^/:]+)(?::\d+)?\/|^[^/@]+@([^/:]+):\/?/, 'https://$1$2/')
    .replace(/^(https:\/\/gitlab\.com\/.*?)(?:\.git)?\/?$/, '$1.git');
}

/** The user of an SSH URL is no secret, and is needed. */
export function withoutCredentials(url: string): string {
  return url.replace(/^((?:git\+)?https?:\/\/)[^/]*@/, '$1').replace(/^([^/]*\/\/[^/:@]*):[^/]*@/, '$1@');
}

/** The path from `folder` to `path`, with forward slashes, or undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  return join(path, sep).startsWith(join(folder, sep)) ? relative(folder, path).replaceAll(sep, '/') : undefined;
}
