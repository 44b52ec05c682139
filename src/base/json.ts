import { isRecord } from './data';

const BIGINT = '\u0000bigint';

/** `JSON.stringify` for our own use (hashes, caches, sizes): integers past 2^53 are bigints, which JSON refuses. */
export function toJsonText(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, (_key, item: unknown) =>
      typeof item === 'bigint' ? { [BIGINT]: String(item) } : item,
    );
  }
}

export function fromJsonText<T>(text: string): T {
  if (!text.includes(JSON.stringify(BIGINT))) return JSON.parse(text) as T;
  return JSON.parse(text, (_key, item: unknown) =>
    isRecord(item) && BIGINT in item ? BigInt(item[BIGINT] as string) : item,
  ) as T;
}

/** Bytes as Go writes JSON, which spends six on each of < > &. */
export function goJsonSize(text: string): number {
  return Buffer.byteLength(text) + 5 * (text.match(/[<>&]/g)?.length ?? 0);
}
