// A CRD's spec is most of a cluster's bytes. It never changes and clusters share it, so work on it is done once.

import { isRecord, type Data } from '../base/data';
import { fromJsonText, toJsonText } from '../base/json';
import { oncePerObject, remember } from '../base/remember';
import { isCrd, type KubeObject } from './object';

const specTexts = new WeakMap<object, string>();

export function specFromJson(text: string): unknown {
  const spec = fromJsonText<unknown>(text);
  if (isRecord(spec)) specTexts.set(spec, text);
  return spec;
}

export function jsonOfSpec(spec: object): string {
  return remember(specTexts, spec, () => toJsonText(spec));
}

/** Work on an object that can be done in parts. A CRD is two: all but its spec, and then the spec. */
export function inParts<T>(work: (part: object) => T, onSpec: (spec: Data) => T): (object: KubeObject) => T[] {
  const ofSpec = oncePerObject(onSpec);
  return (object) =>
    isCrd(object) && isRecord(object.spec)
      ? [work({ ...object, spec: undefined }), ofSpec(object.spec)]
      : [work(object)];
}

/** The same for work on JSON. */
export function inJsonParts<T>(work: (json: string) => T): (object: KubeObject) => T[] {
  return inParts(
    (part) => work(toJsonText(part)),
    (spec) => work(jsonOfSpec(spec)),
  );
}
