// The git repositories of remote bases. Each pinned commit is kept as a bare repository, and never checked out.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Cache } from '../../base/cache';
import { InputError, RunError } from '../../base/errors/finding';
import { MAX_FILE_BYTES, ensurePrivateFolder, errorCode } from '../../base/files';
import { remember } from '../../base/remember';
import type { Workspace } from '../../base/workspace';
import type { BasePin, RemoteBase, Wanted } from '../../model/pins';
import { Lock } from '../lock/lock';
import type { Entry } from './spots';

const TIMEOUT_MINUTES = 10;

export class Repositories {
  private readonly cache: Cache;
  private readonly folders = new Map<string, string>();
  private readonly drafts: string[] = [];

  constructor(private readonly lock: Lock) {
    this.cache = new Cache(lock.workspace, 'bases');
  }

  pin(wanted: Wanted<RemoteBase>): BasePin {
    const { repo, ref } = wanted.remote;
    return this.lock.pin([wanted], () => [{ repo, ref, commit: this.fetch(repo, ref) }])[0];
  }

  /** git follows links as long as they stay inside the repository. */
  read(pin: BasePin, path: string): Entry {
    const name = `${pin.commit}:${path}`;
    let answer = this.cache.get(name);
    if (!answer) {
      answer = git(this.folderOf(pin), ['cat-file', '--batch', '--follow-symlinks'], `${name.replace(/\n/g, ' ')}\n`);
      this.cache.set(name, answer);
    }
    const start = answer.indexOf('\n') + 1;
    const type = /^[\da-f]+ (blob|tree) \d+\n$/.exec(answer.toString('utf8', 0, start))?.[1];
    return type === 'blob' ? answer.subarray(start, -1) : type === 'tree' ? 'folder' : undefined;
  }

  /** Removes what could not be stored. */
  close(): void {
    for (const draft of this.drafts) rmSync(draft, { recursive: true, force: true });
  }

  private folderOf({ repo, commit }: BasePin): string {
    return remember(this.folders, commit, () => {
      if (existsSync(this.storedAt(commit))) return this.storedAt(commit);
      return this.folders.get(this.fetch(repo, commit)) as string;
    });
  }

  private storedAt(commit: string): string {
    return join(this.lock.workspace.privateDir, 'bases', commit);
  }

  /** Gives the commit. */
  private fetch(repo: string, ref: string): string {
    const { readOnly, privateDir } = this.lock.workspace;
    const parent = readOnly ? tmpdir() : join(ensurePrivateFolder(privateDir), 'bases');
    mkdirSync(parent, { recursive: true });
    const draft = mkdtempSync(join(parent, 'argosmith-'));
    this.drafts.push(draft);
    process.stderr.write(`downloading ${repo} at ${ref}\n`);
    git(draft, ['init', '--quiet', '--bare', '--template=']);
    try {
      git(draft, ['fetch', '--quiet', '--depth=1', '--no-tags', '--', repo, ref]);
    } catch (error) {
      throw fetchFailure((error as RunError).findings[0].message, repo, ref);
    }
    const commit = git(draft, ['rev-parse', 'FETCH_HEAD^{commit}']).toString().trim();
    const isStored = !readOnly && !existsSync(this.storedAt(commit));
    if (isStored) renameSync(draft, this.storedAt(commit));
    this.folders.set(commit, isStored ? this.storedAt(commit) : draft);
    return commit;
  }
}

/** Where a ref stands now, whatever is pinned. */
export function latestBasePin(workspace: Workspace, remote: RemoteBase): BasePin {
  const repositories = new Repositories(new Lock(workspace, new Map()));
  try {
    return repositories.pin({ remote, subject: remote.repo, locate: () => undefined });
  } finally {
    repositories.close();
  }
}

function git(folder: string, args: readonly string[], input = ''): Buffer {
  // In a git hook, these name the user's own repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$/.test(name),
  );
  const { status, error, stdout, stderr } = spawnSync('git', args, {
    input,
    env: { ...Object.fromEntries(inherited), GIT_DIR: folder, LC_ALL: 'C' },
    maxBuffer: MAX_FILE_BYTES,
    timeout: TIMEOUT_MINUTES * 60_000,
  });
  if (status === 0) return stdout;
  if (errorCode(error) === 'ENOENT')
    throw new RunError({ message: 'a remote base needs git, which is not on PATH', fix: 'install git' });
  if (errorCode(error) === 'ENOBUFS')
    throw new InputError({
      message: `the file is larger than the limit of ${MAX_FILE_BYTES >> 20} MiB`,
      fix: 'split it',
    });
  const message = error?.message ?? /(?:fatal|error): (.*)/.exec(stderr.toString())?.[1] ?? 'git failed';
  throw new RunError({ message, fix: `delete ${folder}, and run again` });
}

function fetchFailure(cause: string, repo: string, ref: string): Error {
  if (/couldn't find remote ref|not our ref/.test(cause))
    return new InputError({
      message: `${repo} has no branch, tag or commit ${ref}`,
      fix: 'check the ref; a commit needs its full hash, and `argosmith update` moves a pin whose commit is gone',
    });
  return new RunError({
    message: `${repo} cannot be fetched: ${cause}`,
    fix: `see that this works: git ls-remote ${repo}`,
  });
}
