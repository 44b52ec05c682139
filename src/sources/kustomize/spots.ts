// Where the things that a kustomization names are: on disk, in a remote base, or behind a URL.

import { realpathSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { InputError } from '../../base/errors/finding';
import { readInputFile } from '../../base/files';
import type { BasePin, Wanted } from '../../model/pins';
import type { Lock } from '../lock/lock';
import { readRemoteFiles } from '../lock/remote-files';
import { parseRemote } from './remote';
import type { Repositories } from './repositories';

/** Undefined if there is nothing. */
export type Entry = Buffer | 'folder' | undefined;

export interface Spot {
  /** An absolute path if it is local, and else a URL. */
  readonly name: string;
  readonly isLocal: boolean;
  read(): Entry;
  /** What a path from this folder names. */
  child(path: string): Spot;
}

export function localSpot(name: string): Spot {
  return {
    name,
    isLocal: true,
    read: () => {
      const stats = statOf(name);
      return stats && (stats.isDirectory() ? 'folder' : readInputFile(name));
    },
    // As in kustomize, `..` leads up from where a linked folder really is.
    child: (path) => localSpot(resolve(path.includes('..') ? realpathSync(name) : name, path)),
  };
}

/** Undefined if the entry is a path. */
export function remoteSpot(
  entry: string,
  asker: Omit<Wanted, 'remote'>,
  lock: Lock,
  repositories: Repositories,
): Spot | undefined {
  const remote = parseRemote(entry);
  if (!remote) return undefined;
  if ('url' in remote) {
    const [{ content }] = readRemoteFiles(lock, [{ ...asker, remote }]);
    return { name: remote.url, isLocal: false, read: () => content, child: () => nowhere(remote.url) };
  }
  const { repo, ref, path } = remote;
  return baseSpot(repositories.pin({ ...asker, remote: { repo, ref } }), path, repositories);
}

/** No path leads out of the repository, so a base cannot read the user's files. */
function baseSpot(pin: BasePin, given: string, repositories: Repositories): Spot {
  const path = posix.join('.', given).replace(/^\.$|^\.\/$|\/$/, '');
  const name = `${pin.repo}//${path}?ref=${pin.ref}`;
  if (/^\.\.(\/|$)/.test(path)) return nowhere(name);
  return {
    name,
    isLocal: false,
    read: () => repositories.read(pin, path),
    child: (inner) => baseSpot(pin, posix.join(path, inner), repositories),
  };
}

function nowhere(name: string): Spot {
  return { name, isLocal: false, read: () => undefined, child: () => nowhere(name) };
}

/** A patch in a kustomization may be a file's name or the patch itself, which is no valid path. */
function statOf(path: string): ReturnType<typeof statSync> | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `entry` is how the user named it. */
export function fileAt(spot: Spot, entry: string, found = spot.read()): Buffer {
  if (found && found !== 'folder') return found;
  throw new InputError({
    message: found ? `${entry} is a folder, where a file is needed` : `there is no ${entry}`,
    fix: spot.isLocal ? 'check the path; if git ignores the file, get a copy of it' : 'check the path and the ref',
  });
}
