// Values that have an effect, but not the one that they seem to have.

import { compareText, getPath, isRecord, mapLeaves, type FieldPath } from '../../../base/data';
import { toJsonText } from '../../../base/json';
import type { ValueProblem } from '../job';
import { childrenOf, isAllowedUnused } from '../values';
import { rendersAlike, type Trial } from './compare';

/** From here on Go prints a float with an exponent. */
const EXPONENT_FROM = 1e6;

export function describeShape(value: unknown): string {
  return Array.isArray(value)
    ? 'a list'
    : isRecord(value)
      ? 'a map'
      : typeof value === 'boolean'
        ? 'true or false'
        : 'a number';
}

/** Maps and large numbers that the chart printed as Go does, into text. */
export function misprintedValues({ job, chart, objects }: Trial): ValueProblem[] {
  const { declared } = chart.profile;
  const candidates: (ValueProblem & { readonly path: FieldPath; readonly printed: string })[] = [];
  const visit = (value: unknown, path: FieldPath): void => {
    if (
      typeof value === 'number' &&
      Number.isInteger(value) &&
      Math.abs(value) >= EXPONENT_FROM &&
      value !== getPath(declared, path)
    ) {
      const printed = value.toExponential().replace(/e\+(\d)$/, 'e+0$1');
      candidates.push({
        path,
        printed,
        message: `is rendered as the text ${printed}`,
        fix: 'put it in quotes, or give it through `set`',
      });
    }
    for (const [item, inner] of childrenOf(value, path)) visit(item, inner);
    const [first] = Object.keys(isRecord(value) ? value : {}).sort(compareText);
    if (isRecord(value) && first !== undefined && path.length > 0) {
      const item = value[first];
      const isLiteral = typeof item === 'string' || typeof item === 'boolean';
      const printed = `map[${first}:${isLiteral ? toJsonText(String(item)).slice(1, -1) : ''}`;
      candidates.unshift({
        path,
        printed,
        message: `is a map, which the chart renders as the text map[${first}:...]`,
        fix: 'give text here; write nested keys as one key with dots',
      });
    }
  };
  visit(job.values, []);

  const text = candidates.length > 0 ? toJsonText(objects) : '';
  const found = /map\[|e\+\d/.test(text)
    ? candidates.filter(({ printed, path }) => text.includes(printed) && !isAllowedUnused(job, path))
    : [];
  const isInside = (path: FieldPath, outer: FieldPath): boolean =>
    outer.length < path.length && outer.every((step, index) => path[index] === step);
  return found
    .filter(({ path }) => !found.some((other) => isInside(path, other.path)))
    .map(({ path, message, fix }) => ({ path, message, fix }));
}

/** To a template, any text is true. */
export function quotedSwitches(trial: Trial): ValueProblem[] {
  const { job, chart } = trial;
  const paths: FieldPath[] = [];
  mapLeaves(
    job.values,
    (leaf, path) =>
      typeof leaf === 'string' &&
      /^(false|no|off)$/i.test(leaf) &&
      typeof getPath(chart.profile.declared, path) === 'boolean' &&
      paths.push(path),
  );
  return paths
    .filter((path) => !isAllowedUnused(job, path))
    .filter((path) => rendersAlike(trial, [[path, true]]) && !rendersAlike(trial, [[path, false]]))
    .map((path) => ({ path, message: 'is text, which the chart takes for true', fix: 'use false, without quotes' }));
}
