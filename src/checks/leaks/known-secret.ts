import { isSecret, type Resource } from '../../model/object';
import { Field } from '../field';
import { keysOf, secretText } from '../secret-content';
import { base64Traces, type Finder, type LeakRule } from './scan';

const MIN_LENGTH = 6;
/** From this length on, a value is no coincidence even inside a longer word. */
const DISTINCT_LENGTH = 14;
/** Up to this many, searching for each in turn is faster than one pass for all. */
const FEW = 24;
const CREDENTIAL_KEY = /(?:password|passwd|token|secret|api[-_.]?key)$/i;

/** The value of a SecretValue, or a password or token of one of the Secrets, also appears where it is not protected. */
export const leakKnownSecret: LeakRule = {
  name: 'leak-known-secret',
  cause: 'the value of a secret',
  fix: 'refer to the Secret instead, with secretKeyRef for example; if it was ever committed, replace it',
  isAbsolute: true,
  finder: (knownSecrets) => finderFor(new Set(knownSecrets.map(tellingPart).filter(isTelling).flatMap(spellingsOf))),
};

/** The passwords and tokens that Secrets hold as plain values. */
export function credentialsIn(resources: readonly Resource[]): string[] {
  const secrets = resources.filter(({ object }) => isSecret(object)).map(Field.of);
  return secrets.flatMap((secret) =>
    keysOf(secret)
      .filter((key) => CREDENTIAL_KEY.test(key))
      .flatMap((key) => secretText(secret, key) ?? []),
  );
}

/**
 * YAML indents and folds the lines of a longer value, so one line stands for it. That of a bundle's public part would
 * mislead.
 */
function tellingPart(value: string): string {
  const lines = value
    .replace(/-----BEGIN CERTIFICATE-----[^-]*|-----[A-Z\d ]+-----/g, '')
    .split('\n')
    .map((line) => line.trim());
  return lines.reduce((longest, line) => (line.length >= longest.length ? line : longest));
}

/**
 * Words, names, hosts and plain URLs are often kept as secrets, and just as often stand in manifests for good reason.
 */
function isTelling(value: string): boolean {
  return (
    value.length >= MIN_LENGTH &&
    !/^(?:[A-Za-z][a-z]{0,14}|\d{1,9}|[a-z]{1,15}(?:[-._][a-z]{1,15}){1,2}|(?:[a-z]+:\/\/|git@)[^@?]*)$/.test(value)
  );
}

function spellingsOf(value: string): string[] {
  const encoded = value.length >= 12 ? base64Traces(value) : [Buffer.from(value).toString('base64')];
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    value.replaceAll("'", "''"),
    encodeURIComponent(Buffer.from(value).toString()),
    ...encoded,
  ];
}

function finderFor(needles: ReadonlySet<string>): Finder {
  const standsAlone = (text: string, start: number, length: number): boolean =>
    length >= DISTINCT_LENGTH || !/[A-Za-z\d]/.test((text[start - 1] ?? '') + (text[start + length] ?? ''));
  if (needles.size <= FEW) {
    return (text) => {
      for (const needle of needles) {
        for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1))
          if (standsAlone(text, at, needle.length)) return at;
      }
      return -1;
    };
  }
  // A hash of the last MIN_LENGTH characters rolls over the text, and leads to the lengths of the needles that start
  // so.
  const roll = (hash: number, code: number): number => ((hash << 3) ^ code) & 0x3ffff;
  const lengths: (Set<number> | undefined)[] = Array(0x40000).fill(undefined);
  for (const needle of needles) {
    let hash = 0;
    for (let at = 0; at < MIN_LENGTH; at++) hash = roll(hash, needle.charCodeAt(at));
    (lengths[hash] ??= new Set()).add(needle.length);
  }
  return (text) => {
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const candidates = lengths[hash];
      if (!candidates) continue;
      const start = at + 1 - MIN_LENGTH;
      for (const length of candidates)
        if (start >= 0 && needles.has(text.slice(start, start + length)) && standsAlone(text, start, length))
          return start;
    }
    return -1;
  };
}
