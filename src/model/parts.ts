// A CRD's spec is most of a cluster's bytes. It never changes and clusters share it, so work on it is done once.
// The same goes, less so, for the `spec` and `data` of other objects: stages that change an object copy only its
// metadata.

import type { Cache } from '../base/cache';
import { getPath, isRecord, setKey, withSortedKeys, type Data } from '../base/data';
import { sha256 } from '../base/hash';
import { fromJsonText, goJsonSize, toJsonText } from '../base/json';
import { oncePerObject, remember } from '../base/remember';
import { parseYaml } from '../base/yaml/read';
import { toYaml } from '../base/yaml/write';
import type { KubeObject } from './object';

/** What each run needs of a spec, so that a later one makes none of it. */
export interface StoredSpec {
  /** As `digestOfSpec`. */
  readonly digest: string;
  /** As JSON, with null for the schema of each version. */
  readonly head: string;
  /** As `goJsonSize`. */
  readonly size: number;
  /** The bytes of `toYaml({ spec })`. */
  readonly yaml: Buffer;
}

/** Few runs need the JSON, so it is kept apart. */
export interface SpecForms {
  readonly stored: StoredSpec;
  readonly json: string;
}

type Origin = StoredSpec & { readonly cache: Cache; json?: string };

const origins = new WeakMap<object, Origin>();
const derived = oncePerObject((_spec: object) => new Map<string, Data>());

/** Its keys are sorted, so that the very same JSON can be made again from the YAML. */
export function formsOfSpec(given: Data): SpecForms {
  const spec = withSortedKeys(given);
  const json = toJsonText(spec);
  const withoutSchema = (version: unknown): unknown => (hasSchema(version) ? { ...version, schema: null } : version);
  const head = Array.isArray(spec.versions) ? { ...spec, versions: spec.versions.map(withoutSchema) } : spec;
  const yaml = Buffer.from(toYaml({ spec }));
  return { json, stored: { digest: sha256(json), head: toJsonText(head), size: goJsonSize(json), yaml } };
}

export function storeSpec(cache: Cache, key: string, { stored, json }: SpecForms): Data {
  cache.setValue(key, stored);
  cache.set(`json ${stored.digest}`, json);
  return specOf({ ...stored, cache, json });
}

export function loadSpec(cache: Cache, key: string): Data | undefined {
  const stored = cache.getValue<StoredSpec>(key);
  return stored && specOf({ ...stored, cache });
}

/** The spec that `make` gives, which a later run has from the cache. It must hold nothing of the user's. */
export function keptSpec(cache: Cache, key: string, make: () => Data): Data {
  return loadSpec(cache, key) ?? storeSpec(cache, key, formsOfSpec(make()));
}

/** Its schemas are parsed when one is first read, which for most is never. */
function specOf(origin: Origin): Data {
  const spec = fromJsonText<Data>(origin.head);
  let whole: Data | undefined;
  for (const [index, version] of (Array.isArray(spec.versions) ? spec.versions : []).entries()) {
    const get = (): unknown => getPath((whole ??= fromJsonText(jsonOf(origin))), ['versions', index, 'schema']);
    if (hasSchema(version)) Object.defineProperty(version, 'schema', { get });
  }
  origins.set(spec, origin);
  return spec;
}

function jsonOf(origin: Origin): string {
  const fromYaml = (): string =>
    toJsonText(withSortedKeys(getPath(parseYaml(origin.yaml.toString(), ''), [0, 'value', 'spec'])));
  return (origin.json ??= origin.cache.text(`json ${origin.digest}`, fromYaml));
}

export const jsonOfSpec = oncePerObject((spec: object) => {
  const origin = origins.get(spec);
  return origin ? jsonOf(origin) : toJsonText(spec);
});

/** Equal for specs with the same JSON. It costs nothing for one that was stored. */
export const digestOfSpec = oncePerObject((spec: object) => origins.get(spec)?.digest ?? sha256(jsonOfSpec(spec)));

/** Undefined unless it was stored. */
export function storedFormOf(spec: unknown): StoredSpec | undefined {
  return origins.get(spec as object);
}

/** Another spec that `make` gives for this one and `key`. That of a stored one is stored too. */
export function derivedSpec(spec: Data, key: string, make: () => Data): Data {
  const origin = origins.get(spec);
  return remember(derived(spec), key, () =>
    origin ? keptSpec(origin.cache, `${key} ${origin.digest}`, make) : make(),
  );
}

/** Work on the JSON of an object, in parts. `ofStored` stands in for it on a stored spec. */
export function inJsonParts<T>(
  work: (json: string) => T,
  ofStored: (spec: StoredSpec) => T,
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
function split(object: KubeObject): { head: string; parts: Data[] } {
  const parts: Data[] = [];
  const head: Data = { ...object };
  for (const key of Object.keys(head)) {
    const part = head[key];
    if (key === 'metadata' || !isRecord(part)) continue;
    parts.push(part);
    setKey(head, key, 0);
  }
  return { head: toJsonText(head), parts };
}

function hasSchema(version: unknown): version is Data {
  return isRecord(version) && Object.hasOwn(version, 'schema');
}
