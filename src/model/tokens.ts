// A secret travels through constructs and plain objects as a token, and becomes its value only in a Secret's file.

import { randomBytes } from 'node:crypto';

/** New in each process, so that no text of a chart or a manifest can pass for a token. */
const NONCE = randomBytes(12).toString('hex');
const PREFIX = `<argosmith-secret:${NONCE}-`;

/**
 * Matches every token, also after JSON.stringify or encodeURIComponent. The group is its number.
 * Tokens are not stable between runs, so none may reach a hash or a cache.
 */
export const TOKENS = new RegExp(
  String.raw`(?:<|%3C)argosmith-secret(?::|%3A)${NONCE}-(\d+)(?:(?<=<[^<%]*)\\*/>|(?<=%3A[^<%]*)(?:%5C)+%2F%3E)`,
  'g',
);

/** The characters that base64 makes of the nonce whatever surrounds it, at each of the three alignments. */
const ENCODED_NONCES = ['', 'x', 'xx'].map((padding) =>
  Buffer.from(padding + NONCE)
    .toString('base64')
    .slice(4, 28),
);
const ANY_TRACE = new RegExp([NONCE, ...ENCODED_NONCES].join('|').replaceAll('+', '\\+'), 'i');

/** It holds one backslash, which each round of JSON.stringify doubles, so that the value can be escaped as often. */
export function tokenFor(id: number): string {
  return `${PREFIX}${id}\\/>`;
}

/** What a match of `TOKENS` went through since it was handed out. */
export function escapesOf(token: string): { readonly json: number; readonly isUrlEncoded: boolean } {
  const backslashes = token.match(/\\|%5C/g)?.length ?? 1;
  return { json: Math.floor(Math.log2(backslashes)), isUrlEncoded: token.startsWith('%') };
}

export function hasToken(text: string): boolean {
  return text.includes(NONCE) && text.search(TOKENS) >= 0;
}

/** Also finds a token that was base64-encoded, escaped or changed in case. */
export function hasTokenTrace(text: string): boolean {
  return ANY_TRACE.test(text);
}
