// What the editor shows of a values.yaml. The types are committed and the chart may not be, so credentials stay out.

import { getPath, mapLeaves, type FieldPath } from '../../../base/data';
import { parseYaml } from '../../../base/yaml/read';
import { hintOf, holdsCredential } from '../../../checks/leaks/recognize';

/** Lines that are meant for a generator of docs or schemas. */
const DIRECTIVE = /^(@(schema|default|section|ignored?|skip|raw|notationType)\b|\+docs:|yaml-language-server:)/;

export function mayBeSecret(key: string, value: unknown): boolean {
  let found = false;
  mapLeaves(value, (leaf, path) => {
    const hint = hintOf(String(path.findLast((step) => typeof step === 'string') ?? key));
    if (typeof leaf === 'string' && leaf !== '')
      found ||= hint === 'secret' || hint === 'maybe' || holdsCredential(leaf);
  });
  return found;
}

/** Gives the comment above a key. */
export function commentsIn(text: string): (path: FieldPath) => string | undefined {
  const lines = text.split(/\r?\n/);
  const documents = parseYaml(text, '', { duplicateKeys: true });
  return (path) => {
    const document = documents.find(({ value }) => getPath(value, path) !== undefined);
    const at = (document?.locate(path).line ?? 0) - 1;
    const [, indent, key] = /^([ -]*)["']?(.*)/.exec(lines[at] ?? '') as string[];
    // A key that an alias or a map on one line brings has no line of its own.
    if (!key.startsWith(String(path.at(-1)))) return undefined;
    let start = at;
    while (lines[start - 1]?.startsWith(`${' '.repeat(indent.length)}#`)) start--;
    return tidy(lines.slice(start, at).map((line) => line.replace(/^ *#+ ?/, '')));
  };
}

/** By the conventions of helm-docs and Bitnami, a description starts at `--` or `@param`. */
function tidy(lines: readonly string[]): string | undefined {
  const marker = /^(-- ?(\(\S+\) )?|@param \S+ (\[.*?\] )?)/;
  const text = lines.join('\n').replace(/^@schema$[^]*?^@schema$/gm, '');
  const own = text.split('\n').filter((line) => !DIRECTIVE.test(line) && !holdsCredential(line));
  const described = own.slice(
    Math.max(
      0,
      own.findLastIndex((line) => marker.test(line)),
    ),
  );
  return described.join('\n').replace(marker, '').trim() || undefined;
}
