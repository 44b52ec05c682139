import { MAX_DEPTH } from './events';

interface Explanation {
  readonly message: string;
  readonly fix: string;
}

const QUOTE_IT = 'put the value in quotes if it is text';

/** The parser's reasons that quote the user's text, which may be a password, are all reworded here. */
const EXPLANATIONS: readonly (readonly [RegExp, string | undefined, string])[] = [
  [/^duplicated mapping key/, 'a key appears twice in one map', 'remove one, or put a --- line between two objects'],
  [/^nesting exceeded/, `nesting is deeper than the limit of ${MAX_DEPTH} levels`, 'flatten the data'],
  [/^aliases expand/, undefined, 'use fewer aliases, or split the file'],
  [/^a merge key/, undefined, 'move << to the top of the map: kubectl and other readers disagree on which value wins'],
  [/^a key is read/, undefined, 'put the key in quotes'],
  [/^infinity/, undefined, QUOTE_IT],
  [/\balias\b/, 'a value that starts with * is an alias, but no earlier, finished value has its anchor', QUOTE_IT],
  [
    /\btag\b/,
    'a value that starts with ! is a tag, and this one is not supported or does not fit its value',
    `remove the tag, or ${QUOTE_IT}`,
  ],
  [/^tab characters/, 'a tab is used for indentation', 'indent with spaces'],
  [
    /^deficient indentation|^unexpected end/,
    'a bracket or quote is still open here',
    'close it, or indent its lines further',
  ],
  [
    /^null byte|non-printable/,
    'the text holds a control character, or is UTF-16 without a byte order mark',
    'save the file as UTF-8 text',
  ],
];

export function explain(reason: string, text: string): Explanation {
  if (/^<{7} /m.test(text))
    return { message: 'the file holds an unresolved merge conflict', fix: 'resolve it and remove the markers' };
  const [, message, fix] = EXPLANATIONS.find(([pattern]) => pattern.test(reason)) ?? [];
  if (fix) return { message: message ?? reason, fix };
  return {
    message: `invalid YAML: ${reason}`,
    fix: 'check the indentation, and quote any value that holds ": " or starts with a symbol',
  };
}
