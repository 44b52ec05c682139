// The grammar of `helm --set`. Errors never quote a value.

import { formatPath, getPath, isRecord, setKey, type Data, type FieldPath } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import type { SetEntry } from '../../model/release';
import { TOKENS } from '../../model/tokens';

export interface Assignment {
  readonly path: FieldPath;
  /** Integers are bigints, since helm tells them from the floats of a values file. */
  readonly value: unknown;
}

const MAX_INDEX = 65_536;
const MAX_DOTS = 30;
const INT64_LIMIT = 2n ** 63n;
const COMMA_FIX = "a comma starts the next key: write \\\\, for a comma in a value, or add type: 'literal'";

/** What one entry sets. There may be several, since a comma in a value starts another key. */
export function parseSet({ name, value, type = 'auto' }: SetEntry): Assignment[] {
  const typed = (text: string): unknown => (type === 'auto' ? typedValue(text) : text);
  if (Array.isArray(value) || type === 'literal') {
    const scanner = new Scanner(`${name}=`);
    const path = readKey(scanner);
    if (!scanner.isDone) refuse('the name holds an =', 'write \\\\= for one within a key');
    return [{ path, value: Array.isArray(value) ? value.map((item) => typed(String(item))) : String(value) }];
  }
  // The backslashes in a secret's token escape nothing.
  const text = String(value).replace(TOKENS, (token) => token.replaceAll('\\', '\\\\'));
  const scanner = new Scanner(`${name}=${text}`);
  const assignments: Assignment[] = [];
  while (!scanner.isDone) assignments.push({ path: readKey(scanner), value: readValue(scanner, typed) });
  return assignments;
}

/** Changes `values` in place. As in helm, a list grows with nulls up to the index. */
export function assign(values: Data, { path, value }: Assignment): void {
  let parent: Data | unknown[] = values;
  for (const [depth, step] of path.entries()) {
    const next = path.at(depth + 1);
    const present = getPath(parent, [step]);
    const fits = typeof next === 'number' ? Array.isArray(present) : isRecord(present);
    const isReplaceable =
      present === undefined || (typeof step === 'number' && (present === null || typeof next === 'string'));
    if (next !== undefined && !fits && !isReplaceable) {
      refuse(
        `${formatPath(path.slice(0, depth + 1))} is already set, and is not a ${typeof next === 'number' ? 'list' : 'map'}`,
        'set it in one shape only',
      );
    }
    const child = next === undefined ? value : fits ? present : typeof next === 'number' ? [] : {};
    while (Array.isArray(parent) && parent.length < (step as number)) parent.push(null);
    setKey(parent as Data, String(step), child);
    parent = child as Data;
  }
}

class Scanner {
  private at = 0;

  constructor(private readonly source: string) {}

  get isDone(): boolean {
    return this.at >= this.source.length;
  }

  skip(character: string): boolean {
    const isNext = this.source[this.at] === character;
    if (isNext) this.at++;
    return isNext;
  }

  /** The text before the next unescaped character of `stops`, and that character, which is undefined at the end. */
  until(stops: string): [string, string | undefined] {
    let text = '';
    while (!this.isDone) {
      const character = this.source[this.at++];
      if (stops.includes(character)) return [text, character];
      text += character === '\\' ? (this.source[this.at++] ?? '') : character;
    }
    return [text, undefined];
  }
}

function readKey(scanner: Scanner): FieldPath {
  const path: (string | number)[] = [];
  for (let dots = 0; dots <= MAX_DOTS; dots++) {
    const [key, afterKey] = scanner.until('=[,.');
    if (afterKey === undefined || afterKey === ',') refuse('a key has no value', COMMA_FIX);
    if (key === '') refuse('a key is empty', 'remove the stray dot, or write \\\\. for a dot within a key');
    path.push(key);
    let stop: string | undefined = afterKey;
    while (stop === '[') {
      const [index] = scanner.until(']');
      const [rest, afterIndex] = scanner.until('[.=');
      if (!/^(\+?\d+|-0+)$/.test(index) || Number(index) > MAX_INDEX || rest || !afterIndex)
        refuse('an index is malformed', `write name[0], with an index up to ${MAX_INDEX}`);
      path.push(Math.abs(Number(index)));
      stop = afterIndex;
    }
    if (stop === '=') return path;
  }
  return refuse(`a key is nested deeper than ${MAX_DOTS} levels`, 'give it in `values`');
}

function readValue(scanner: Scanner, typed: (text: string) => unknown): unknown {
  if (!scanner.skip('{')) return typed(scanner.until(',')[0]);
  const list: unknown[] = [];
  for (;;) {
    const [item, stop] = scanner.until(',}');
    if (stop === undefined)
      refuse('a value that starts with { is a list, but this one has no }', "close it, or add type: 'literal'");
    list.push(typed(item));
    if (stop === '}') break;
  }
  scanner.skip(',');
  return list;
}

function typedValue(text: string): unknown {
  if (/^(true|false)$/iu.test(text)) return text.length === 'true'.length;
  if (/^null$/i.test(text)) return null;
  if (!/^(0|[1-9]\d*|[-+]\d+)$/.test(text)) return text;
  return BigInt(text) >= -INT64_LIMIT && BigInt(text) < INT64_LIMIT ? BigInt(text) : text;
}

function refuse(message: string, fix: string): never {
  throw new InputError({ message, fix });
}
