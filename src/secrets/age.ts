import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { RunError } from '../base/errors/finding';
import { decodeText, errorCode, readIfPresent } from '../base/files';
import { remember } from '../base/remember';
import { runTask } from '../base/tasks';
import type { ageTask } from './age-task';

/** Where sops keeps a person's age keys, unless it is told of another file. */
function usualKeyFile(): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    win32: APPDATA,
    darwin: XDG_CONFIG_HOME || join(homedir(), 'Library', 'Application Support'),
  };
  return join(folders[process.platform] || XDG_CONFIG_HOME || join(homedir(), '.config'), 'sops', 'age', 'keys.txt');
}

/** The file to add a key to. */
export function ageKeyFile(): string {
  return process.env.SOPS_AGE_KEY_FILE || usualKeyFile();
}

/** A person's private keys, wherever sops finds them. What may ask for a password runs only if the rest is no help. */
export class AgeIdentities {
  private readonly found = new Map<() => string[], string[]>();

  /** The first result that `use` gives. */
  attempt<T>(use: (identities: readonly string[]) => T | undefined): T | undefined {
    for (const source of [plainIdentities, commandIdentities, lockedIdentities]) {
      const identities = remember(this.found, source, source);
      const result = identities.length > 0 ? use(identities) : undefined;
      if (result !== undefined) return result;
    }
    return undefined;
  }
}

/** The first private keys that are found. */
export function ageIdentities(): readonly string[] {
  return new AgeIdentities().attempt((identities) => identities) ?? [];
}

function keyFiles(isLocked: boolean): { file: string; bytes: Buffer }[] {
  return [...new Set([ageKeyFile(), usualKeyFile()])]
    .map((file) => ({ file, bytes: readIfPresent(file) ?? Buffer.alloc(0) }))
    .filter(({ bytes }) => /^(age-encryption\.org|-----BEGIN AGE ENC)/.test(bytes.toString('latin1')) === isLocked);
}

function plainIdentities(): string[] {
  const texts = keyFiles(false).map(({ file, bytes }) => decodeText(bytes, file));
  return [process.env.SOPS_AGE_KEY ?? '', ...texts].flatMap(identitiesIn);
}

/** As in sops, the command is split into words as a shell would, and runs without one. */
function commandIdentities(): string[] {
  const words = process.env.SOPS_AGE_KEY_CMD?.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/gs) ?? [];
  const unquote = (word: string): string =>
    word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs, (_all, double?: string, single?: string, escaped?: string) =>
      String(double?.replace(/\\(.)/gs, '$1') ?? single ?? escaped),
    );
  return words.length > 0 ? identitiesFrom('SOPS_AGE_KEY_CMD', words.map(unquote)) : [];
}

/** A key file under a passphrase, which the age program asks for. */
function lockedIdentities(): string[] {
  const files = process.stdin.isTTY ? keyFiles(true) : [];
  return files.flatMap(({ file }) => identitiesFrom(`age --decrypt ${file}`, ['age', '--decrypt', file]));
}

function identitiesFrom(what: string, [program, ...args]: readonly string[]): string[] {
  const { status, stdout, error } = spawnSync(program, args, { encoding: 'utf8' });
  if (status === 0) return identitiesIn(stdout);
  const message = `${what} gave no age key (${errorCode(error) ?? `status ${status}`})`;
  throw new RunError({ message, fix: 'run it yourself to see why, or put the key into SOPS_AGE_KEY' });
}

function identitiesIn(text: string): string[] {
  return text.match(/(?<=^\s*)AGE-SECRET-KEY-1\w{58}\b/gm) ?? [];
}

export function recipientsOf(identities: readonly string[]): string[] {
  return identities.length > 0 ? runTask<typeof ageTask>('age', { action: 'recipients', identities }) : [];
}

export function generateAgeKey(): { identity: string; recipient: string } {
  const [identity, recipient] = runTask<typeof ageTask>('age', { action: 'generate' });
  return { identity, recipient };
}

/** Undefined if none of the identities could open it again. */
export function encryptWithAge(
  text: string,
  recipients: readonly string[],
  identities: readonly string[],
): string | undefined {
  return runTask<typeof ageTask>('age', { action: 'encrypt', text, recipients, identities })[0];
}

/** Undefined if none of the identities opens it. */
export function decryptWithAge(text: string, identities: readonly string[]): string | undefined {
  return runTask<typeof ageTask>('age', { action: 'decrypt', text, identities })[0];
}
