// What git knows of each Secret: all that is not secret, and its ciphertext. With these records, a clone without the
// key makes the same output.

import { join } from 'node:path';
import * as v from 'valibot';
import { sha256 } from '../base/hash';
import type { Workspace } from '../base/workspace';
import type { KubeObject } from '../model/object';
import { stemOf } from '../model/paths';
import { STATE_FOLDER, STATE_FORMAT, damagedState, formatLines, parseLines, readAll } from './state/folder';
import { stateName } from './state/history';

/** From the project's folder. A Cluster's are in a folder of its name. */
export const RECORDS = `${STATE_FOLDER}/records`;

/** Ends the name of a record whose Secret is from a git-ignored file. */
export const IGNORED_ENDING = '.ignored.jsonl';

const sourceSchema = v.object({ chart: v.string(), file: v.string() });
const headSchema = v.object({
  format: v.literal(STATE_FORMAT),
  cluster: v.optional(v.string()),
  form: v.string(),
  /** Without its content. */
  secret: v.looseObject({ metadata: v.looseObject({ name: v.string() }) }),
  source: v.optional(sourceSchema),
  /** Changes when the pods that use it must restart. */
  change: v.optional(v.string()),
});
const macSchema = v.tuple([v.string(), v.string()]);
const keySchema = v.object({
  key: v.string(),
  /** A digest of its text, with a description in place of each secret. */
  text: v.string(),
  revisions: v.optional(v.array(v.string())),
  /** A MAC of the values that come from outside, and the id of the key of the state that it takes. */
  mac: v.optional(macSchema),
  /** The MACs of the last few values before these. */
  replaced: v.optional(v.array(macSchema)),
  /** Random, and new whenever those values change. */
  nonce: v.optional(v.string()),
  /** The stamp that it started with, once it has another. */
  first: v.optional(v.string()),
  /** The start and end of a certificate. */
  valid: v.optional(v.tuple([v.string(), v.string()])),
});
const cipherSchema = v.object({
  /** The key that it holds, or nothing for all keys. */
  slot: v.string(),
  form: v.string(),
  /** A digest of the stamps that it holds and of whom it is encrypted for. */
  of: v.string(),
  cipher: v.string(),
});

export type IgnoredSource = v.InferOutput<typeof sourceSchema>;
export type KeyRecord = v.InferOutput<typeof keySchema>;
export type Cipher = v.InferOutput<typeof cipherSchema>;

/** After a merge it may have the lines of both sides, of which the next synth keeps those that fit. */
export interface SecretRecord {
  readonly head: Omit<v.InferOutput<typeof headSchema>, 'format'>;
  readonly keys: readonly KeyRecord[];
  readonly ciphers: readonly Cipher[];
}

export function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 16);
}

/** Changes exactly when the content of the key does. */
export function stampOf({ text, nonce }: Pick<KeyRecord, 'text' | 'nonce'>): string {
  return nonce === undefined ? text : digestOf([text, nonce]);
}

export function recordPathOf(cluster: string | undefined, secret: KubeObject, source?: IgnoredSource): string {
  const ending = source ? IGNORED_ENDING : '.jsonl';
  return `${RECORDS}/${cluster === undefined ? '' : `${cluster}/`}${stemOf(secret)}${ending}`;
}

/** The text of each record on disk, by its path from the project's folder. */
export function readRecords({ rootDir }: Workspace, ending = '.jsonl'): Map<string, string> {
  const files = [...readAll(join(rootDir, RECORDS), ending)];
  return new Map(files.map(([file, text]) => [file.slice(join(rootDir, '/').length).replaceAll('\\', '/'), text]));
}

/** `namespace/Secret/key` for each key with a value from outside. */
export function suppliedNames(workspace: Workspace): string[] {
  return [...readRecords(workspace)].flatMap(([path, text]) => {
    const { head, keys } = parseRecord(text, path);
    const { namespace, name } = head.secret.metadata;
    return keys.filter(({ mac }) => mac).map(({ key }) => stateName(head.cluster, `${namespace}/${name}/${key}`));
  });
}

export function formatRecord({ head, keys, ciphers }: SecretRecord): string {
  return formatLines([{ format: STATE_FORMAT, ...head }, ...keys, ...ciphers]);
}

export function parseRecord(text: string, file: string): SecretRecord {
  const lines = parseLines(text, file);
  const heads = lines.filter((line) => v.is(headSchema, line));
  const keys = lines.filter((line) => v.is(keySchema, line));
  const ciphers = lines.filter((line) => v.is(cipherSchema, line));
  if (heads.length === 0 || heads.length + keys.length + ciphers.length !== lines.length) throw damagedState(file);
  return { head: heads[0], keys, ciphers };
}

/** The Secret of a record, with a stamp in place of each value. Two differ exactly when the Secrets do. */
export function recordedSecret(text: string, file = RECORDS): { cluster?: string; form: string; object: KubeObject } {
  const { head, keys } = parseRecord(text, file);
  const stringData = Object.fromEntries(keys.map((line) => [line.key, stampOf(line)]));
  return {
    cluster: head.cluster,
    form: head.form,
    object: { apiVersion: 'v1', kind: 'Secret', ...head.secret, stringData },
  };
}
