// A CRD's spec is most of a cluster's bytes. It never changes and clusters share it, so work on it is done once.

import { getPath, isRecord, type Data } from '../base/data';
import { sha256 } from '../base/hash';
import { fromJsonText, toJsonText } from '../base/json';
import { oncePerObject } from '../base/remember';
import { toYaml } from '../base/yaml/write';
import { isCrd, type KubeObject } from './object';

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

/** Work on an object that can be done in parts. A CRD is two: all but its spec, and then the spec. */
export function inParts<T>(work: (part: object) => T, onSpec: (spec: Data) => T): (object: KubeObject) => T[] {
  const ofSpec = oncePerObject(onSpec);
  return (object) =>
    isCrd(object) && isRecord(object.spec)
      ? [work({ ...object, spec: undefined }), ofSpec(object.spec)]
      : [work(object)];
}

/** The same for work on JSON. With a `name`, the result for a spec is kept as by `keptForSpec`. */
export function inJsonParts<T>(work: (json: string) => T, name?: string): (object: KubeObject) => T[] {
  const onSpec = (spec: Data): T => work(jsonOfSpec(spec));
  return inParts((part) => work(toJsonText(part)), name ? keptForSpec(name, onSpec) : onSpec);
}

function hasSchema(version: unknown): version is Data {
  return isRecord(version) && Object.hasOwn(version, 'schema');
}
