// The functions that Kubernetes adds to CEL, as far as we can give exactly its results.
// An EvaluationError is one that the server raises too. Any other error has the rule skipped.

import { isIP, isIPv4 } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { EvaluationError, Optional, type Environment } from '@marcbachmann/cel-js';
import { parseQuantity } from '../../model/quantity';
import { GoPatterns } from '../schema/patterns';
import { parseDuration } from './values';

class Quantity {
  constructor(readonly amount: number) {}
}

class Url {
  constructor(
    readonly scheme: string,
    readonly hostname: string,
    readonly port: string,
  ) {}
}

type Comparable = bigint | number | string;

export function addKubernetesFunctions(environment: Environment): void {
  const patterns = new GoPatterns();
  const matches = (text: string, pattern: string): boolean => patterns.matches(pattern, text) ?? unsure(pattern);
  const includes = (list: unknown[], item: unknown): boolean => list.some((other) => isDeepStrictEqual(other, item));
  const containsAll = (a: unknown[], b: unknown[]): boolean => b.every((item) => includes(a, item));
  const functions: Readonly<Record<string, (...values: never[]) => unknown>> = {
    'go_has(dyn, string): bool': hasField,
    'optional.go_value(): dyn': (optional: Optional<unknown>) => optional.value(),
    'go_matches(string, string): bool': matches,
    'string.go_matches(string): bool': matches,
    'go_duration(string): google.protobuf.Duration': (text: string) => parseDuration(text) ?? refuse('a duration'),
    'go_duration(google.protobuf.Duration): google.protobuf.Duration': (duration: unknown) => duration,
    'string.replace(string, string): string': (text: string, from: string, to: string) =>
      from === '' ? unsure('replacing empty text') : text.split(from).join(to),

    'list.isSorted(): bool': (list: Comparable[]) => list.every((item, at) => at === 0 || list[at - 1] <= item),
    'list.sum(): dyn': (list: bigint[]) => (list.length > 0 ? list.reduce((sum, item) => sum + item) : 0n),
    'list.min(): dyn': (list: Comparable[]) => list.reduce((least, item) => (item < least ? item : least)),
    'list.max(): dyn': (list: Comparable[]) => list.reduce((most, item) => (item > most ? item : most)),
    'Sets.contains(list, list): bool': (_sets: Sets, a: unknown[], b: unknown[]) => containsAll(a, b),
    'Sets.equivalent(list, list): bool': (_sets: Sets, a: unknown[], b: unknown[]) =>
      containsAll(a, b) && containsAll(b, a),
    'Sets.intersects(list, list): bool': (_sets: Sets, a: unknown[], b: unknown[]) =>
      b.some((item) => includes(a, item)),

    'isIP(string): bool': isAddress,
    'isCIDR(string): bool': isRange,
    'isURL(string): bool': (text: string) => parseUrl(text) !== undefined,
    'url(string): Url': (text: string) => parseUrl(text) ?? refuse('a URL'),
    'Url.getScheme(): string': ({ scheme }: Url) => scheme,
    'Url.getHostname(): string': ({ hostname }: Url) => hostname,
    'Url.getPort(): string': ({ port }: Url) => port,

    'isQuantity(string): bool': (text: string) => !Number.isNaN(amountOf(text)),
    'quantity(string): Quantity': (text: string) =>
      Number.isNaN(amountOf(text)) ? refuse('a quantity') : new Quantity(amountOf(text)),
    'Quantity.isGreaterThan(Quantity): bool': (a: Quantity, b: Quantity) => a.amount > b.amount,
    'Quantity.isLessThan(Quantity): bool': (a: Quantity, b: Quantity) => a.amount < b.amount,
    'Quantity.compareTo(Quantity): int': (a: Quantity, b: Quantity) => BigInt(Math.sign(a.amount - b.amount)),
  };
  environment.registerType('Quantity', Quantity).registerType('Url', Url).registerType('Sets', Sets);
  environment.registerConstant('sets', 'Sets', new Sets());
  for (const [signature, handler] of Object.entries(functions))
    environment.registerFunction({ signature, handler: handler as (...values: unknown[]) => unknown, async: false });
}

/** What `sets` stands for in `sets.contains(a, b)`. */
class Sets {
  readonly name = 'sets';
}

function refuse(wanted: string): never {
  throw new EvaluationError(`the text is not ${wanted}`);
}

function unsure(what: string): never {
  throw new Error(`no support for ${what}`);
}

function hasField(holder: unknown, key: string): boolean {
  if (holder instanceof Optional) return holder.hasValue() && hasField(holder.value(), key);
  return holder instanceof Map ? holder.has(key) : unsure('has() on this value');
}

function amountOf(text: string): number {
  return text === text.trim() ? parseQuantity(text) : NaN;
}

/** Kubernetes refuses zones, and IPv4 addresses in IPv6 form. */
function isAddress(text: string): boolean {
  return isIP(text) > 0 && !text.includes('%') && !/^[0:]*:ffff:(?:[\d.]+\.\d+|\w+:\w+)$/i.test(text);
}

function isRange(text: string): boolean {
  const [, address = '', bits] = /^([^/]+)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  return isAddress(address) && Number(bits) <= (isIPv4(address) ? 32 : 128);
}

/** As Go's `url.ParseRequestURI`, for URLs without escapes, a user or an IPv6 host. */
function parseUrl(text: string): Url | undefined {
  const [, scheme = '', rest] = /^(?:([a-z][-+.a-z\d]*):)?([^]*)$/i.exec(text) as RegExpExecArray;
  const authority = (scheme && /^\/\/([^/?]*)/.exec(rest)?.[1]) || '';
  if (/[^ -~]|%/.test(text) || text === '*' || /[@[\]#]|:.*:/.test(authority)) return unsure('a URL of this form');
  const [, hostname, port = ''] = /^([^:\s\\^`{|}]*)(?::(\d*))?$/.exec(authority) ?? [];
  const isValid = hostname !== undefined && (scheme !== '' || rest.startsWith('/'));
  return isValid ? new Url(scheme.toLowerCase(), hostname, port) : undefined;
}
