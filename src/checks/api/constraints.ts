// The words in which the API rules are written.

import { suggest } from '../../base/errors/suggest';
import { stepsOf } from '../../base/patterns';
import { show, type Field } from '../field';
import type { Constraint } from '../rule';

/**
 * Applies constraints to each field that is set at a pattern such as `ports[].name`. Several patterns are separated by
 * spaces.
 */
export function at(patterns: string, ...constraints: Constraint[]): Constraint {
  const check = constraints.length === 1 ? constraints[0] : all(...constraints);
  let paths: (readonly string[])[] | undefined;
  return (field, report) => {
    paths ??= patterns.split(' ').map(stepsOf);
    for (let index = 0; index < paths.length; index++) field.each(paths[index], 0, check, report);
  };
}

export function all(...constraints: readonly Constraint[]): Constraint {
  return (field, report) => {
    for (let index = 0; index < constraints.length; index++) constraints[index](field, report);
  };
}

export function when(condition: (field: Field) => boolean, ...constraints: Constraint[]): Constraint {
  const check = all(...constraints);
  return (field, report) => {
    if (condition(field)) check(field, report);
  };
}

/** Whether the text at a path is one of `values`, where the empty text stands for unset. */
export function is(path: string, ...values: string[]): (field: Field) => boolean {
  return (field) => values.includes(field.get(path).text);
}

export function isNot(path: string, ...values: string[]): (field: Field) => boolean {
  return (field) => !values.includes(field.get(path).text);
}

export function has(path: string): (field: Field) => boolean {
  return (field) => !field.get(path).isBlank;
}

/** Refuses the field at `path`, or the field itself for an empty path, if `isWrong` says so of the field itself. */
export function refuse(isWrong: (field: Field) => boolean, path: string, cause: string, fix: string): Constraint {
  return (field, report) => {
    if (isWrong(field)) report(field.get(path), cause, fix);
  };
}

export function needs(paths: string, fix = 'it is required'): Constraint {
  const list = paths.split(' ');
  return (field, report) => {
    for (const path of list) {
      const found = field.get(path);
      if (found.isBlank) report(found, found.isSet ? 'is empty' : 'is missing', fix);
    }
  };
}

/** For fields that must stay unset, or at a zero value. `reason` follows "is not allowed". */
export function forbids(patterns: string, reason: string): Constraint {
  return at(patterns, (field, report) => {
    if (!field.isBlank && field.value !== 0) report(field, `is not allowed ${reason}`, 'remove it');
  });
}

/** Empty text counts as unset, except in a list. `fix` says what fits. */
export function format(fits: (text: string) => boolean, fix: string): Constraint {
  return (field, report) => {
    const { value } = field;
    if (typeof value === 'string' && (value !== '' || typeof field.key === 'number') && !fits(value))
      report(field, `cannot be ${show(field)}`, fix);
  };
}

export function pattern(expression: RegExp, fix: string): Constraint {
  return format((text) => expression.test(text), fix);
}

/** For the fields where Go can tell empty text from unset, and the server refuses it. */
export const filled: Constraint = (field, report) => {
  if (field.value === '') report(field, 'is empty', 'give it a value, or remove it');
};

export function among(...options: string[]): Constraint {
  return (field, report) => {
    if (
      typeof field.value === 'string' &&
      (field.value !== '' || typeof field.key === 'number') &&
      !options.includes(field.value)
    ) {
      report(
        field,
        `cannot be ${show(field)}`,
        options.length === 1 ? `use ${options[0]}` : suggest(field.value, options),
      );
    }
  };
}

export function range(least: number, most = Infinity): Constraint {
  return (field, report) => {
    if (field.number < least || field.number > most)
      report(field, `cannot be ${field.value}`, most === Infinity ? `use ${least} or more` : `use ${least} to ${most}`);
  };
}

/** Applies a constraint for text to the keys of a map. */
export function keys(constraint: Constraint): Constraint {
  return (field, report) => {
    for (const key of field.keys)
      constraint(field.child(key || 0, key), (_key, _cause, fix) =>
        report(field.entry(key), 'is not a valid key', fix),
      );
  };
}

export function atMostOne(names: string): Constraint {
  const list = names.split(' ');
  return (field, report) => {
    const [first, second] = field.keys.filter((key) => list.includes(key) && !field.entry(key).isBlank);
    if (second) report(field.entry(second), `cannot be combined with ${first}`, 'remove one of them');
  };
}

export function exactlyOne(names: string): Constraint {
  const [list, notSeveral] = [names.split(' '), atMostOne(names)];
  return (field, report) => {
    if (list.every((name) => field.entry(name).isBlank))
      report(field, `has none of ${list.join(', ')}`, 'set one of them');
    else notSeveral(field, report);
  };
}

/** The fields at these patterns must all differ, by their text or by `keyOf`. One whose key is empty does not count. */
export function unique(patterns: string, keyOf: (field: Field) => string = ({ text }) => text): Constraint {
  const list = patterns.split(' ');
  return (field, report) => {
    const fields = list.length === 1 ? field.select(list[0]) : list.flatMap((one) => field.select(one));
    if (fields.length < 2) return;
    const seen = new Set<string>();
    for (const found of fields) {
      const key = keyOf(found);
      if (key && seen.has(key)) report(found, `repeats ${key}`, 'remove or change one of them');
      seen.add(key);
    }
  };
}
