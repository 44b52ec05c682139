// What a schema says of one value, leaving aside the values inside it.

import { isRecord } from '../../base/data';
import { suggest } from '../../base/errors/suggest';
import { toJsonText } from '../../base/json';
import { parseQuantity } from '../../model/quantity';
import type { Schema } from '../../model/schemas';
import { ipFamilyOf, isBase64, isCidr } from '../api/formats';
import type { GoPatterns } from './patterns';

/**
 * The cause may hold VALUE, which stands for the value.
 * With `isStored`, the API server takes the value in a custom resource, though no controller can read it.
 */
export type Fault = readonly [cause: string, fix: string, isStored?: boolean];
export const VALUE = '\0';

const WANTED: Readonly<Record<string, string>> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
};
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)$/i;
/** Formats of text that the API server enforces in a custom resource, each with an example. */
const FORMATS = new Map<string | undefined, readonly [fits: (text: string) => boolean, example: string]>([
  ['ipv4', [(text) => text.includes('.') && ipFamilyOf(text) > 0, '192.0.2.1']],
  ['ipv6', [(text) => ipFamilyOf(text) === 6, '2001:db8::1']],
  ['cidr', [isCidr, '192.0.2.0/24']],
  ['date', [(text) => /^\d{4}-\d\d-\d\d$/.test(text), '2030-01-31']],
  [
    'uuid',
    [(text) => /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text), '00000000-0000-4000-8000-000000000000'],
  ],
]);

function typeOf(value: unknown): string {
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  return typeof value === 'bigint'
    ? 'integer'
    : Array.isArray(value)
      ? 'array'
      : value === null
        ? 'null'
        : typeof value;
}

export function typeFault(value: unknown, schema: Schema): Fault | undefined {
  const [type, wanted] = [typeOf(value), schema.type];
  if (type === wanted || (type === 'integer' && wanted === 'number')) return undefined;
  if (schema.format === 'quantity')
    return Number.isNaN(parseQuantity(value))
      ? [`is ${VALUE}, which is not a quantity`, 'use a number with an optional suffix, such as 500m, 2 or 128Mi']
      : undefined;
  if (schema['x-kubernetes-int-or-string'])
    return type === 'integer' || type === 'string'
      ? undefined
      : [
          `must be a whole number or text, but is ${describeType(type)}`,
          'use a number such as 80, or text such as "http" or "25%"',
        ];
  if (!wanted || !Object.hasOwn(WANTED, wanted)) return undefined;
  const isStored = wanted === 'string' && type === 'array' && schema.format !== undefined;
  return [`must be ${WANTED[wanted]}, but is ${describeType(type)}`, typeFix(value, type, wanted), isStored];
}

function describeType(type: string): string {
  return { integer: 'a number', number: 'a fraction', boolean: 'a boolean', null: 'empty' }[type] ?? WANTED[type];
}

function typeFix(value: unknown, type: string, wanted: string): string {
  if (type === 'null') return 'remove it, or give it a value';
  if (wanted === 'array') return 'make it a list, even of one item';
  if (wanted === 'string' && typeof value !== 'object') return 'put it in quotes';
  const isQuoted =
    type === 'string' &&
    (wanted === 'boolean' ? /^(?:true|false)$/ : /^-?\d+$/).test(value as string) &&
    wanted !== 'object';
  return isQuoted ? 'take away the quotes' : `use ${WANTED[wanted]}`;
}

/** For a value of the right type. */
export function valueFault(value: unknown, schema: Schema, patterns: GoPatterns): Fault | undefined {
  const options = Array.isArray(schema.enum) && schema.enum.length > 0 ? schema.enum : undefined;
  if (options && !options.includes(value) && !options.map(toJsonText).includes(toJsonText(value)))
    return [`cannot be ${VALUE}`, suggest(String(value), options.map(String).filter(Boolean))];
  if (typeof value === 'string') return textFault(value, schema, patterns);
  if (typeof value === 'number' || typeof value === 'bigint') return numberFault(Number(value), schema);
  if (Array.isArray(value)) return sizeFault(value.length, 'items', schema.minItems, schema.maxItems);
  const { minProperties: least, maxProperties: most } = schema;
  const isBounded = least !== undefined || most !== undefined;
  return isBounded && isRecord(value) ? sizeFault(Object.keys(value).length, 'keys', least, most) : undefined;
}

function textFault(
  text: string,
  { format, pattern, minLength, maxLength }: Schema,
  patterns: GoPatterns,
): Fault | undefined {
  if (format === 'byte' && !isBase64(text))
    return ['is not base64', 'encode it, or in a Secret put the plain text under stringData'];
  if (format === 'date-time' && text !== '' && !DATE_TIME.test(text))
    return [`is ${VALUE}, which is not a time`, 'use a form such as 2030-01-31T12:00:00Z'];
  const [fits, example] = FORMATS.get(format) ?? [];
  if (fits && !fits(text)) return [`cannot be ${VALUE}`, `use a form such as ${example}`];
  if (typeof pattern === 'string' && patterns.matches(pattern, text) === false)
    return [`cannot be ${VALUE}`, `make it match ${pattern}`];
  return minLength === undefined && maxLength === undefined
    ? undefined
    : sizeFault(Array.from(text).length, 'characters', minLength, maxLength);
}

function numberFault(
  value: number,
  { format, minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema,
): Fault | undefined {
  if (typeof minimum === 'number' && (exclusiveMinimum ? value <= minimum : value < minimum))
    return [`cannot be ${VALUE}`, exclusiveMinimum ? `use more than ${minimum}` : `use ${minimum} or more`];
  if (typeof maximum === 'number' && (exclusiveMaximum ? value >= maximum : value > maximum))
    return [`cannot be ${VALUE}`, exclusiveMaximum ? `use less than ${maximum}` : `use ${maximum} or less`];
  const fits =
    format === 'int32' ? value >= -(2 ** 31) && value < 2 ** 31 : format !== 'int64' || Math.abs(value) <= 2 ** 63;
  return fits ? undefined : [`is ${VALUE}, which does not fit an ${format}`, 'use a smaller number', true];
}

function sizeFault(size: number, unit: string, least?: number, most?: number): Fault | undefined {
  if (typeof least === 'number' && size < least) return [`has ${size} ${unit}`, `give it at least ${least}`];
  return typeof most === 'number' && size > most ? [`has ${size} ${unit}`, `give it at most ${most}`] : undefined;
}
