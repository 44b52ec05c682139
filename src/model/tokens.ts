// A secret travels through constructs and plain objects as a token, and becomes its value only in a Secret's file.

const PREFIX = '<argosmith-secret:';

/** Matches every token; the group is its number. Tokens are not stable between runs, so none may reach a hash or a cache. */
export const TOKENS = /<argosmith-secret:(\d+)>/g;

/** The characters that base64 makes of a token's prefix whatever surrounds it, at each of the three alignments. */
const ENCODED_PREFIXES = ['', 'x', 'xx'].map((padding) =>
  Buffer.from(padding + PREFIX)
    .toString('base64')
    .slice(4, 20),
);
const ANY_TRACE = new RegExp([PREFIX.slice(1), ...ENCODED_PREFIXES].join('|'), 'i');

export function tokenFor(id: number): string {
  return `${PREFIX}${id}>`;
}

export function hasToken(text: string): boolean {
  return text.includes(PREFIX);
}

/** Also finds a token that was base64-encoded, escaped or changed in case. */
export function hasTokenTrace(text: string): boolean {
  return ANY_TRACE.test(text);
}
