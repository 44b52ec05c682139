// What a project takes from the network, and what each such thing resolved to.

import type { Data } from '../base/data';
import type { Place } from '../base/errors/finding';
import type { RemoteChart } from './release';

export interface RemoteFile {
  readonly url: string;
}

/** A git repository that a kustomization draws on. */
export interface RemoteBase {
  readonly repo: string;
  /** A branch, tag or commit, or HEAD. */
  readonly ref: string;
}

export type Remote = RemoteChart | RemoteFile | RemoteBase;

export interface ChartPin extends RemoteChart {
  /** The exact version, where `version` is as the user wrote it. */
  readonly resolved: string;
  readonly digest: string;
}

export interface FilePin extends RemoteFile {
  readonly digest: string;
}

export interface BasePin extends RemoteBase {
  readonly commit: string;
}

export type Pin = ChartPin | FilePin | BasePin;
export type PinOf<R extends Remote> = R extends RemoteChart ? ChartPin : R extends RemoteFile ? FilePin : BasePin;
/** By `pinKey`. */
export type Pins = ReadonlyMap<string, Pin>;

/** A remote thing, and who asks for it. */
export interface Wanted<R extends Remote = Remote> {
  readonly remote: R;
  /** The construct's path, for messages. */
  readonly subject: string;
  readonly locate: () => Place | undefined;
  /** For the chart of a release, the values that it is given. */
  readonly values?: readonly (Data | undefined)[];
}

export interface UsedPin extends Wanted {
  readonly pin: Pin;
}

export function isChart<R extends Remote>(remote: R): remote is Extract<R, RemoteChart> {
  return 'name' in remote;
}

export function isFile<R extends Remote>(remote: R): remote is Extract<R, RemoteFile> {
  return 'url' in remote;
}

export function isBase<R extends Remote>(remote: R): remote is Extract<R, RemoteBase> {
  return 'ref' in remote;
}

export function pinKey(remote: Remote): string {
  if (isFile(remote)) return remote.url;
  const repo = remote.repo.replace(/\/+$/, '');
  return isChart(remote) ? `${remote.name} ${remote.version} ${repo}` : `${repo} ${remote.ref}`;
}

export function describeRemote(remote: Remote): string {
  if (isFile(remote)) return remote.url;
  return isChart(remote) ? `${remote.name} ${remote.version}` : `${remote.repo} at ${remote.ref}`;
}

/** The digest or commit, which tells one content from another. */
export function contentOf(pin: Pin): string {
  return 'commit' in pin ? pin.commit : pin.digest;
}
