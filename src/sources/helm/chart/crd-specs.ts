// Most of a large chart is the schemas of its CRDs, which no value changes. So each such `spec` is cut out and
// replaced by a mark: helm does not handle it, and we parse it once, for all renders and clusters.

import { getPath } from '../../../base/data';
import { sha256 } from '../../../base/hash';
import type { Span } from '../template/parse';
import type { Edit } from '../template/rewrite';

export const SPEC_MARK = 'argosmith-crd-spec';
const MIN_SPEC_LENGTH = 4096;

/** Replaces a spec, which is the YAML `spec: ...` with this hash, by its mark. */
export interface SpecCut extends Edit {
  readonly hash: string;
}

/** The text of specs that were cut out, by hash. */
export type SpecTexts = ReadonlyMap<string, Buffer>;

/**
 * The cuts within the literal `texts` of a template. Anything that a template adds to a mark makes invalid YAML, never
 * another result.
 */
export function specCuts(source: string, texts: readonly Span[] = [{ start: 0, end: source.length }]): SpecCut[] {
  if (source.length < MIN_SPEC_LENGTH || !/^kind: *["']?CustomResourceDefinition\b/m.test(source)) return [];
  return texts.flatMap((span) => {
    const text = source.slice(span.start, span.end);
    return [...text.matchAll(/\nspec: *\n(?= +\S)/g)].flatMap(({ index }) => {
      const nextKey = text.slice(index + 2).search(/\n[^\s#]/);
      const spec = text.slice(index + 1, nextKey < 0 ? undefined : index + 2 + nextKey).trimEnd();
      const start = span.start + index + 1;
      const isFinished =
        nextKey >= 0 || /^\s*(\{\{[-\s]*end[-\s]*\}\}\s*)*($|---)/.test(source.slice(start + spec.length));
      // An anchor, an alias or a kept line end would tie it to the text around it.
      if (!isFinished || spec.length < MIN_SPEC_LENGTH || /[:-] (?:&\w|\*[\w-]+$|[|>]\d?\+)/m.test(spec)) return [];
      const hash = sha256(spec);
      return [{ start, end: start + spec.length, hash, text: `spec: {"${SPEC_MARK}": "${hash}"}` }];
    });
  });
}

/** The hash of the spec that was cut out of an object. */
export function cutSpecOf(object: unknown): string | undefined {
  return getPath(object, ['spec', SPEC_MARK]) as string | undefined;
}
