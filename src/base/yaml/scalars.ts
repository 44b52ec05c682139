// Plain scalars as kubectl and helm read them: go-yaml v2's `resolve`, then a trip through JSON.

import { FAILSAFE_SCHEMA, NOT_RESOLVED, defineScalarTag, mergeTag, type ScalarTagDefinition } from 'js-yaml';

type Resolved<T> = T | typeof NOT_RESOLVED;

const NULL = /^(?:|~|null|Null|NULL)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|0[0-7]*|[1-9]\d*)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const BARE_FRACTION = /^\.\d+(?:_\d+)*(?:[eE][-+]?\d+(?:_\d+)*)?$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
/** Text to kubectl, but a date or a base-60 number to other YAML 1.1 readers. */
const OTHER_READERS = /^(?:\d{4}-\d\d?-\d\d?(?:[Tt ].*)?|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?|=)$/;
const INT64_LIMIT = 2n ** 63n;
const NUMBER_START = '+-0123456789'.split('');

function resolveInteger(source: string): Resolved<number | bigint> {
  if (source.startsWith('_')) return NOT_RESOLVED;
  // go-yaml lets a sign follow the binary prefix.
  const match = INTEGER.exec(source.replaceAll('_', '').replace(/^0b([-+])/, '$10b'));
  if (!match || match[2].replace(/^0[xob]?0*/i, '').length > 64) return NOT_RESOLVED;
  const magnitude = BigInt(match[2].replace(/^0(?=\d)/, '0o'));
  const value = match[1] === '-' ? -magnitude : magnitude;
  if (value < -INT64_LIMIT || value >= (match[1] ? INT64_LIMIT : 2n * INT64_LIMIT)) return NOT_RESOLVED;
  return Number.isSafeInteger(Number(value)) || value >= INT64_LIMIT ? Number(value) : value;
}

function resolveFloat(source: string): Resolved<number> {
  if (NOT_FINITE.test(source)) return NaN;
  const digits = source.replaceAll('_', '');
  const isFloat = source.startsWith('.') ? BARE_FRACTION.test(source) : FLOAT.test(digits);
  return isFloat && Number.isFinite(Number(digits)) ? Number(digits) + 0 : NOT_RESOLVED;
}

function implicitTag<T>(
  name: string,
  firstChars: readonly string[],
  resolve: (source: string) => Resolved<T>,
  identify: (data: unknown) => boolean,
): ScalarTagDefinition<T> {
  return defineScalarTag(`tag:yaml.org,2002:${name}`, {
    implicit: true,
    implicitFirstChars: firstChars,
    resolve,
    identify,
  });
}

function isInteger(data: unknown): boolean {
  return typeof data === 'bigint' || (typeof data === 'number' && resolveInteger(String(data)) !== NOT_RESOLVED);
}

export const READ_SCHEMA = FAILSAFE_SCHEMA.withTags(
  implicitTag(
    'null',
    ['', '~', 'n', 'N'],
    (source) => (NULL.test(source) ? null : NOT_RESOLVED),
    (data) => data === null,
  ),
  implicitTag(
    'bool',
    'yYtToOnNfF'.split(''),
    (source) => TRUE.test(source) || (FALSE.test(source) ? false : NOT_RESOLVED),
    (data) => typeof data === 'boolean',
  ),
  implicitTag('int', NUMBER_START, resolveInteger, isInteger),
  implicitTag('float', [...NUMBER_START, '.'], resolveFloat, (data) => typeof data === 'number'),
  mergeTag,
);

/** The writer quotes every string that its schema would read as something else. */
export const WRITE_SCHEMA = READ_SCHEMA.withTags(
  implicitTag(
    'timestamp',
    [...NUMBER_START, '='],
    (source) => (OTHER_READERS.test(source) ? source : NOT_RESOLVED),
    () => false,
  ),
);
