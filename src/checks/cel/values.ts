// JSON values as the API server hands them to CEL.

import { Duration } from '@marcbachmann/cel-js/evaluator';
import { compareText, getPath, isRecord } from '../../base/data';
import { toJsonText } from '../../base/json';
import { partAt, schemaOf, type Schema, type Table } from '../../model/schemas';

const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };
/** A field with such a name can be read as `__name__` too. */
const RESERVED =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const NANOSECONDS: Readonly<Record<string, number>> = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 36e11 };
const DURATION_PART = /(\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** With `isCompared`, lists whose order does not count are sorted, so that `self == oldSelf` ignores it. */
export function celValueOf(value: unknown, schema: Schema, table: Table, isCompared: boolean): unknown {
  if (typeof value === 'number') return schema.type === 'number' || !Number.isInteger(value) ? value : BigInt(value);
  if (typeof value === 'string') return textValueOf(value, schema.format);
  if (Array.isArray(value)) {
    const items = isCompared ? inFixedOrder(value, schema) : value;
    return Array.from(items, (item) => celValueOf(item, schemaOf(table, schema.items), table, isCompared));
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return new Map(
    entries.flatMap(([key, item]) => {
      const converted = celValueOf(item, schemaOf(table, partAt(schema, key)), table, isCompared);
      return (schema.properties ? namesOf(key) : [key]).map((name) => [name, converted]);
    }),
  );
}

/** Undefined for text that Go's `time.ParseDuration` refuses. */
export function parseDuration(text: string): Duration | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned !== '0' && (unsigned === '' || unsigned.replace(DURATION_PART, '') !== '')) return undefined;
  const parts = [...unsigned.matchAll(DURATION_PART)].map(([, amount, unit]) => Number(amount) * NANOSECONDS[unit]);
  const total = parts.reduce((sum, part) => sum + BigInt(Math.round(part)), 0n) * (text.startsWith('-') ? -1n : 1n);
  return new Duration(total / 1_000_000_000n, Number(total % 1_000_000_000n));
}

function textValueOf(text: string, format: string | undefined): unknown {
  if (format === 'byte') return Buffer.from(text, 'base64');
  if (format === 'date' || format === 'date-time') return new Date(text);
  // The server also takes forms such as `2 days`. They stay text, on which a rule for durations gives no verdict.
  return (format === 'duration' && parseDuration(text)) || text;
}

function namesOf(key: string): string[] {
  return RESERVED.test(key) ? [key, `__${key}__`] : [key.replace(/__|[-./]/g, (mark) => `__${ESCAPES[mark]}__`)];
}

function inFixedOrder(items: readonly unknown[], schema: Schema): readonly unknown[] {
  const { 'x-kubernetes-list-type': type, 'x-kubernetes-list-map-keys': keys } = schema;
  if (type !== 'set' && type !== 'map') return items;
  const keyOf = (item: unknown): string => toJsonText(keys?.map((key) => getPath(item, [key])) ?? item);
  return items.toSorted((a, b) => compareText(keyOf(a), keyOf(b)));
}
