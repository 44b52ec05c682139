import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a typo of, if any is close enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance && edits < word.length) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** A fix for an unknown name: the likely one, or else what there is to choose from. */
export function suggest(word: string, candidates: readonly string[]): string {
  const match = closest(word, candidates);
  if (match !== undefined) return `did you mean ${match}?`;
  if (candidates.length === 0) return 'remove it';
  return `use one of ${candidates.slice(0, 30).join(', ')}${candidates.length > 30 ? ', ...' : ''}`;
}
