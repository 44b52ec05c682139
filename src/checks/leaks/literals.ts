// Credentials that stand as plain text where a SecretValue belongs. A finding stops the synth, so doubt goes the other
// way.

import { isRecord, type FieldPath } from '../../base/data';
import { hasTokenTrace } from '../../model/tokens';
import {
  assignmentsIn,
  hasCredentialShape,
  hasHarmlessShape,
  hintOf,
  isPublicKeyMaterial,
  isReference,
  looksRandom,
} from './recognize';

/** Where a credential is, never what. */
export interface Literal {
  readonly path: FieldPath;
  /** Its name within the text at `path`, if it is only a part of that. */
  readonly key?: string;
}

/** `random` counts only what no person would choose as a name, for text that may be anyone's. */
export type Strictness = 'any' | 'random';

const MIN_LENGTH = 4;
const MIN_RANDOM_LENGTH = 12;
/** Rules out most text at a glance. */
const CLUE = /pass|pw|secret|token|key/i;
/** The name of a Secret or of its key, or what an example leaves to fill in. */
const NAME =
  /^(?:[a-z]+[-_.])*(?:pass(?:word|wd)?|token|secret|key)(?:[-_.][a-z]+)*$|^[a-z]+(?:Password|Token|Secret|Key)$|^[A-Z_]*(?:PASSWORD|TOKEN|SECRET|KEY)[A-Z_]*$|^[$<%*|>{[]|^x+$/;
/** A map of such a name says where secrets are. */
const POINTER = /existing|ref$|keys$|from$|^(?:labels|matchLabels|nodeSelector|selector)$/i;

/** The credentials in a tree of values. A list item such as `{ name: 'DB_PASSWORD', value }` goes by its name. */
export function literalsIn(value: unknown, strictness: Strictness, path: FieldPath = [], name = ''): Literal[] {
  if (typeof value === 'string') return literalsInText(name, value, strictness).map((key) => ({ path, key }));
  if (Array.isArray(value)) return value.flatMap((item, index) => literalsIn(item, strictness, [...path, index]));
  if (!isRecord(value) || POINTER.test(name)) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const itemName = key === 'value' && typeof value.name === 'string' ? value.name : key;
    return literalsIn(item, strictness, [...path, key], itemName);
  });
}

/** Undefined stands for the text as a whole. Under `any`, shapes count too; elsewhere their own rules find them. */
export function literalsInText(name: string, text: string, strictness: Strictness): (string | undefined)[] {
  if (!text.includes('\n') && isCredential(name, text, strictness)) return [undefined];
  const inner = CLUE.test(text)
    ? assignmentsIn(text).filter(([key, value]) => isCredential(key, value.replace(/[,;}]+$/, ''), strictness))
    : [];
  if (inner.length > 0) return [...new Set(inner.map(([key]) => key))];
  return strictness === 'any' && !hasTokenTrace(text) && hasCredentialShape(text) ? [undefined] : [];
}

/** In a Secret, one random word is a credential under any key that does not say otherwise. */
export function isBareCredential(key: string, text: string): boolean {
  const word = text.trim();
  return (
    hintOf(key) !== 'harmless' && !/id$/i.test(key) && word.length >= 16 && isRandomWord(word) && !hasTokenTrace(word)
  );
}

function isCredential(key: string, text: string, strictness: Strictness): boolean {
  const hint = CLUE.test(key) ? hintOf(key) : undefined;
  if (hint !== 'secret' && hint !== 'maybe') return false;
  if (text.length < MIN_LENGTH || hasTokenTrace(text) || isReference(text) || NAME.test(text)) return false;
  if (hint === 'secret' && strictness === 'any') return !text.includes('://');
  return (hint === 'secret' || strictness === 'any') && isRandomWord(text);
}

export function isRandomWord(text: string): boolean {
  const isMixed = /\d/.test(text) && /[A-Za-z\d]{10}/.test(text) && !/\s|:\/\/|[({]/.test(text);
  return (
    text.length >= MIN_RANDOM_LENGTH &&
    isMixed &&
    looksRandom(text) &&
    !hasHarmlessShape(text) &&
    !isPublicKeyMaterial(text)
  );
}
