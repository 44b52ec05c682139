// Data as TypeScript source. Whatever text it is given stays text.

import { isRecord } from '../../base/data';

const WIDTH = 120;
const INDENT = '  ';
/** Characters that end a line of source, or that an editor would hide. */
const INVISIBLE = /[\p{C}\u2028\u2029]/gu;

/** An expression that is written as it is. */
export class Code {
  constructor(readonly text: string) {}
}

/** A value of an object, with a comment on the line above its key. */
export class Commented {
  constructor(
    readonly comment: string,
    readonly value: unknown,
  ) {}
}

/** On one line if that fits, with `used` columns taken by other text. Undefined keys are left out. */
export function literal(value: unknown, used = 0, indent = ''): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return value.trimEnd().includes('\n') ? multiline(value) : quoted(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (!Array.isArray(value) && !isRecord(value)) return String(value);

  const inner = indent + INDENT;
  const item = (prefix: string, given: unknown): string =>
    given instanceof Commented
      ? `${comment(given.comment)}\n${inner}${item(prefix, given.value)}`
      : prefix + literal(given, prefix.length + 1, inner);
  const isList = Array.isArray(value);
  const items = isList
    ? value.map((entry) => item('', entry))
    : Object.entries(value).flatMap(([key, entry]) => (entry === undefined ? [] : item(`${keyOf(key)}: `, entry)));
  const line = isList ? `[${items.join(', ')}]` : items.length > 0 ? `{ ${items.join(', ')} }` : '{}';
  if (items.length === 0 || (indent.length + used + line.length <= WIDTH && !line.includes('\n'))) return line;
  return `${isList ? '[' : '{'}\n${items.map((text) => `${inner}${text},\n`).join('')}${indent}${isList ? ']' : '}'}`;
}

/** `head(...arguments);`, of which the last argument may run over several lines. */
export function call(head: string, ...args: readonly unknown[]): string {
  const start = `${head}(${args
    .slice(0, -1)
    .map((arg) => `${literal(arg)}, `)
    .join('')}`;
  return `${start}${literal(args.at(-1), start.length + 2)});`;
}

export function comment(text: string): string {
  return `// ${visible(text)}`;
}

/** Text that is safe on one line of a file or a terminal. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, (character) =>
    character === '\n' ? '\\n' : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

function multiline(text: string): string {
  return `\`${text
    .replace(/[\\`]|\$(?=\{)/g, '\\$&')
    .split('\n')
    .map(visible)
    .join('\n')}\``;
}

function quoted(text: string): string {
  return `'${visible(text.replace(/[\\']/g, '\\$&'))}'`;
}

/** Written plainly or in quotes, `__proto__` would set the prototype. */
function keyOf(key: string): string {
  return key === '__proto__' ? `['${key}']` : /^[A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key);
}
