// A CRD's spec is most of a cluster's bytes. It never changes and clusters share it, so work on it is done once.
// The same goes, less so, for the `spec` and `data` of other objects: stages that change an object copy only its
// metadata.

import { getPath, isRecord, setKey, type Data } from '../base/data';
import { sha256 } from '../base/hash';
import { fromJsonText, toJsonText } from '../base/json';
import { oncePerObject, remember } from '../base/remember';
import { toYaml } from '../base/yaml/write';
import type { KubeObject } from './object';

/** A spec in the forms that a run needs of it, so that a later run makes none of them. */
export interface StoredSpec {
  /** As `digestOfSpec`. */
  readonly digest: string;
  /** As JSON, with null for the schema of each version. */
  readonly head: string;
  readonly json: Buffer;
  readonly yaml: Buffer;
}

/** Gives what `make` gave for this key in an earlier run, if that was kept. */
export type Recall = <T>(key: string, make: () => T) => T;

const origins = new WeakMap<object, StoredSpec & { readonly recall: Recall }>();
const derived = oncePerObject((_spec: object) => new Map<string, Data>());

export function toStoredSpec(spec: Data): StoredSpec {
  const json = Buffer.from(toJsonText(spec));
  const withoutSchema = (version: unknown): unknown => (hasSchema(version) ? { ...version, schema: null } : version);
  const head = Array.isArray(spec.versions) ? { ...spec, versions: spec.versions.map(withoutSchema) } : spec;
  return { digest: sha256(json), head: toJsonText(head), json, yaml: Buffer.from(toYaml({ spec })) };
}

/** Its schemas are parsed when one is first read, which for most is never. */
export function fromStoredSpec(stored: StoredSpec, recall: Recall): Data {
  const spec = fromJsonText<Data>(stored.head);
  let whole: Data | undefined;
  for (const [index, version] of (Array.isArray(spec.versions) ? spec.versions : []).entries()) {
    const get = (): unknown => getPath((whole ??= fromJsonText(stored.json.toString())), ['versions', index, 'schema']);
    if (hasSchema(version)) Object.defineProperty(version, 'schema', { get });
  }
  origins.set(spec, { ...stored, recall });
  return spec;
}

export const jsonOfSpec = oncePerObject((spec: object) => origins.get(spec)?.json.toString() ?? toJsonText(spec));

/** Equal for specs with the same JSON. It costs nothing for one that was stored. */
export const digestOfSpec = oncePerObject((spec: object) => origins.get(spec)?.digest ?? sha256(jsonOfSpec(spec)));

/** The bytes of `toYaml({ spec })`, if it was stored. */
export function storedYamlOf(spec: object): Buffer | undefined {
  return origins.get(spec)?.yaml;
}

/** `compute`, run once for each spec. For a stored one the result, which must be plain data, is kept between runs. */
export function keptForSpec<T>(name: string, compute: (spec: Data) => T): (spec: Data) => T {
  return oncePerObject((spec: Data) => {
    const origin = origins.get(spec);
    return origin ? origin.recall(`${name} ${origin.digest}`, () => compute(spec)) : compute(spec);
  });
}

/** Another spec that `make` gives for this one and `key`. That of a stored one is stored too. */
export function derivedSpec(spec: Data, key: string, make: () => Data): Data {
  const origin = origins.get(spec);
  return remember(derived(spec), key, () => {
    if (!origin) return make();
    const stored = origin.recall(`${key} ${origin.digest}`, () => toStoredSpec(make()));
    return fromStoredSpec(stored, origin.recall);
  });
}

/** Work on the JSON of an object, in parts. Under `name`, the result for a stored spec is kept between runs. */
export function inJsonParts<T>(work: (json: string) => T, name: string): (object: KubeObject) => T[] {
  const onPart = keptForSpec(name, (part) => work(jsonOfSpec(part)));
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
