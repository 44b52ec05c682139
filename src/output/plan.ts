// What it takes to bring the output folder up to date.

import { readFileSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { RunError } from '../base/errors/finding';
import { errorCode } from '../base/files';
import { HEADER, type OutputFile } from '../model/files';
import { ENCRYPTED_INDEX } from './files';

export interface WritePlan {
  readonly created: readonly OutputFile[];
  readonly changed: readonly OutputFile[];
  /** Files that we wrote and that the app no longer gives. */
  readonly removed: readonly string[];
  /** Everything in the folder now, by relative path, each folder before its content. Links are not followed. */
  readonly present: ReadonlyMap<string, Dirent>;
}

/** The folder in which the writer prepares files when it cannot do so beside the output folder. */
export const INNER_STAGING = '.argosmith-staging';

const OURS = new RegExp(`^(?:---\n)?${HEADER.replaceAll('.', '\\.')}`);

/** Compares `files` with the folder. Only paths that start with `scope` can be removed. Line ends do not count, as git may change them. */
export function planWrite(outDir: string, files: readonly OutputFile[], scope: string): WritePlan {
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
  const isOurs = (path: string, text = read(path)): boolean => encrypted.has(path) || OURS.test(text);

  const created: OutputFile[] = [];
  const changed: OutputFile[] = [];
  for (const file of files) {
    if (file.content === undefined) continue;
    const entry = present.get(file.path);
    if (!entry) {
      const blocker = parentsOf(file.path).find((parent) => present.get(parent)?.isDirectory() === false);
      if (blocker) throw inTheWay(join(outDir, blocker));
      created.push(file);
      continue;
    }
    if (!entry.isFile()) throw inTheWay(join(outDir, file.path));
    const text = read(file.path);
    const isExposed =
      file.form === 'local' && process.platform !== 'win32' && (statSync(join(outDir, file.path)).mode & 0o077) !== 0;
    if (text === withLf(String(file.content)) && !isExposed) continue;
    if (text !== '' && !isOurs(file.path, text)) throw inTheWay(join(outDir, file.path));
    changed.push(file);
  }

  const wanted = new Set(files.map(({ path }) => path));
  const isStale = (path: string, entry: Dirent): boolean =>
    path.startsWith(scope) && !wanted.has(path) && entry.isFile() && isOurName(path) && isOurs(path);
  return {
    created,
    changed,
    present,
    removed: [...present].filter(([path, entry]) => isStale(path, entry)).map(([path]) => path),
  };
}

export function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [...parentsOf(parent), parent];
}

/** A copy that the user made of one of our files has our header, but is theirs if it is not named and placed like ours. */
function isOurName(path: string): boolean {
  return /^(?:[a-z][-a-z0-9]*\/)?(?:\.gitignore|\.encrypted-files|(?:bootstrap\/|workloads\/[-a-z0-9]+\/)?moved\.jsonnet|(?:99-|79_)seed\.yaml|(?:\d\d-|bootstrap\/|apps\/|workloads\/[-a-z0-9]+\/)[-a-z0-9.]+_[-a-z0-9._]*\.ya?ml)$/.test(
    path,
  );
}

export function withLf(text: string): string {
  return text.includes('\r') ? text.replaceAll('\r\n', '\n') : text;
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
