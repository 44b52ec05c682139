// The changes that our private copy of a chart gets before helm renders it.

import { apiAskedBy, askedIn } from './apis';
import type { Command, Operand, Pipeline, Span, Template } from './parse';

/**
 * What becomes of the functions whose result differs from run to run.
 * - `fail`: each stops the render. So a render that succeeds called none, and needs no second one.
 * - `keep`: they stay.
 * - `shift`: the clock is ahead in every field from the year to the second.
 */
export type Volatility = 'fail' | 'keep' | 'shift';

export interface Edit extends Span {
  readonly text: string;
  /** @default every render */
  readonly only?: Volatility;
}

/** These have so few results that two runs may well agree. */
const COARSE = 'randInt|randNumeric|shuffle|values';
const VOLATILE = `${COARSE}|now|ago|rand(?:AlphaNum|Alpha|Ascii|Bytes)|uuidv4|bcrypt|htpasswd|encryptAES|gen(?:PrivateKey|(?:CA|SelfSignedCert|SignedCert)(?:WithKey)?)`;
const VOLATILE_NAME = new RegExp(`^(?:${VOLATILE})$`);
const COARSE_NAME = new RegExp(`^(?:${COARSE})$`);
const LATER = '(now | dateModify "9603h7m11s")';

/**
 * Marks an alpha or beta API that the cluster serves. helm's own list holds many that none does, and differs between
 * its versions.
 */
export const SERVED = 'served:';
export const PRERELEASE_API = '/v\\d+(?:alpha|beta)';

const QUOTED = '"[^"]*"|`[^`]*`';
/** An action up to where a function's name may start. */
const BEFORE_CALL = `\\{\\{(?:(?:${QUOTED}|[^}"\`])*?[\\s(|])?`;
const callOf = (names: string): RegExp => new RegExp(`${BEFORE_CALL}(?:${names})\\b`);
const [COARSE_CALL, VOLATILE_CALL, TPL_CALL] = [`${COARSE}|keys`, `${VOLATILE}|keys`, 'tpl'].map(callOf);
/** An action that only prints a literal, as `{{ "{{ now }}" }}` does. */
const ESCAPE = `\\{\\{[-\\s]*(?:${QUOTED})[-\\s]*\\}\\}`;

/** A template that is not understood stays as it is. */
export function editsOf({ pipelines, commands, isUnderstood }: Template): Edit[] {
  if (!isUnderstood) return [];
  const edits: Edit[] = [];
  for (const command of commands) {
    for (const operand of command) if (isVolatile(operand)) edits.push(...volatileEdits(operand));
    edits.push(...commandEdits(command));
  }
  for (const pipeline of pipelines)
    pipeline.commands.forEach((_command, index) => edits.push(...apiEdits(pipeline, index)));
  return edits;
}

export function applyEdits(source: string, edits: readonly Edit[]): string {
  let at = 0;
  let result = '';
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}

function functionOf({ term }: Operand): string {
  return term.kind === 'function' ? term.name : '';
}

export function isVolatile(operand: Operand): boolean {
  return operand.term.kind === 'function' && VOLATILE_NAME.test(operand.term.name);
}

export function isCoarse(operand: Operand): boolean {
  return operand.term.kind === 'function' && COARSE_NAME.test(operand.term.name);
}

/**
 * Whether text for `tpl` calls a function whose runs often agree by chance. There `keys` is one, as it is not sorted.
 */
export function hasCoarseCall(snippet: string): boolean {
  return COARSE_CALL.test(snippet);
}

/** Whether one text for `tpl` may hand another, with a volatile call, to a `tpl` that we cannot edit. */
export function mayHideVolatileCall(snippets: readonly string[]): boolean {
  return [TPL_CALL, VOLATILE_CALL].every((call) => snippets.some((snippet) => call.test(snippet)));
}

/** The few snippets that give the same answers as all of them. */
export function tellingSnippets(snippets: readonly string[]): string[] {
  return [COARSE_CALL, VOLATILE_CALL, TPL_CALL].flatMap((call) => snippets.find((snippet) => call.test(snippet)) ?? []);
}

function apiEdits({ commands }: Pipeline, index: number): Edit[] {
  const operands = askedIn(commands, index);
  const api = operands && apiAskedBy(commands, index);
  if (!operands || (api !== undefined && !new RegExp(PRERELEASE_API).test(api))) return [];
  const span = { start: operands[0].start, end: operands[operands.length - 1].end };
  return replacing(span, `^(.*${PRERELEASE_API}.*)$`, `${SERVED}\${1}`);
}

function volatileEdits(operand: Operand): Edit[] {
  const { start, end } = operand.term;
  const failure: Edit = { start, end, text: 'fail', only: 'fail' };
  return functionOf(operand) === 'now' ? [failure, { start, end, text: LATER, only: 'shift' }] : [failure];
}

function commandEdits(command: Command): Edit[] {
  const [head, argument] = command;
  const { end } = command[command.length - 1];
  // The order of `keys` is chance. Sorted is one of the orders that helm may give.
  if (functionOf(head) === 'keys') return [{ start: end, end, text: ' | sortAlpha' }];
  if (functionOf(head) === 'ago') return [{ start: end, end, text: ' | print "1h"', only: 'shift' }];
  if (functionOf(head) !== 'tpl' || !argument) return [];
  // The text that `tpl` gets is known only once helm runs.
  return [
    ...replacing(argument, `(?s)^.*${BEFORE_CALL}(?:${VOLATILE}|keys)\\b.*$`, '{{ fail }}', 'fail'),
    ...replacing(
      argument,
      `(${ESCAPE})|(${BEFORE_CALL})(now)\\b`,
      '${2}\0${3}${1}',
      'shift',
      ` | replace "\\x00now" ${JSON.stringify(LATER)} | replace "\\x00" ""`,
    ),
  ];
}

/** Has helm pass an operand or a pipeline through a regular expression, and then through `pipe`. */
function replacing({ start, end }: Span, pattern: string, replacement: string, only?: Volatility, pipe = ''): Edit[] {
  return [
    { start, end: start, text: `(regexReplaceAll ${JSON.stringify(pattern)} (`, only },
    { start: end, end, text: `) ${JSON.stringify(replacement)}${pipe})`, only },
  ];
}
