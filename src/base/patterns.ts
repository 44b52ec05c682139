// Paths into plain data that may lead to many values, such as `rules[].http.paths[]`.

import { getPath } from './data';

const stepsByPattern = new Map<string, readonly string[]>();

/** `a.b[].c` as steps. `[]` stands for every item of a list, and for a `Field`, `*` for every value of a map. */
export function stepsOf(pattern: string): readonly string[] {
  let steps = stepsByPattern.get(pattern);
  if (!steps) stepsByPattern.set(pattern, (steps = pattern.match(/\[\]|[^.[]+/g) ?? []));
  return steps;
}

/** The values that are set at a pattern. */
export function valuesAt(root: unknown, pattern: string): unknown[] {
  const steps = stepsOf(pattern);
  const found: unknown[] = [];
  const visit = (value: unknown, depth: number): void => {
    if (value === undefined || value === null) return;
    if (depth === steps.length) found.push(value);
    else if (steps[depth] !== '[]') visit(getPath(value, [steps[depth]]), depth + 1);
    else if (Array.isArray(value)) for (const item of value) visit(item, depth + 1);
  };
  visit(root, 0);
  return found;
}
