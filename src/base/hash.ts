import { createHash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Of files by name. With each name goes the length, so that no two sets of files run together alike. */
export function sha256OfFiles(files: Iterable<readonly [name: string, bytes: Uint8Array]>): string {
  const hash = createHash('sha256');
  for (const [name, bytes] of files) hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  return hash.digest('hex');
}

/** Enough of a hash to tell names apart. */
export function shortHash(content: string): string {
  return sha256(content).slice(0, 10);
}
