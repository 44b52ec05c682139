// Values reach helm as YAML on its standard input, where every number is a float. `--set` makes integers, and
// templates can tell: 10000000 prints as 1e+07, and `eq` refuses to compare the two. So a template that runs first
// converts them.

import { groupBy, getPath, type FieldPath } from '../../../base/data';

/** helm runs the deepest file first. */
export const INTEGERS_FILE = `templates/${'z/'.repeat(16)}argosmith-integers.yaml`;

export function integersTemplate(values: unknown, paths: readonly FieldPath[]): string {
  return `{{- $_ := ${converted('.Values', values, paths)} }}`;
}

function converted(expression: string, value: unknown, paths: readonly FieldPath[]): string {
  if (paths.length === 0) return expression;
  if (paths[0].length === 0) return `(int64 ${expression})`;
  const bySteps = groupBy(paths, ([step]) => step);
  const child = (step: string | number): string =>
    converted(
      `(index ${expression} ${JSON.stringify(step)})`,
      getPath(value, [step]),
      (bySteps.get(step) ?? []).map((path) => path.slice(1)),
    );
  if (Array.isArray(value)) return `(list ${value.map((_item, index) => child(index)).join(' ')})`;
  return [...bySteps.keys()].reduce<string>(
    (map, step) => `(set ${map} ${JSON.stringify(step)} ${child(step)})`,
    expression,
  );
}
