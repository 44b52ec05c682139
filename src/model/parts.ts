// A CRD's spec is most of a cluster's bytes. It never changes and clusters share it, so work on it is done once.
// The same goes, less so, for the `spec` and `data` of other objects: stages that change an object copy only its
// metadata.

import { isRecord, setKey, type Data } from '../base/data';
import { sha256 } from '../base/hash';
import { toJsonText } from '../base/json';
import { oncePerObject, remember } from '../base/remember';
import type { KubeObject } from './object';
import { keptSpec, storedFormOf, type SpecFacts } from './stored-spec';

const derived = oncePerObject((_spec: object) => new Map<string, Data>());

export const jsonOfSpec = oncePerObject(
  (spec: object) => storedFormOf(spec)?.forms().json.toString() ?? toJsonText(spec),
);

/** Equal for specs with the same JSON. It costs nothing for one that was stored. */
export const digestOfSpec = oncePerObject((spec: object) => storedFormOf(spec)?.digest ?? sha256(jsonOfSpec(spec)));

/** Another spec that `make` gives for this one and `key`. That of a stored one is stored too. */
export function derivedSpec(spec: Data, key: string, make: () => Data): Data {
  const origin = storedFormOf(spec);
  return remember(derived(spec), key, () =>
    origin ? keptSpec(origin.cache, `${key} ${origin.digest}`, make) : make(),
  );
}

/** Work on the JSON of an object, in parts. `ofStored` stands in for it on a stored spec. */
export function inJsonParts<T>(
  work: (json: string) => T,
  ofStored: (spec: SpecFacts) => T,
): (object: KubeObject) => T[] {
  const onPart = oncePerObject((part: Data) => {
    const stored = storedFormOf(part);
    return stored ? ofStored(stored) : work(jsonOfSpec(part));
  });
  return (object) => {
    const { head, parts } = split(object);
    return [work(head), ...parts.map(onPart)];
  };
}

/** Equal for objects with the same JSON. */
export const digestOfObject = oncePerObject((object: KubeObject) => {
  const { head, parts } = split(object);
  return sha256(head + parts.map(digestOfSpec).join());
});

/** The JSON of the metadata and of all that is no map, with 0 for each map, and those maps. */
const split = oncePerObject((object: KubeObject): { head: string; parts: Data[] } => {
  const parts: Data[] = [];
  const head: Data = { ...object };
  for (const key of Object.keys(head)) {
    const part = head[key];
    if (key === 'metadata' || !isRecord(part)) continue;
    parts.push(part);
    setKey(head, key, 0);
  }
  return { head: toJsonText(head), parts };
});
