// helm downloads what a values.schema.json refers to on each render, which fails offline and can change any day.

import { isRecord } from '../../../base/data';

const REMOTE = /^https?:\/\//;

/** The schema, taking any value where it refers to another document on the web. Undefined if it can stay as it is. */
export function withoutRemoteRefs(bytes: Buffer | undefined): string | undefined {
  const text = bytes?.toString() ?? '';
  if (!/"\$ref"\s*:\s*"https?:/.test(text)) return undefined;
  const own = new Set<string>();
  try {
    const schema: unknown = JSON.parse(text, (key, value: unknown) => {
      if ((key === '$id' || key === 'id') && typeof value === 'string') own.add(documentOf(value));
      return value;
    });
    const isRemote = (ref: unknown): boolean =>
      typeof ref === 'string' && REMOTE.test(ref) && !own.has(documentOf(ref));
    return JSON.stringify(schema, (_key, value: unknown) =>
      isRecord(value) && isRemote(value.$ref) ? { ...value, $ref: undefined } : value,
    );
  } catch {
    // It is for helm to say what is wrong with it.
    return undefined;
  }
}

function documentOf(reference: string): string {
  return reference.split('#')[0];
}
