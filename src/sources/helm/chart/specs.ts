// The specs that were cut out of CRDs. Each is parsed once, on any core, and then kept.

import type { Cache } from '../../../base/cache';
import { getPath, isRecord, type Data } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { toJsonText } from '../../../base/json';
import { remember } from '../../../base/remember';
import type { Task, Threads } from '../../../base/threads';
import type { KubeObject } from '../../../model/object';
import { fromStoredSpec, toStoredSpec, type StoredSpec } from '../../../model/parts';
import { parseDocument } from '../read-output';
import { cutSpecOf, type SpecTexts } from './crd-specs';

/** Gives nothing for text that makes sense only in its place. */
export const specTask: Task<Buffer, StoredSpec | undefined> = {
  name: 'CRD spec',
  start: () => (text) => {
    try {
      const spec = getPath(parseDocument(text), [0, 'spec']);
      return isRecord(spec) ? toStoredSpec(spec) : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  },
};

/** Parsed specs by the hash of their text. */
export class Specs {
  private readonly parsed = new Map<string, Data>();
  private readonly crds = new Map<string, KubeObject>();

  constructor(
    private readonly cache: Cache,
    private readonly threads: Threads,
  ) {}

  get(hash: string): Data | undefined {
    const stored = this.parsed.has(hash) ? undefined : this.cache.getValue<StoredSpec>(`spec ${hash}`);
    if (stored) this.take(hash, stored);
    return this.parsed.get(hash);
  }

  add(texts: readonly SpecTexts[]): void {
    const missing = [...new Map(texts.flatMap((some) => [...some]))]
      .filter(([hash]) => !this.get(hash))
      .sort(([, a], [, b]) => b.length - a.length);
    const results = this.threads.map(
      specTask,
      missing.map(([, text]) => text),
    );
    for (const [index, [hash]] of missing.entries()) {
      const stored = results[index]();
      if (!stored) continue;
      this.take(hash, stored);
      this.cache.setValue(`spec ${hash}`, stored);
    }
  }

  canComplete(object: KubeObject): boolean {
    const hash = cutSpecOf(object);
    return hash === undefined || this.get(hash) !== undefined;
  }

  /** An object with its spec again. Clusters get the same object for the same CRD, so that work on it is done once. */
  completed(object: KubeObject): KubeObject {
    const hash = cutSpecOf(object);
    return hash === undefined
      ? object
      : remember(this.crds, toJsonText(object), () => ({ ...object, spec: this.get(hash) }));
  }

  private take(hash: string, stored: StoredSpec): void {
    this.parsed.set(
      hash,
      fromStoredSpec(stored, (key, make) => this.cache.value(key, make)),
    );
  }
}
