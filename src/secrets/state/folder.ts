// The files of the secret state: where they are, and how they are read and changed.

import { existsSync, readFileSync, readdirSync, rmSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { decodeText, readIfPresent, writeFileAtomically } from '../../base/files';
import { repositoryTopOf } from '../../base/git';
import type { Workspace } from '../../base/workspace';

/** Beside main.ts, and committed. */
export const STATE_FOLDER = 'argosmith.secrets';
export const STATE_FORMAT = 2;

/** New text by file, in the order of writing. Undefined removes the file. */
export type FileChanges = Map<string, string | undefined>;

/** What a clone keeps to itself. Inside git's own folder, no checkout, stash or clean can reach it. */
export interface Keep {
  readonly folder: string;
  /** The project's path in its repository. */
  readonly project: string;
}

/** The one to write to comes first. A project that was made before its repository also has one in `.argosmith/`. */
export function keepsOf({ rootDir, privateDir }: Workspace): Keep[] {
  const own = { folder: join(privateDir, 'secrets'), project: '' };
  const top = repositoryTopOf(rootDir);
  return top ? [{ folder: join(gitFolderOf(top), 'argosmith'), project: relative(top, rootDir) }, own] : [own];
}

/** In a submodule or a further worktree, `.git` is a file that names the folder. Worktrees share the first one's. */
function gitFolderOf(top: string): string {
  const entry = join(top, '.git');
  if (statSync(entry).isDirectory()) return entry;
  const folder = resolve(top, readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
  return resolve(folder, readIfPresent(join(folder, 'commondir'))?.toString().trim() ?? '');
}

/** With LF line ends. */
export function readText(file: string): string | undefined {
  const bytes = readIfPresent(file);
  return bytes && decodeText(bytes, file).replaceAll('\r\n', '\n');
}

/** The text of each file with this ending, in a folder and those below it. */
export function readAll(folder: string, ending: string): Map<string, string> {
  const names = existsSync(folder) ? (readdirSync(folder, { recursive: true }) as string[]) : [];
  const files = names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
  return new Map(files.sort().map((file) => [file, readText(file) ?? '']));
}

/** One JSON value on each line, so that a merge can keep the lines of both sides. */
export function formatLines(values: readonly unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

/** A conflict reads as both of its sides. */
export function parseLines(text: string, file: string): unknown[] {
  const lines = text.split('\n').filter((line) => line.trim() && !/^([<|=>])\1{6}/.test(line));
  const values = lines.map((line) => {
    try {
      return JSON.parse(line) as { format?: unknown } | null;
    } catch {
      throw damagedState(file);
    }
  });
  for (const value of values) mustNotBeNewer(value?.format, STATE_FORMAT, file);
  return values;
}

export function mustNotBeNewer(format: unknown, known: number, file: string): void {
  if (typeof format !== 'number' || format <= known) return;
  const message = `the secret state has format ${format}, from a newer argosmith`;
  throw new RunError({ place: { file }, message, fix: 'upgrade argosmith' });
}

export function damagedState(file: string): RunError {
  const message = 'the secret state is damaged, and was left as it is';
  return new RunError({ place: { file }, message, fix: 'restore this file from git or a backup' });
}

/** Changes the files and then does `rest`. If either fails, the files are put back. */
export function withChanges(changes: FileChanges, isPrivate: (file: string) => boolean, rest: () => void): void {
  const put = (file: string, content: string | Buffer | undefined): void => {
    if (content !== undefined) return writeFileAtomically(file, content, isPrivate(file) ? 0o600 : 0o644);
    rmSync(file, { force: true });
    if (existsSync(dirname(file)) && readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  };
  const done: [file: string, before: Buffer | undefined][] = [];
  try {
    for (const [file, text] of changes) {
      const before = readIfPresent(file);
      put(file, text);
      done.push([file, before]);
    }
    rest();
  } catch (error) {
    for (const [file, before] of done.reverse()) put(file, before);
    throw error;
  }
}
