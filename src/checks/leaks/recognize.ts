// What a secret looks like where nothing marks it: by the name that it goes under, or by its own shape.

import { leakCredential } from './credential';
import { leakPrivateKey } from './private-key';
import { leakUrlPassword } from './url-password';

/**
 * What a key says of its value: that it is a secret, that it is one if it looks random, that it only names or describes
 * something, or nothing.
 */
export type Hint = 'secret' | 'maybe' | 'harmless' | undefined;

const SECRET_KEY =
  /\b(pass(words?|wd|phrase)?|pwd|htpasswd|token|apikey|(client|shared|cookie|jwt) ?secret|(api|private|access|account|encryption|license|master|signing) ?key|connection string|bind pw)$/;
const MAYBE_KEY = /\b(password|secrets?|tokens?|key$|credentials?|hash$|salt$|dsn$|webhook|authorization$)/;
const HARMLESS_KEY = new RegExp(
  '\\b(existing|public|checksum)\\b|\\b(names?|namespaces?|type|kind|group|hosts?|hostname|domain|port|protocol|repository|registry|image|tag|digest|version|revision|' +
    'user|username|database|region|bucket|endpoint|class|path|file|ref|cpu|memory|size|storage|level|format|policy|modes?|operator|effect|topology key|m?time)$',
);

/** Text that stands for a secret kept elsewhere: a variable, a template, a file, a vault's path or ciphertext. */
const REFERENCE =
  /^(\$[{(]|\$[A-Z_]+$|\$[a-z][\w-]*[.:][\w.:-]+$|\{\{|<path:|vault:|ref\+|ENC\[|(\/[a-z_.-]+){2,}$|(true|false|null|~|\{\}|\[\])$)/;

const WORD =
  /^(?:(?:[A-Z]?[a-z]{1,20})(?:[A-Z][a-z]{1,20}|[A-Z]{2,4})*|[A-Z]{1,16})\d{0,2}$|^\d{1,5}[a-zA-Z]{0,3}$|^[a-z]\d{1,2}[a-z]+\d?$|^(?:sha\d+|x509|ed25519)$/;

const findPrivateKey = leakPrivateKey.finder([]);
const FINDERS = [findPrivateKey, leakCredential.finder([]), leakUrlPassword.finder([])];
/** Hashes other than bcrypt's, a JWT, a token in place of a URL's user, and a Slack webhook. */
const MORE_CREDENTIALS =
  /\$(?:apr1|[156]|argon2i?d?|scrypt|pbkdf2[\w-]{0,9})\$[\w./+=,$-]{20}|(?<![\w-])eyJ[\w-]{10,}\.eyJ|https?:\/\/[\w-]{20,200}@|hooks\.slack\.com\/services\/\w/;
/** `password: x`, `"password":"x"` or `--password=x`, with the start of the value. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)(?:["']:[ \t]*|:[ \t]+|[ \t]?=[ \t]?)["']?(?=([^\s"']{1,100}))/g;

export function hintOf(key: string): Hint {
  const words = key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .trim()
    .toLowerCase();
  return HARMLESS_KEY.test(words)
    ? 'harmless'
    : SECRET_KEY.test(words)
      ? 'secret'
      : MAYBE_KEY.test(words)
        ? 'maybe'
        : undefined;
}

export function isReference(text: string): boolean {
  return REFERENCE.test(text);
}

/** Whether some part of it is neither a word nor a short number. */
export function looksRandom(text: string): boolean {
  return (text.match(/[A-Za-z\d]+/g) ?? []).some((part) => part.length > 60 || !WORD.test(part));
}

/** A certificate or an SSH host key, with nothing private beside it. */
export function isPublicKeyMaterial(text: string): boolean {
  return (
    /-----BEGIN (CERTIFICATE|PGP PUBLIC|PUBLIC KEY)|\b(ssh-\w+|ecdsa-sha2-\w+) AAAA/.test(text) &&
    !holdsPrivateKey(text)
  );
}

export function holdsPrivateKey(text: string): boolean {
  return findPrivateKey(text) >= 0;
}

/** A flag without a value, a quantity, a dotted name or a URL. */
export function hasHarmlessShape(text: string): boolean {
  return (
    /^(--?[a-z][a-z-]*|\d{1,5}[a-zA-Z]{0,2}|[a-z\d-]+(\.[a-z\d-]+)+|\w+:\/\/\S+)$/.test(text) && !looksRandom(text)
  );
}

/**
 * Whether some part of a text is a credential by its shape, follows a name such as `password: `, or is the manifest of
 * a Secret.
 */
export function holdsCredential(text: string): boolean {
  if (hasCredentialShape(text)) return true;
  if (/\bkind"?: *["']?Secret\b/.test(text) && /\b(data|stringData)"?:/.test(text)) return true;
  return assignmentsIn(text).some(([key, value]) => hintOf(key) === 'secret' && !isReference(value));
}

/** Whether it holds a private key, a password hash, a marked token or a URL with a password. */
export function hasCredentialShape(text: string): boolean {
  return FINDERS.some((find) => find(text) >= 0) || MORE_CREDENTIALS.test(text);
}

/** The names in a text of configuration, each with the start of its value. */
export function assignmentsIn(text: string): [key: string, value: string][] {
  return Array.from(text.matchAll(ASSIGNMENT), ([, key, value]) => [key, value]);
}
