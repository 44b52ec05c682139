// Reads the state of release 0.1.0: one committed age file, or a private file with a committed marker.

import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { InputError, RunError } from '../../base/errors/finding';
import { sha256 } from '../../base/hash';
import { remember } from '../../base/remember';
import type { Workspace } from '../../base/workspace';
import { SecretUnavailable, type Fields } from '../../model/secret';
import { decryptWithAge } from '../age';
import { STATE_FOLDER, damagedState, mustNotBeNewer, readText } from './folder';
import { nextVersion, type Draft, type Unencrypted } from './history';
import type { Keyring } from './keyring';

const ENCRYPTED_FILE = 'argosmith.secrets.age';
const MARKER_FILE = 'argosmith.secrets.marker';

/** A project has one of these once something in it is encrypted with age, in either format. */
export const STATE_PATHS = [`${STATE_FOLDER}/keys`, ENCRYPTED_FILE];

const entrySchema = v.object({
  name: v.string(),
  inputs: v.optional(v.string()),
  fields: v.record(v.string(), v.string()),
});
const stateSchema = v.object({ version: v.literal(1), entries: v.array(entrySchema), checksum: v.string() });

export interface OldState {
  readonly entries: readonly { readonly name: string; readonly version: Unencrypted; readonly fields: Fields }[];
  /** To be removed once the entries are saved. */
  readonly files: readonly string[];
}

/** `wasMigrated` says that this clone has done so before, on another branch say, and has copies of the values. */
export function readFormat1(
  { rootDir, privateDir }: Workspace,
  keyring: Keyring,
  { hasRecipients, wasMigrated }: { readonly hasRecipients: boolean; readonly wasMigrated: () => boolean },
): OldState | SecretUnavailable {
  const [encrypted, marker] = [ENCRYPTED_FILE, MARKER_FILE].map((name) => join(rootDir, name));
  const local = join(privateDir, 'secrets.json');
  const armored = readText(encrypted);
  if (armored !== undefined) {
    if (!hasRecipients) throw withoutRecipients(encrypted);
    if (!/^-----BEGIN AGE ENCRYPTED FILE-----\n[\w+/=\n]+\n-----END AGE ENCRYPTED FILE-----\s*$/.test(armored))
      throw damagedState(encrypted);
    const text = keyring.identities.attempt((identities) => open(armored, identities, encrypted));
    if (text === undefined) return keyring.unavailable(false);
    // Two clones that migrate the same file give each value the same revision, so git can merge their work.
    return { entries: entriesOf(text, encrypted, sha256(armored)), files: [encrypted] };
  }
  const text = readText(local);
  if (text !== undefined)
    return { entries: entriesOf(text, local, randomBytes(16).toString('hex')), files: [marker, local] };
  if (!existsSync(marker)) return { entries: [], files: [] };
  if (wasMigrated()) return { entries: [], files: [marker] };
  const fix = `copy .argosmith/secrets.json from there, or delete ${MARKER_FILE} to make new secrets`;
  return new SecretUnavailable('the secret state is on another machine', fix);
}

export function withoutRecipients(file: string): InputError {
  const message = 'the secret state is encrypted with age, but the app has no ageRecipients';
  return new InputError({ place: { file }, message, fix: 'put ageRecipients back' });
}

function open(armored: string, identities: readonly string[], file: string): string | undefined {
  try {
    return decryptWithAge(armored, identities);
  } catch (error) {
    throw error instanceof RunError ? damagedState(file) : error;
  }
}

function entriesOf(text: string, file: string, salt: string): OldState['entries'] {
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch {
    throw damagedState(file);
  }
  mustNotBeNewer(data?.version, 1, file);
  if (!v.is(stateSchema, data) || data.checksum !== sha256(JSON.stringify(data.entries))) throw damagedState(file);

  // A generated value that lands in several places has one revision under each of its names.
  const revisions = new Map<string, string>();
  // The output of sops is no secret, and now stands in the record of its Secret.
  return data.entries
    .filter(({ fields }) => fields.encrypted === undefined)
    .map((entry) => {
      const [draft, { name }] = [draftOf(entry), entry];
      const identity = draft.kind === 'generated' ? draft.fields.value : ` ${name}`;
      const revision = remember(revisions, identity, () => `1-${sha256(salt + name).slice(0, 8)}`);
      return { name, fields: draft.fields, version: { ...nextVersion(draft, []), revision, time: undefined } };
    });
}

function draftOf({ inputs, fields }: v.InferOutput<typeof entrySchema>): Draft {
  const cause = 'migrated';
  if (inputs === undefined) return { kind: 'stored', cause, fields };
  // These inputs are a hash of the password, so they must stay encrypted.
  if (fields.hash) return { kind: 'hash', cause, fields: { ...fields, of: inputs } };
  if (fields.recipient) return { kind: 'key', cause, inputs, fields, publicFields: ['recipient'] };
  return { kind: fields.certificate ? 'certificate' : 'generated', cause, inputs, fields };
}
