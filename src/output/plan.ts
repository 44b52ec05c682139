// What it takes to bring the output folder up to date.

import { readFileSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { RunError } from '../base/errors/finding';
import { errorCode } from '../base/files';
import type { Workspace } from '../base/workspace';
import { withLf } from '../model/content';
import { HEADER, type OutputFile } from '../model/files';
import { isInLocalFolder, isLocalPath } from '../model/paths';
import { Compared } from './compared';
import { HAS_LINKS, entriesOf, linkTargetOf, type Entry } from './entries';
import { ENCRYPTED_INDEX } from './files';

export interface WritePlan {
  readonly created: readonly OutputFile[];
  readonly changed: readonly OutputFile[];
  /** What it takes on disk to create and change those. */
  readonly writes: readonly Entry[];
  /** Files that we wrote and that the app no longer gives. */
  readonly removed: readonly string[];
  /** Everything in the folder now, by relative path, each folder before its content. Links are not followed. */
  readonly present: ReadonlyMap<string, Dirent>;
}

/** The folder in which the writer prepares files when it cannot do so beside the output folder. */
export const INNER_STAGING = '.argosmith-staging';

const OURS = new RegExp(`^(?:<{7} .*\n)?(?:---\n)?${HEADER.replaceAll('.', '\\.')}`);

/**
 * Compares `files` with the folder. Only paths that start with `scope` can be removed. Line ends do not count, as git
 * may change them.
 */
export function planWrite(
  outDir: string,
  files: readonly OutputFile[],
  scope: string,
  workspace: Workspace,
): WritePlan {
  const compared = new Compared(workspace);
  const present = listTree(outDir);
  const read = (path: string): string => withLf(readFileSync(join(outDir, path), 'utf8'));
  const indexes = [...present.keys()].filter((path) => posix.basename(path) === ENCRYPTED_INDEX);
  const encrypted = new Set(
    indexes.flatMap((index) =>
      read(index)
        .split('\n')
        .map((line) => posix.join(posix.dirname(index), line)),
    ),
  );
  const isOurLink = (path: string): boolean => isLocalPath(path) && linkTargetOf(join(outDir, path)) !== undefined;
  const isOurs = (path: string, entry: Dirent): boolean =>
    isOurLink(path) || (entry.isFile() && (isInLocalFolder(path) || encrypted.has(path) || OURS.test(read(path))));

  const isCurrent = ({ path, content, isLink, isPrivate, isStandIn }: Entry): boolean => {
    const [file, found] = [join(outDir, path), present.get(path)];
    if (!found) {
      const blocker = parentsOf(path).find((parent) => present.get(parent)?.isDirectory() === false);
      if (blocker) throw inTheWay(join(outDir, blocker));
      return false;
    }
    const isSame = isLink
      ? (found.isSymbolicLink() || !HAS_LINKS) && linkTargetOf(file) === content
      : found.isFile() && (isStandIn || compared.holds(file, content));
    if (isSame) return !isPrivate || isStandIn || process.platform === 'win32' || (statSync(file).mode & 0o077) === 0;
    if (isOurs(path, found) || (found.isFile() && read(path) === '')) return false;
    throw inTheWay(file);
  };

  const [created, changed]: OutputFile[][] = [[], []];
  const [writes, wanted]: [Entry[], Set<string>] = [[], new Set(files.map(({ path }) => path))];
  const seen = new Set<string>();
  for (const file of files) {
    const entries = entriesOf(file).filter(({ path }) => !seen.has(path) && seen.add(path));
    const stale = entries.filter((entry) => !isCurrent(entry));
    writes.push(...stale);
    if (stale.length > 0) (present.has(file.path) ? changed : created).push(file);
  }
  compared.save();

  const isStale = (path: string, entry: Dirent): boolean =>
    path.startsWith(scope) &&
    !wanted.has(path) &&
    !seen.has(path) &&
    (isOurName(path) || isInLocalFolder(path)) &&
    isOurs(path, entry);
  const removed = [...present].filter(([path, entry]) => isStale(path, entry)).map(([path]) => path);
  return { created, changed, writes, present, removed };
}

export function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [...parentsOf(parent), parent];
}

/**
 * A copy that the user made of one of our files has our header, but is theirs if it is not named and placed like ours.
 */
function isOurName(path: string): boolean {
  return /^(?:[a-z][-a-z0-9]*\/)?(?:\.gitignore|\.encrypted-files|(?:bootstrap\/|workloads\/[a-z0-9][-a-z0-9.]*\/)?moved\.jsonnet|(?:99-|79_)seed\.yaml|(?:\d\d-|bootstrap\/|apps\/|workloads\/[a-z0-9][-a-z0-9.]*\/)[-a-z0-9.]+_[-a-z0-9._]*\.ya?ml)$/.test(
    path,
  );
}

function listTree(outDir: string): Map<string, Dirent> {
  const tree = new Map<string, Dirent>();
  const visit = (prefix: string): void => {
    for (const entry of readdirSync(join(outDir, prefix), { withFileTypes: true })) {
      if (entry.name === INNER_STAGING) continue;
      tree.set(prefix + entry.name, entry);
      if (entry.isDirectory()) visit(`${prefix}${entry.name}/`);
    }
  };
  try {
    visit('');
  } catch (error) {
    if (errorCode(error) !== 'ENOENT')
      throw new RunError({
        place: { file: outDir },
        message: `the output folder cannot be read (${errorCode(error)})`,
        fix: 'name a folder that you can read and write',
      });
  }
  return tree;
}

function inTheWay(file: string): RunError {
  return new RunError({
    place: { file },
    message: 'argosmith did not write this, and needs its name',
    fix: 'move or delete it, or pick another output folder',
  });
}
