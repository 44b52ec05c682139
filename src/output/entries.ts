// What a file is on disk. A local Secret is a committed link to a file in a folder that ignores itself, so no checkout,
// stash or `git rm` can part the Secret from what keeps it out of git.

import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { posix } from 'node:path';
import type { Content } from '../model/content';
import { HEADER, type OutputFile } from '../model/files';
import { LOCAL_FOLDER, LOCAL_SUFFIX } from '../model/paths';

export interface Entry {
  readonly path: string;
  /** For a link, its target. */
  readonly content: Content;
  readonly isLink?: boolean;
  readonly isPrivate?: boolean;
  /** It is written only where there is nothing better. */
  readonly isStandIn?: boolean;
}

/** On Windows few may make links, and git checks one out as a file that holds its target. */
export const HAS_LINKS = process.platform !== 'win32';

const LEFT_OUT = `${HEADER}# A value of this Secret is not available here. argosmith synth says which.\n`;

export function entriesOf({ path, content, target }: OutputFile): Entry[] {
  if (target === undefined) return content === undefined ? [] : [{ path, content }];
  const folder = posix.dirname(path);
  const secret = { content: content ?? LEFT_OUT, isPrivate: true, isStandIn: content === undefined };
  const copy = path.replace(LOCAL_SUFFIX, `.${target.slice(target.lastIndexOf('.') + 1)}${LOCAL_SUFFIX}`);
  return [
    { path: posix.join(folder, LOCAL_FOLDER, '.gitignore'), content: '*\n' },
    { path: HAS_LINKS ? posix.join(folder, target) : copy, ...secret },
    { path, content: target, isLink: true },
  ];
}

/** The target of one of our links, also where it is checked out as a file. */
export function linkTargetOf(file: string): string | undefined {
  const entry = lstatSync(file, { throwIfNoEntry: false });
  const target = entry?.isSymbolicLink() ? readlinkSync(file) : entry?.isFile() ? readFileSync(file, 'utf8') : '';
  // A tool that copies the project may have made the link absolute.
  const isOurs = entry?.isSymbolicLink() ? target.includes(LOCAL_FOLDER) : target.startsWith(LOCAL_FOLDER);
  return isOurs ? target : undefined;
}
