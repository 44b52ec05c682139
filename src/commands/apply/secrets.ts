// What `argosmith apply` does about a Secret that the cluster has already.

import { join } from 'node:path';
import { readIfPresent } from '../../base/files';
import type { DeliveredSecret, OutputFile } from '../../model/files';
import type { KubeObject } from '../../model/object';
import { MANAGED, SEALED_SECRET } from '../../model/sealing';
import { contentOf, withContent } from '../../secrets/content';
import { objectsIn } from '../diff/files';

/** Keys whose live value argosmith never made, so that replacing it could lock someone out for good. */
export interface Kept {
  readonly secret: KubeObject;
  readonly keys: readonly string[];
}

export function foreignKeys(secret: DeliveredSecret, live: KubeObject | undefined): string[] {
  const wanted = secret.values();
  return [...(live ? contentOf(live) : [])]
    .filter(
      ([key, bytes]) => wanted.get(key) !== undefined && wanted.get(key) !== bytes && secret.isForeign(key, bytes),
    )
    .map(([key]) => key);
}

/**
 * The objects of a local file, in which `held` keys and those that are not available here keep their live value.
 * Undefined if a key has no value anywhere.
 */
export function localObjects(
  { path, content, secret, resources }: OutputFile,
  folder: string,
  live: KubeObject | undefined,
  held: readonly string[],
): KubeObject[] | undefined {
  // The link leads to a file of an earlier run only while that is current.
  const [earlier] = content === undefined ? objectsIn(String(readIfPresent(join(folder, path)) ?? ''), path) : [];
  const [onDisk, inCluster] = [earlier, live].map((object) => (object ? contentOf(object) : new Map<string, string>()));
  const merged = new Map<string, string>();
  let isWhole = true;
  for (const [key, value] of secret?.values() ?? []) {
    const own = value ?? onDisk.get(key);
    // Without the key of the state, there is no telling whether the live value is one of ours.
    const isUnsure = value === undefined && secret?.isForeign(key, inCluster.get(key) ?? '');
    const chosen = held.includes(key) || isUnsure ? (inCluster.get(key) ?? own) : (own ?? inCluster.get(key));
    if (chosen === undefined) return undefined;
    isWhole &&= own === chosen || held.includes(key);
    merged.set(key, chosen);
  }
  // The rest of the file tells pods that the Secret has changed.
  return [
    withContent(resources[0].object, merged),
    ...(isWhole ? resources.slice(1).map((resource) => resource.object) : []),
  ];
}

export function isSealed({ secret, resources }: OutputFile): boolean {
  return secret !== undefined && resources[0].object.kind === SEALED_SECRET.kind;
}

/** The controller leaves alone a Secret that it did not make, until that has this annotation. */
export function needsHandover(live: KubeObject | undefined): boolean {
  const owners = (live?.metadata.ownerReferences ?? []) as readonly { kind: string }[];
  const isOwned = owners.some(({ kind }) => kind === SEALED_SECRET.kind);
  return live !== undefined && !isOwned && live.metadata.annotations?.[MANAGED] !== 'true';
}
