import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../base/errors/finding';
import { decodeText, readIfPresent, writeFailure } from '../../base/files';
import { ageIdentities, ageKeyFile, generateAgeKey, recipientsOf } from '../../secrets/age';

export interface OwnKey {
  readonly recipient: string;
  readonly isNew: boolean;
}

/** The user's age key. If there is none, a new one is added to SOPS's key file, after whatever that holds. */
export function ensureAgeKey(): OwnKey {
  const [existing] = recipientsOf(ageIdentities().slice(0, 1));
  if (existing) return { recipient: existing, isNew: false };

  const file = ageKeyFile();
  const bytes = readIfPresent(file) ?? Buffer.alloc(0);
  if (bytes.includes(0) || /age-encryption\.org|BEGIN AGE ENCRYPTED FILE/.test(bytes.toString())) {
    throw new InputError({
      place: { file },
      message: 'the key file is not plain text, so no key can be read from it or added to it',
      fix: 'set SOPS_AGE_KEY to your key, or SOPS_AGE_KEY_FILE to another file',
    });
  }
  const { identity, recipient } = generateAgeKey();
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    appendFileSync(
      file,
      `${/[^\n]$/.test(decodeText(bytes, file)) ? '\n' : ''}# public key: ${recipient}\n${identity}\n`,
      { mode: 0o600, flush: true },
    );
  } catch (error) {
    throw writeFailure(file, error);
  }
  return { recipient, isNew: true };
}
