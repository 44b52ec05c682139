// Tells a mistyped name from one that we merely do not know. Real names can be close, so the bounds are tight.

import { distance } from 'fastest-levenshtein';

const MIN_LENGTH = 6;

/** Whether a kind or field is `known` but for its case, one letter, or two letters that changed places. */
export function isSlipOf(name: string, known: string): boolean {
  const [a, b] = [name.toLowerCase(), known.toLowerCase()];
  const letters = (word: string): string => [...word].sort().join('');
  const allowed = b.length < MIN_LENGTH ? 0 : letters(a) === letters(b) ? 2 : 1;
  return name !== known && distance(a, b) <= allowed;
}

/** Groups under x-k8s.io hold the experimental twins of those under k8s.io. */
export function isSlipOfGroup(group: string, known: string): boolean {
  return group !== known && known.includes('.') && !group.endsWith('.x-k8s.io') && distance(group, known) <= 2;
}
