import * as v from 'valibot';
import { formatPath, isRecord, type FieldPath } from '../../base/data';
import { captureCallSite } from '../../base/errors/call-site';
import { InputError, throwOnErrors, type Finding, type Problem } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { currentHost } from '../host';

type Issue = v.GenericIssue;

/** The keys that were allowed where an issue of a `props` object arose. */
const knownKeys = new WeakMap<Issue, readonly string[]>();
/** The issues whose schema has no message, and so no fix, of its own. */
const unexplained = new WeakSet<Issue>();

/** An object that refuses unknown keys and suggests the right one. The one definition of a set of props. */
export function props<const T extends v.ObjectEntries>(
  entries: T,
): v.StrictObjectSchema<T, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    knownKeys.set(issue, Object.keys(entries));
    return markUnexplained(issue);
  });
}

function markUnexplained(issue: Issue): string {
  unexplained.add(issue);
  return issue.message;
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
 * A message given to a valibot schema or check is the fix: write it as an instruction, such as 'use a port from 1 to
 * 65535'.
 */
export function parseProps<T extends v.GenericSchema>(schema: T, input: unknown, subject: string): v.InferOutput<T> {
  const { output, errors } = check(schema, input, subject);
  throwOnErrors(errors);
  return output;
}

function check(schema: v.GenericSchema, input: unknown, subject: string): { output: unknown; errors: Finding[] } {
  const { output, issues } = v.safeParse(schema, input, { message: markUnexplained });
  const place = issues && captureCallSite()();
  return {
    output,
    errors: issues?.map((issue) => ({ severity: 'error', ...explain(issue, []), subject, place })) ?? [],
  };
}

/**
 * For a constructor. A subclass may hand `super` all its props, so those that `schema` does not know are left to it.
 */
export function parseOwnProps<T extends v.GenericSchema & { readonly entries: v.ObjectEntries }>(
  schema: T,
  input: unknown,
  subject: string,
  isSubclass: boolean,
): v.InferOutput<T> {
  const isOwn = ([key]: [string, unknown]): boolean => Object.hasOwn(schema.entries, key);
  const own = isSubclass && isRecord(input) ? Object.fromEntries(Object.entries(input).filter(isOwn)) : input;
  const { output, errors } = check(schema, own, subject);
  // A command reports them when main.ts ends, together with those of other constructs.
  const host = currentHost();
  if (host) host.badProps.push(...errors);
  else throwOnErrors(errors);
  return output as v.InferOutput<T>;
}

/** Stops at once for props that are each valid but wrong together. */
export function badProps(subject: string, message: string, fix: string): never {
  throw new InputError({ subject, message, fix, place: captureCallSite()() });
}

function explain(issue: Issue, parent: FieldPath): Problem {
  const path = [...parent, ...(issue.path ?? []).map((step) => step.key as string | number)];
  const name = formatPath(path) || 'props';
  const keys = knownKeys.get(issue);
  if (keys && isUnknownKey(issue)) return { message: `${name} is not a prop`, fix: suggest(String(path.at(-1)), keys) };
  if (keys && issue.input === undefined && issue.expected !== 'Object')
    return { message: `${name} is missing`, fix: 'it is required' };

  const message = `${name} cannot be ${show(issue, name)}`;
  if (!unexplained.has(issue)) return { message, fix: issue.message };
  const nearest = nearestOption(issue);
  return nearest ? explain(nearest, path) : { message, fix: `expected ${issue.expected ?? issue.type}` };
}

function isUnknownKey(issue: Issue): boolean {
  return issue.expected === 'never';
}

/** Of a union's options, one that the input has the right type for. */
function nearestOption({ issues = [] }: { readonly issues?: readonly Issue[] }): Issue | undefined {
  const near = issues.filter((option) => option.path || option.kind === 'validation');
  return near.find(isUnknownKey) ?? near[0];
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
