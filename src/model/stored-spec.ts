// The spec of a CRD in the cache. It is most of a cluster's bytes and hardly ever changes, so most runs read only a few
// facts about it.

import type { Cache } from '../base/cache';
import { getPath, isRecord, type Data } from '../base/data';
import { sha256 } from '../base/hash';
import { fromJsonText, goJsonSize, toJsonText } from '../base/json';
import { toYaml } from '../base/yaml/write';

export interface SpecFacts {
  /** Of its JSON. */
  readonly digest: string;
  /** As JSON, with null for the schema of each version. */
  readonly head: string;
  /** As `goJsonSize`. */
  readonly size: number;
  readonly yamlDigest: string;
  readonly yamlLength: number;
}

export interface SpecForms {
  readonly facts: SpecFacts;
  readonly json: Buffer;
  /** Of `{ spec }`. */
  readonly yaml: Buffer;
}

export interface StoredSpec extends SpecFacts {
  /** Where it is kept. */
  readonly cache: Cache;
  /** Read on first use. */
  forms(): SpecForms;
}

const stored = new WeakMap<object, StoredSpec>();

export function formsOfSpec(spec: Data): SpecForms {
  const text = toJsonText(spec);
  const [json, yaml] = [Buffer.from(text), Buffer.from(toYaml({ spec }))];
  const withoutSchema = (version: unknown): unknown => (hasSchema(version) ? { ...version, schema: null } : version);
  const head = Array.isArray(spec.versions) ? { ...spec, versions: spec.versions.map(withoutSchema) } : spec;
  const facts = {
    digest: sha256(json),
    head: toJsonText(head),
    size: goJsonSize(text),
    yamlDigest: sha256(yaml),
    yamlLength: yaml.length,
  };
  return { facts, json, yaml };
}

export function storeSpec(cache: Cache, key: string, forms: SpecForms): Data {
  cache.setValue(`forms ${forms.facts.digest}`, forms);
  cache.set(key, JSON.stringify(forms.facts));
  return specOf(forms.facts, cache, () => forms);
}

/** `remake` is for when the cache has the facts and has lost the rest. */
export function loadSpec(cache: Cache, key: string, remake: () => Data): Data | undefined {
  const entry = cache.get(key);
  if (!entry) return undefined;
  const facts = JSON.parse(entry.toString()) as SpecFacts;
  let forms: SpecForms | undefined;
  return specOf(facts, cache, () => (forms ??= cache.value(`forms ${facts.digest}`, () => formsOfSpec(remake()))));
}

/** The spec that `make` gives, which a later run has from the cache. It must hold nothing of the user's. */
export function keptSpec(cache: Cache, key: string, make: () => Data): Data {
  return loadSpec(cache, key, make) ?? storeSpec(cache, key, formsOfSpec(make()));
}

/** Undefined for a spec that did not come from this module. */
export function storedFormOf(spec: unknown): StoredSpec | undefined {
  return stored.get(spec as object);
}

/** Its schemas are parsed when one is first read, which for most is never. */
function specOf(facts: SpecFacts, cache: Cache, forms: () => SpecForms): Data {
  const spec = fromJsonText<Data>(facts.head);
  let whole: Data | undefined;
  for (const [index, version] of (Array.isArray(spec.versions) ? spec.versions : []).entries()) {
    const get = (): unknown =>
      getPath((whole ??= fromJsonText(forms().json.toString())), ['versions', index, 'schema']);
    if (hasSchema(version)) Object.defineProperty(version, 'schema', { get });
  }
  stored.set(spec, { cache, forms, ...facts });
  return spec;
}

function hasSchema(version: unknown): version is Data {
  return isRecord(version) && Object.hasOwn(version, 'schema');
}
