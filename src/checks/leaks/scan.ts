import { getPath } from '../../base/data';
import { toJsonText } from '../../base/json';
import { remember } from '../../base/remember';
import { HEADER } from '../../model/files';
import { isCrd, isSecret, type Resource } from '../../model/object';
import { Field } from '../field';
import type { Reporter } from '../reporter';

/** Text this long is a CRD as a rule, which many clusters have. */
const SHARED_LENGTH = 50_000;

/** A file that git would pick up. */
export interface CommittedText {
  readonly file: string;
  readonly text: string;
  readonly resources: readonly Resource[];
  /** Its Secrets are meant to hold credentials. */
  readonly mayHoldSecrets: boolean;
}

/** Gives the position of the first leak in some text, or -1. */
export type Finder = (text: string) => number;

/** A check of text. Its findings say where a leak is, never what. */
export interface LeakRule {
  readonly name: string;
  readonly cause: string;
  readonly fix: string;
  /** It holds even in a Secret that is committed on purpose, and in a CRD's schema. */
  readonly isAbsolute?: boolean;
  readonly finder: (knownSecrets: readonly string[]) => Finder;
}

/** A finder that runs its expression only on text that holds one of `clues`, which is much faster to rule out. */
export function finderOf(clues: readonly string[], expression: RegExp): () => Finder {
  return () => (text) => (clues.some((clue) => text.includes(clue)) ? text.search(expression) : -1);
}

/** What base64 makes of some text whatever surrounds it, at each of the three alignments. */
export function base64Traces(text: string): string[] {
  const size = Buffer.byteLength(text);
  return [0, 1, 2].map((shift) =>
    Buffer.from('x'.repeat(shift) + text)
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + size) * 4) / 3)),
  );
}

export function leakScanner(
  rules: readonly LeakRule[],
  knownSecrets: readonly string[],
): (texts: readonly CommittedText[], reporter: Reporter) => void {
  const searches = rules.map((rule) => {
    const [find, found] = [rule.finder(knownSecrets), new Map<string, number>()];
    return {
      ...rule,
      find: (text: string) => (text.length < SHARED_LENGTH ? find(text) : remember(found, text, () => find(text))),
    };
  });
  return (texts, reporter) => scan(texts, searches, reporter);
}

/** Searches each file's text, and only after a hit looks for the fields that hold it. */
function scan(
  texts: readonly CommittedText[],
  searches: readonly (LeakRule & { readonly find: Finder })[],
  reporter: Reporter,
): void {
  const withoutSchemas = texts.map(withoutCrdSchemas);
  for (const { name, cause, fix, isAbsolute, find } of searches) {
    const report = reporter.for(name);
    for (const { file, text, resources, mayHoldSecrets } of isAbsolute ? texts : withoutSchemas) {
      const position = find(text);
      if (position < 0) continue;
      const fields = resources.flatMap((resource) => leakingFields(Field.of(resource), find));
      for (const field of fields) {
        const { object } = field.resource;
        const isExample = !isAbsolute && isCrd(object) && field.path.includes('openAPIV3Schema');
        if (!isExample && (isAbsolute || !mayHoldSecrets || !isSecret(object))) report(field, `holds ${cause}`, fix);
      }
      if (fields.length > 0) continue;
      const line = text.slice(0, position).split('\n').length;
      reporter.findings.push({
        severity: 'error',
        rule: name,
        place: { file, line },
        message: `the file holds ${cause}`,
        fix,
      });
    }
  }
}

/** A CRD's schema is most of a cluster's text, and its descriptions give made-up credentials as examples. */
function withoutCrdSchemas(committed: CommittedText): CommittedText {
  const [only, other] = committed.resources;
  if (!only || other || !isCrd(only.object) || !committed.text.includes(HEADER)) return committed;
  return { ...committed, text: toJsonText([only.object.metadata, getPath(only.object, ['spec', 'conversion'])]) };
}

/** A key that leaks is reported at its map, since a path would show it. */
function leakingFields(field: Field, find: Finder): Field[] {
  if (typeof field.value !== 'object') return find(String(field.value)) < 0 ? [] : [field];
  if (field.keys.some((key) => find(key) >= 0)) return [field];
  return [...field.items, ...field.values].flatMap((part) => leakingFields(part, find));
}

export const INTO_A_SECRET =
  'put it into a Secret, as a SecretValue or encrypted, and refer to that; if it was ever committed, replace it';
