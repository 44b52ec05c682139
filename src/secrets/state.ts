// Where generated secrets are remembered: one committed age file, or a private file with a committed marker.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, RunError } from '../base/errors/finding';
import { decodeText, ensurePrivateFolder, readIfPresent, writeFileAtomically } from '../base/files';
import type { Workspace } from '../base/workspace';
import { SecretUnavailable } from '../model/secret';
import { ageIdentities, ageKeyFile, decryptAhead, decryptWithAge, encryptWithAge, recipientsOf } from './age';
import { damagedState, formatState, parseState, type Entry } from './state-format';

export const ENCRYPTED_STATE = 'argosmith.secrets.age';
export const STATE_MARKER = 'argosmith.secrets.marker';

const MARKER_TEXT = `This project's generated secrets are in .argosmith/secrets.json on the machine that made them.
Commit this file: it keeps other clones from making new ones. To share them, set ageRecipients in main.ts.
`;

export class SecretState {
  private opened?: Map<string, Entry> | SecretUnavailable;
  private isChanged = false;
  private readonly localFile: string;
  private readonly encryptedFile: string;
  private readonly markerFile: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly recipients: readonly string[],
  ) {
    this.localFile = join(workspace.privateDir, 'secrets.json');
    this.encryptedFile = join(workspace.rootDir, ENCRYPTED_STATE);
    this.markerFile = join(workspace.rootDir, STATE_MARKER);
  }

  /** Opens the state on first use. Throws SecretUnavailable where the key or the private file is missing. */
  get entries(): ReadonlyMap<string, Entry> {
    return this.open();
  }

  set(name: string, entry: Entry): void {
    this.open().set(name, entry);
    this.isChanged = true;
  }

  delete(name: string): void {
    this.isChanged = this.open().delete(name) || this.isChanged;
  }

  /** Writes the state if it changed. Call it with the project lock held since before the state was opened. */
  save(): void {
    if (!(this.opened instanceof Map) || (this.opened.size === 0 && !this.isChanged)) return;
    const text = formatState({ recipients: this.recipients, entries: this.opened });
    if (this.recipients.length === 0) {
      ensurePrivateFolder(this.workspace.privateDir);
      if (this.isChanged) writeFileAtomically(this.localFile, text, 0o600);
      if (!existsSync(this.markerFile)) writeFileAtomically(this.markerFile, MARKER_TEXT);
    } else if (this.isChanged) {
      const encrypted = encryptWithAge(text, this.recipients);
      if (decryptWithAge(encrypted, ageIdentities()) !== text) {
        throw new InputError({
          message: 'none of ageRecipients is your own key, so you could not open the secret state again',
          fix: `add the public key of ${ageKeyFile()}`,
        });
      }
      const isMove = !existsSync(this.encryptedFile);
      writeFileAtomically(this.encryptedFile, encrypted);
      for (const file of isMove ? [this.markerFile, this.localFile] : []) rmSync(file, { force: true });
    }
    this.isChanged = false;
  }

  private open(): Map<string, Entry> {
    this.opened ??= this.readEncrypted() ?? this.readLocal();
    if (this.opened instanceof SecretUnavailable) throw this.opened;
    return this.opened;
  }

  private readEncrypted(): Map<string, Entry> | SecretUnavailable | undefined {
    const file = this.encryptedFile;
    const bytes = readIfPresent(file);
    if (!bytes) return undefined;
    if (this.recipients.length === 0) {
      throw new InputError({
        place: { file },
        message: 'the secret state is encrypted, but the app has no ageRecipients',
        fix: 'put ageRecipients back, or delete the file to start with new secrets',
      });
    }
    const armored = armorOf(bytes, file);
    if (!/^-----BEGIN AGE ENCRYPTED FILE-----\n[\w+/=\n]+\n-----END AGE ENCRYPTED FILE-----\s*$/.test(armored))
      throw damagedState(file);
    let text: string | undefined;
    try {
      text = decryptWithAge(armored, ageIdentities());
    } catch (error) {
      throw error instanceof RunError ? damagedState(file) : error;
    }
    if (text === undefined) return withoutKey();
    const { recipients, entries } = parseState(text, file);
    this.isChanged = recipients.toSorted().join() !== this.recipients.toSorted().join();
    return entries;
  }

  private readLocal(): Map<string, Entry> | SecretUnavailable {
    const bytes = readIfPresent(this.localFile);
    const isEncrypted = this.recipients.length > 0;
    if (bytes) {
      this.isChanged = isEncrypted;
      return parseState(decodeText(bytes, this.localFile), this.localFile).entries;
    }
    if (existsSync(this.markerFile)) {
      return new SecretUnavailable(
        'the secret state is on another machine',
        `copy .argosmith/secrets.json from there, or delete ${STATE_MARKER} to make new secrets`,
      );
    }
    return isEncrypted && !recipientsOf(ageIdentities()).some((own) => this.recipients.includes(own))
      ? withoutKey()
      : new Map();
  }
}

/** Makes opening the encrypted state of a project quick. Whatever is wrong with it is reported when it is opened. */
export async function prepareState(rootDir: string): Promise<void> {
  const file = join(rootDir, ENCRYPTED_STATE);
  try {
    const bytes = readIfPresent(file);
    if (bytes) await decryptAhead(armorOf(bytes, file), ageIdentities());
  } catch {
    // The run may not even need the state.
  }
}

function armorOf(bytes: Uint8Array, file: string): string {
  return decodeText(bytes, file).replaceAll('\r\n', '\n');
}

function withoutKey(): SecretUnavailable {
  return new SecretUnavailable(
    'no age key here opens the secret state',
    `put a key of one of ageRecipients into ${ageKeyFile()} or SOPS_AGE_KEY`,
  );
}
