// The specs that were cut out of CRDs. Each is parsed once, on any core, and then kept.

import type { Cache } from '../../../base/cache';
import { getPath, isRecord, type Data } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { toJsonText } from '../../../base/json';
import { remember } from '../../../base/remember';
import type { Task, Threads } from '../../../base/threads';
import type { KubeObject } from '../../../model/object';
import { formsOfSpec, loadSpec, storeSpec, type SpecForms } from '../../../model/stored-spec';
import { parseDocument } from '../read-output';
import { cutSpecOf, type SpecTexts } from './crd-specs';

/** Gives nothing for text that makes sense only in its place. */
export const specTask: Task<Buffer, SpecForms | undefined> = {
  name: 'CRD spec',
  start: () => (text) => {
    try {
      const spec = getPath(parseDocument(text), [0, 'spec']);
      return isRecord(spec) ? formsOfSpec(spec) : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  },
};

/** Parsed specs by the hash of their text. */
export class Specs {
  private readonly parsed = new Map<string, Data>();
  private readonly remakers = new Map<string, () => Data>();
  private readonly crds = new Map<string, KubeObject>();

  constructor(
    private readonly cache: Cache,
    private readonly threads: Threads,
  ) {}

  get(hash: string): Data | undefined {
    const remake = (): Data => (this.remakers.get(hash) as () => Data)();
    const spec = this.parsed.get(hash) ?? loadSpec(this.cache, `spec ${hash}`, remake);
    if (spec) this.parsed.set(hash, spec);
    return spec;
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
      const forms = results[index]();
      if (forms) this.parsed.set(hash, storeSpec(this.cache, `spec ${hash}`, forms));
    }
  }

  /** `remake` gives the object's spec anew, should the cache turn out to have lost a part of it. */
  canComplete(object: KubeObject, remake: () => Data): boolean {
    const hash = cutSpecOf(object);
    if (hash === undefined) return true;
    this.remakers.set(hash, remake);
    return this.get(hash) !== undefined;
  }

  /** An object with its spec again. Clusters get the same object for the same CRD, so that work on it is done once. */
  completed(object: KubeObject): KubeObject {
    const hash = cutSpecOf(object);
    return hash === undefined
      ? object
      : remember(this.crds, toJsonText(object), () => ({ ...object, spec: this.get(hash) }));
  }
}
