import { homedir } from 'node:os';
import { join } from 'node:path';
import { decodeText, readIfPresent } from '../base/files';
import { runTask } from '../base/tasks';
import type { ageTask } from './age-task';

const decrypted = new Map<string, string[]>();

/** Where SOPS looks for a person's age keys. */
export function ageKeyFile(): string {
  const { SOPS_AGE_KEY_FILE, XDG_CONFIG_HOME, APPDATA } = process.env;
  const platformFolder =
    process.platform === 'win32'
      ? APPDATA
      : process.platform === 'darwin'
        ? join(homedir(), 'Library', 'Application Support')
        : undefined;
  return (
    SOPS_AGE_KEY_FILE ||
    join(XDG_CONFIG_HOME || platformFolder || join(homedir(), '.config'), 'sops', 'age', 'keys.txt')
  );
}

/** The private keys in SOPS_AGE_KEY and in the key file. */
export function ageIdentities(): string[] {
  const file = ageKeyFile();
  const text = `${process.env.SOPS_AGE_KEY ?? ''}\n${decodeText(readIfPresent(file) ?? Buffer.alloc(0), file)}`;
  return text.match(/(?<=^\s*)AGE-SECRET-KEY-1\w{58}\b/gm) ?? [];
}

export function recipientsOf(identities: readonly string[]): string[] {
  return identities.length > 0 ? runTask<typeof ageTask>('age', { action: 'recipients', identities }) : [];
}

export function generateAgeKey(): { identity: string; recipient: string } {
  const [identity, recipient] = runTask<typeof ageTask>('age', { action: 'generate' });
  return { identity, recipient };
}

export function encryptWithAge(text: string, recipients: readonly string[]): string {
  return runTask<typeof ageTask>('age', { action: 'encrypt', text, recipients })[0];
}

/** Undefined if none of the identities opens it. */
export function decryptWithAge(text: string, identities: readonly string[]): string | undefined {
  if (identities.length === 0) return undefined;
  return (
    decrypted.get(`${identities} ${text}`) ?? runTask<typeof ageTask>('age', { action: 'decrypt', text, identities })
  )[0];
}

/** For a caller that can wait: spares a later `decryptWithAge` of the same input its second process. */
export async function decryptAhead(text: string, identities: readonly string[]): Promise<void> {
  const key = `${identities} ${text}`;
  if (identities.length > 0 && !decrypted.has(key))
    decrypted.set(key, await (await import('./age-task')).ageTask({ action: 'decrypt', text, identities }));
}
