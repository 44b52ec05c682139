// Text that a chart may hand to `tpl`.

import { mapLeaves } from '../../../base/data';

/** The strings among values that `tpl` would take for templates. */
export function snippetsIn(values: unknown): string[] {
  const snippets: string[] = [];
  mapLeaves(values, (leaf) => typeof leaf === 'string' && leaf.includes('{{') && snippets.push(leaf));
  return snippets;
}

export function mayAskForApis(snippet: string): boolean {
  return /\.Capabilities\b(?!\.(Kube|Helm)Version)|"Capabilities"/.test(snippet);
}
