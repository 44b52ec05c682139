// Large files, such as an operator's install.yaml, hardly ever change, and JSON is read several times as fast.

import { EncryptedCache } from '../encrypted-cache';
import { sha256 } from '../hash';
import type { Workspace } from '../workspace';
import { parseYaml, type YamlDocument } from './read';

/** Shorter text is parsed sooner than an entry of the cache is read. */
const MIN_LENGTH = 8 * 1024;

/** As `parseYaml`. */
export function parseYamlOnce(text: string, file: string, workspace: Workspace): YamlDocument[] {
  if (text.length < MIN_LENGTH) return parseYaml(text, file);
  const cache = new EncryptedCache<unknown[]>(workspace, 'manifests');
  const key = sha256(text);
  const known = cache.get(key);
  let parsed: YamlDocument[] | undefined;
  const documents = (): YamlDocument[] => (parsed ??= parseYaml(text, file));
  if (known) return known.map((value, index) => ({ value, locate: (path) => documents()[index].locate(path) }));
  cache.set(
    key,
    documents().map(({ value }) => value),
  );
  return documents();
}
