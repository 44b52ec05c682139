// main.ts may read an ignored file itself, and put its text anywhere. Only that text can show where.

import { statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { readIfPresent } from '../../base/files';
import { gitStatusOf } from '../../base/git';
import { toJsonText } from '../../base/json';
import { isCrd, type Resource } from '../../model/object';
import type { Program } from '../../model/program';
import { leakKnownSecret } from './known-secret';
import { isRandomWord } from './literals';

/** A larger file is generated code or a download, and no place for secrets. */
const MAX_BYTES = 256 * 1024;
const MIN_LINE_LENGTH = 20;

/** Marks an object as private if it holds a long line or a random word of such a file, or all of a short one. */
export function ignoredTextMarker({ workspace, outdir, filesRead }: Program): (resource: Resource) => Resource {
  const ownFolders = [workspace.privateDir, resolve(workspace.rootDir, outdir)];
  const needles = filesRead
    .filter((file) => !ownFolders.some((folder) => (file + sep).startsWith(folder + sep)))
    .filter((file) => gitStatusOf(workspace, file) === 'ignored' && isSmallFile(file))
    .flatMap((file) => tellingPartsOf(String(readIfPresent(file)).trim()));
  if (needles.length === 0) return (resource) => resource;
  const find = leakKnownSecret.finder(needles);
  return (resource) =>
    !isCrd(resource.object) && find(toJsonText(resource.object)) >= 0 ? { ...resource, isPrivate: true } : resource;
}

function isSmallFile(file: string): boolean {
  const stats = statSync(file);
  return stats.isFile() && stats.size <= MAX_BYTES;
}

function tellingPartsOf(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  const words = text.split(/[\s"'`=:,;]+/).filter(isRandomWord);
  return [...(lines.length === 1 ? lines : lines.filter((line) => line.length >= MIN_LINE_LENGTH)), ...words];
}
