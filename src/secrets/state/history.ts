// The values that one secret has had, and the file that holds them.

import { X509Certificate, randomBytes } from 'node:crypto';
import * as v from 'valibot';
import { safeStem } from '../../model/paths';
import type { Fields } from '../../model/secret';
import { decrypt, encrypt } from './cipher';
import { STATE_FORMAT, damagedState, formatLines, parseLines } from './folder';

const versionSchema = v.object({
  /** A count and a random part, as in `2-9f31c07a`. */
  revision: v.pipe(v.string(), v.regex(/^\d+-[\da-f]+$/)),
  /** The revisions that were current before it. */
  replaces: v.array(v.string()),
  kind: v.picklist(['generated', 'certificate', 'key', 'hash', 'stored']),
  cause: v.picklist(['made', 'edited', 'rotated', 'set', 'restored', 'migrated']),
  time: v.optional(v.string()),
  /** A hash of the recipe's inputs. Absent for a value that the user gave. */
  inputs: v.optional(v.string()),
  /** The end of a certificate. */
  expires: v.optional(v.string()),
  /** The fields that need no key. */
  public: v.optional(v.record(v.string(), v.string())),
  /** It is out of use, and the user said that it was not renamed. */
  isRetired: v.optional(v.literal(true)),
  key: v.string(),
  /** All fields, encrypted. */
  data: v.string(),
});
const nameSchema = v.object({ format: v.literal(STATE_FORMAT), name: v.string(), movedTo: v.optional(v.string()) });

/** One value of a secret. All but `data` can be read without a key. */
export type Version = Readonly<v.InferOutput<typeof versionSchema>>;
/** Oldest first. After a merge, a revision may stand in it twice. */
export type History = readonly Version[];

/** A value that is about to be remembered. */
export interface Draft extends Pick<Version, 'kind' | 'cause' | 'inputs'> {
  readonly fields: Fields;
  readonly publicFields?: readonly string[];
}

/** A name in the state: `prod:argocd/admin-password` for a Cluster's secret, and no prefix otherwise. */
export function stateName(cluster: string | undefined, name: string): string {
  return cluster === undefined ? name : `${cluster}:${name}`;
}

export function clusterOf(name: string): string | undefined {
  return /^([^:]*):/.exec(name)?.[1];
}

/** From the folder of all values. */
export function pathOf(name: string): string {
  const cluster = clusterOf(name);
  const own = name.slice(stateName(cluster, '').length);
  return `${cluster === undefined ? '' : `${cluster}/`}${safeStem(own.split('/'), own)}.jsonl`;
}

export function formatHistory(name: string, history: History, movedTo?: string): string {
  return formatLines([{ format: STATE_FORMAT, name, movedTo }, ...history]);
}

export function parseHistory(text: string, file: string): [name: string, history: History, movedTo?: string] {
  const lines = parseLines(text, file);
  const names = lines.filter((line) => v.is(nameSchema, line));
  const history = lines.filter((line) => !v.is(nameSchema, line));
  const head = names.find((each) => file.replaceAll('\\', '/').endsWith(`/${pathOf(each.name)}`));
  if (!head || (history.length === 0 && !head.movedTo) || !history.every((line) => v.is(versionSchema, line)))
    throw damagedState(file);
  return [head.name, history, head.movedTo];
}

/** Each revision once, in the place where it stands last. */
export function joined(...histories: readonly History[]): History {
  const newestFirst = histories.flat().reverse();
  const seen = new Set<string>();
  return newestFirst.filter(({ revision }) => !seen.has(revision) && seen.add(revision)).reverse();
}

/** The versions that no other replaces: the current one or, when two branches each made one, both. */
export function headsOf(history: History): Version[] {
  const replaced = new Set(history.flatMap(({ replaces }) => replaces));
  return joined(history).filter(({ revision }) => !replaced.has(revision));
}

/** A version, after all that led to it. */
export function ancestryOf(last: Version, history: History): History {
  const wanted = new Set([last.revision]);
  const newestFirst = joined(history).toSorted((a, b) => countOf(b) - countOf(a));
  for (const { revision, replaces } of newestFirst)
    if (wanted.has(revision)) replaces.forEach((each) => wanted.add(each));
  return newestFirst.filter(({ revision }) => wanted.has(revision)).reverse();
}

/** Every revision that a history knows of, also one that was forgotten. */
export function revisionsIn(history: History): string[] {
  return history.flatMap(({ revision, replaces }) => [revision, ...replaces]);
}

export function countOf({ revision }: Pick<Version, 'revision'>): number {
  return parseInt(revision);
}

/** What can be said of the version that follows a history. */
export function nextVersion({ kind, cause, inputs, fields, publicFields }: Draft, history: History): Unencrypted {
  const count = history.reduce((highest, version) => Math.max(highest, countOf(version)), 0) + 1;
  return {
    revision: `${count}-${randomBytes(4).toString('hex')}`,
    replaces: headsOf(history).map(({ revision }) => revision),
    kind,
    cause,
    time: new Date().toISOString().replace(/\.\d+/, ''),
    inputs,
    expires: fields.certificate && new Date(new X509Certificate(fields.certificate).validTo).toISOString(),
    public: publicFields && Object.fromEntries(publicFields.map((field) => [field, fields[field]])),
  };
}

export type Unencrypted = Omit<Version, 'key' | 'data'>;

export function encryptVersion(version: Unencrypted, fields: Fields, id: string, key: Buffer): Version {
  const data = encrypt(key, Buffer.from(JSON.stringify(fields)), contextOf(version)).toString('base64');
  return { ...version, key: id, data };
}

export function decryptVersion(version: Version, key: Buffer, file: string): Fields {
  const plain = decrypt(key, Buffer.from(version.data, 'base64'), contextOf(version));
  if (!plain) throw damagedState(file);
  return JSON.parse(plain.toString()) as Fields;
}

/** Someone without the key cannot give a value another revision, or a public key that is not its own. */
function contextOf(version: Unencrypted): string {
  return JSON.stringify([version.revision, version.public]);
}
