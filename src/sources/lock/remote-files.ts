// From a URL to the content that the lock file pins for it.

import { InputError, RunError } from '../../base/errors/finding';
import { sha256 } from '../../base/hash';
import { runTask } from '../../base/tasks';
import type { Workspace } from '../../base/workspace';
import type { FilePin, RemoteFile, Wanted } from '../../model/pins';
import type { downloadTask } from './download-task';
import { distinct, type Lock } from './lock';
import { LOCK_FILE } from './lock-file';
import { readStored, store } from './store';

export interface FetchedFile {
  readonly pin: FilePin;
  readonly content: Buffer;
}

/** Pins what is new, downloads what is not stored, and refuses content that is not the pinned one. */
export function readRemoteFiles(lock: Lock, wanted: readonly Wanted<RemoteFile>[]): FetchedFile[] {
  const { workspace } = lock;
  const found = new Map<string, FetchedFile>();
  const fetchAll = (missing: readonly Wanted<RemoteFile>[]): FilePin[] =>
    downloadFiles(workspace, missing).map((file) => {
      found.set(file.pin.url, file);
      return file.pin;
    });

  for (const pin of lock.pin(wanted, fetchAll)) {
    const content = found.has(pin.url) ? undefined : readStored(workspace, 'files', pin.digest);
    if (content) found.set(pin.url, { pin, content });
  }
  const missing = distinct(wanted).filter(({ remote }) => !found.has(remote.url));
  const changed = fetchAll(missing).flatMap(({ url, digest }, index) => {
    const { remote, subject, locate } = missing[index];
    const pinned = lock.pinOf(remote).digest;
    const message = `${url} has the digest ${digest}, but ${LOCK_FILE} pins ${pinned}`;
    const fix = `the file was replaced or tampered with. If you trust the new one: argosmith update ${subject} --accept-digest`;
    return digest === pinned ? [] : [{ subject, place: locate(), message, fix }];
  });
  if (changed.length > 0) throw new InputError(changed);
  return wanted.map(({ remote }) => found.get(remote.url) as FetchedFile);
}

/** What each URL holds now, whatever is pinned. */
export function downloadFiles(workspace: Workspace, wanted: readonly Wanted<RemoteFile>[]): FetchedFile[] {
  if (wanted.length === 0) return [];
  const urls = wanted.map(({ remote }) => remote.url);
  const results = runTask<typeof downloadTask>('download', urls);
  const problems = results.flatMap((result, index) =>
    'problem' in result ? [{ ...result.problem, subject: wanted[index].subject, place: wanted[index].locate() }] : [],
  );
  if (problems.length > 0) throw new RunError(problems);
  return results.map((result, index) => {
    const { content } = result as { content: Buffer };
    const digest = `sha256:${sha256(content)}`;
    store(workspace, 'files', digest, content);
    return { pin: { url: urls[index], digest }, content };
  });
}
