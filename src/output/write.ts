// The one writer of the output folder: all or nothing.

import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  rmdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { ensurePrivateFolder, errorCode, writeFailure } from '../base/files';
import { CrdText } from '../model/content';
import { HAS_LINKS, type Entry } from './entries';
import { INNER_STAGING, parentsOf, type WritePlan } from './plan';

/** The output folder is a mount point, its parent is read-only, or the disk has no hard links. */
const CANNOT_SWAP = new Set(['EXDEV', 'EBUSY', 'EACCES', 'EPERM', 'EROFS', 'ENOTSUP']);

function stagingOf(outDir: string): string {
  return join(dirname(outDir), `.${basename(outDir)}${INNER_STAGING}`);
}

/** Cleans up after a writer that was killed. If that happened between its two renames, the old folder goes back. */
export function recoverOutput(outDir: string): void {
  const staging = stagingOf(outDir);
  if (existsSync(join(staging, 'old'))) {
    const target = join(outDir, readFileSync(join(staging, 'target'), 'utf8'));
    if (!existsSync(target)) renameSync(join(staging, 'old'), target);
  }
  for (const folder of [staging, join(outDir, INNER_STAGING)].filter((path) => existsSync(path))) {
    // Until the Secret files are gone, the .gitignore must stay.
    for (const part of ['old', 'new', '']) rmSync(join(folder, part), { recursive: true, force: true });
  }
}

/** `outDir` is a real path, and the caller holds the project lock. */
export function writeOutput(outDir: string, plan: WritePlan): void {
  const { writes } = plan;
  const paths = [...writes.map(({ path }) => path), ...plan.removed];
  if (paths.length === 0) return;
  try {
    if (paths.length === 1 || !swapFolder(outDir, commonFolder(paths), writes, plan))
      replaceFiles(outDir, writes, plan);
  } catch (error) {
    throw writeFailure(outDir, error);
  } finally {
    recoverOutput(outDir);
  }
}

/** The deepest folder that holds all the paths, with its trailing slash. */
function commonFolder(paths: readonly string[]): string {
  return (
    parentsOf(paths[0])
      .map((parent) => `${parent}/`)
      .findLast((folder) => paths.every((path) => path.startsWith(folder))) ?? ''
  );
}

/** Builds the new folder aside, with hard links to whatever stays, and renames it into place. */
function swapFolder(
  outDir: string,
  folder: string,
  writes: readonly Entry[],
  { present, removed }: WritePlan,
): boolean {
  const target = join(outDir, folder);
  const gone = new Set([...removed, ...writes.map(({ path }) => path)]);
  const emptied = new Set(removed.flatMap(parentsOf));
  try {
    mkdirSync(dirname(outDir), { recursive: true });
    const staging = ensurePrivateFolder(stagingOf(outDir));
    const draft = join(staging, 'new');
    const made = new Set<string>();
    const makeFolder = (path: string): string => {
      const copy = join(draft, `${path}/`.slice(folder.length));
      if (made.has(copy)) return copy;
      mkdirSync(copy, { recursive: true });
      if (present.has(path)) chmodSync(copy, statSync(join(outDir, path)).mode);
      made.add(copy);
      return copy;
    };
    const draftOf = (path: string): string => join(makeFolder(posix.dirname(path)), posix.basename(path));

    for (const [path, entry] of present) {
      if (!path.startsWith(folder) || gone.has(path)) continue;
      if (entry.isSymbolicLink()) symlinkSync(readlinkSync(join(outDir, path)), draftOf(path));
      else if (!entry.isDirectory()) linkSync(join(outDir, path), draftOf(path));
      else if (!emptied.has(path)) makeFolder(path);
    }
    for (const file of writes) writeDraft(draftOf(file.path), file);

    writeFileSync(join(staging, 'target'), folder);
    const [hasOld, hasNew, old] = [existsSync(target), made.size > 0, join(staging, 'old')];
    if (hasOld && hasNew) chmodSync(draft, statSync(target).mode);
    if (!hasOld) mkdirSync(dirname(target), { recursive: true });
    if (hasOld) renameSync(target, hasNew ? old : draft);
    if (hasNew) renameSync(draft, target);
    else removeEmptyFolders(outDir, parentsOf(folder));
    return true;
  } catch (error) {
    if (!CANNOT_SWAP.has(errorCode(error) ?? '')) throw error;
    recoverOutput(outDir);
    return false;
  }
}

/** Writes every file aside first, so that only renames touch the folder. For one file that is a single step. */
function replaceFiles(outDir: string, writes: readonly Entry[], { removed }: WritePlan): void {
  mkdirSync(outDir, { recursive: true });
  const drafts = join(ensurePrivateFolder(join(outDir, INNER_STAGING)), 'new');
  mkdirSync(drafts);
  writes.forEach((file, index) => writeDraft(join(drafts, String(index)), file));
  writes.forEach((file, index) => {
    mkdirSync(dirname(join(outDir, file.path)), { recursive: true });
    renameSync(join(drafts, String(index)), join(outDir, file.path));
  });
  // A .gitignore goes after the Secret files that it covers.
  for (const path of removed.toSorted().reverse()) rmSync(join(outDir, path));
  removeEmptyFolders(outDir, removed.flatMap(parentsOf));
}

function writeDraft(path: string, { content, isLink, isPrivate }: Entry): void {
  if (isLink && HAS_LINKS) symlinkSync(String(content), path);
  else writeFileSync(path, content instanceof CrdText ? content.bytes() : content, { mode: isPrivate ? 0o600 : 0o666 });
}

function removeEmptyFolders(outDir: string, folders: readonly string[]): void {
  for (const folder of [...new Set(folders)].sort().reverse()) {
    try {
      rmdirSync(join(outDir, folder));
    } catch {
      // It still holds something.
    }
  }
}
