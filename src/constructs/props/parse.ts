import * as v from 'valibot';
import { formatPath, isRecord, type FieldPath } from '../../base/data';
import { captureCallSite } from '../../base/errors/call-site';
import { InputError, type Problem } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';

type Issue = v.GenericIssue;

/** The known keys of each `props` object, by the message that marks its issues. */
const knownKeys: string[][] = [];
const KEYS_MARK = '\0keys:';
const NO_MESSAGE = '\0';

/** An object that refuses unknown keys and suggests the right one. The one definition of a set of props. */
export function props<const T extends v.ObjectEntries>(entries: T): v.StrictObjectSchema<T, string> {
  return v.strictObject(entries, KEYS_MARK + (knownKeys.push(Object.keys(entries)) - 1));
}

type Shape = readonly [schema: v.GenericSchema, ...marks: (string | false)[]];

/**
 * One of several forms, told apart by the keys that mark each (or by being `false`), with `otherwise` for the rest.
 * Unlike a union's, its errors are about the form that the user meant.
 */
export function byShape<const T extends readonly Shape[], const O extends v.GenericSchema>(
  shapes: T,
  otherwise: O,
): v.LazySchema<T[number][0] | O> {
  const hasMark = (input: unknown, mark: string | false): boolean =>
    mark === false ? input === false : isRecord(input) && mark in input;
  return v.lazy((input) => shapes.find(([, ...marks]) => marks.some((mark) => hasMark(input, mark)))?.[0] ?? otherwise);
}

/**
 * Checks props at run time, since main.ts is not type-checked, and fills in their defaults.
 * A message given to a valibot schema or check is the fix: write it as an instruction, such as 'use a port from 1 to 65535'.
 */
export function parseProps<T extends v.GenericSchema>(schema: T, input: unknown, subject: string): v.InferOutput<T> {
  const result = v.safeParse(schema, input, { message: NO_MESSAGE });
  if (result.success) return result.output;
  const place = captureCallSite()();
  throw new InputError(
    result.issues.flatMap((issue) => explain(issue, [])).map((problem) => ({ ...problem, subject, place })),
  );
}

/** Stops at once for props that are each valid but wrong together. */
export function badProps(subject: string, message: string, fix: string): never {
  throw new InputError({ subject, message, fix, place: captureCallSite()() });
}

function explain(issue: Issue, parent: FieldPath): Problem[] {
  const path = [...parent, ...(issue.path ?? []).map((step) => step.key as string | number)];
  const name = formatPath(path) || 'props';
  const keys = issue.message.startsWith(KEYS_MARK)
    ? knownKeys[Number(issue.message.slice(KEYS_MARK.length))]
    : undefined;
  if (keys && issue.expected === 'never')
    return [{ message: `${name} is not a prop`, fix: suggest(String(path.at(-1)), keys) }];
  if (keys && issue.input === undefined && issue.expected !== 'Object')
    return [{ message: `${name} is missing`, fix: 'it is required' }];

  const inner = issue.issues?.filter((option) => option.path || option.kind === 'validation') ?? [];
  if (inner.length > 0 && issue.message === NO_MESSAGE)
    return explain(inner.find((option) => option.expected === 'never') ?? inner[0], path);
  if (!keys && issue.message !== NO_MESSAGE)
    return [{ message: `${name} cannot be ${show(issue, name)}`, fix: issue.message }];
  return [{ message: `${name} cannot be ${show(issue, name)}`, fix: `expected ${issue.expected ?? issue.type}` }];
}

function show({ input, type }: Issue, name: string): string {
  if (typeof input === 'object' && input !== null)
    return Array.isArray(input) ? 'this list' : isRecord(input) ? 'this object' : `a ${input.constructor.name}`;
  // Text in the wrong place may well be a credential.
  const isSensitive =
    type === 'custom' ||
    /password|token|secret$|key$|recipient/i.test(name) ||
    /:\/\/[^/]*@|\n|AGE-SECRET/.test(String(input));
  if (isSensitive && input !== undefined && input !== null)
    return `this ${typeof input === 'string' ? 'text' : typeof input}`;
  return typeof input === 'string'
    ? JSON.stringify(input.slice(0, 100))
    : typeof input === 'function'
      ? 'a function'
      : String(input);
}
