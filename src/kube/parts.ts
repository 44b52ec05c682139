import { isRecord } from '../system/data';
import { isCrd, type KubeObject } from './object';

/** `compute`, run once for each object that it is given. Those objects must never change. */
export function oncePerObject<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const results = new WeakMap<K, T>();
  return (key) => (results.has(key) ? results : results.set(key, compute(key))).get(key) as T;
}

/**
 * Work on an object that can be done in parts. A CRD's spec is a part of its own, given to `onSpec` as `{ spec }`:
 * it is most of a cluster's bytes, and clusters share it, so it is worked on once.
 */
export function inParts<T>(work: (part: object) => T, onSpec = work): (object: KubeObject) => T[] {
  const ofSpec = oncePerObject((spec: object) => onSpec({ spec }));
  return (object) => (isCrd(object) && isRecord(object.spec) ? [work({ ...object, spec: undefined }), ofSpec(object.spec)] : [work(object)]);
}
