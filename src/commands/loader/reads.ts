// Which files a run reads. main.ts and its libraries read as they please, so only node:fs itself can tell.

import fs from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** `scratch` is a temporary folder that the process made for itself. */
export type Use = 'read' | 'listed' | 'scratch';

const FUNCTIONS: Readonly<Record<Use, readonly string[]>> = {
  read: ['readFile', 'readFileSync', 'createReadStream', 'existsSync', 'access', 'accessSync'],
  listed: ['readdir', 'readdirSync', 'opendir', 'opendirSync'],
  scratch: ['mkdtempSync'],
};

/** Calls `onUse` for each path that this process reads, looks for or lists from now on, until the result is called. */
export function observeReads(onUse: (path: string, use: Use) => void): () => void {
  const observed = (original: Function, use: Use): Function =>
    new Proxy(original, {
      apply(target, self, args: unknown[]): unknown {
        const path = args[0] instanceof URL ? fileURLToPath(args[0]) : args[0];
        if (use !== 'scratch' && typeof path === 'string') onUse(resolve(path), use);
        const result: unknown = Reflect.apply(target, self, args);
        if (use === 'scratch') onUse(resolve(String(result)), use);
        return result;
      },
    });
  const originals: (() => void)[] = [];
  for (const module of [fs, fs.promises] as unknown as Record<string, Function>[]) {
    for (const [use, names] of Object.entries(FUNCTIONS)) {
      for (const name of names.filter((one) => one in module)) {
        const original = module[name];
        module[name] = observed(original, use as Use);
        originals.push(() => (module[name] = original));
      }
    }
  }
  return () => originals.splice(0).forEach((restore) => restore());
}
