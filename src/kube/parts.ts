// A CRD's spec is most of a cluster's bytes. It never changes and clusters share it, so work on it is done once.
import { isRecord, type Data } from '../system/data';
import { fromJsonText, toJsonText } from '../system/json';
import { oncePerObject, remember } from '../system/remember';
import { isCrd, type KubeObject } from './object';

const texts = new WeakMap<object, string>();

export function specFromJson(text: string): Data {
  const spec = fromJsonText<Data>(text);
  texts.set(spec, text);
  return spec;
}

/** For an object that is on its way to the output, or a CRD's spec. Neither changes. */
export function jsonOf(part: object): string {
  return remember(texts, part, () => toJsonText(part));
}

/** Work on an object that can be done in parts. A CRD is two: all but its spec, and then the spec. */
export function inParts<T>(work: (part: object) => T, onSpec: (spec: Data) => T = work): (object: KubeObject) => T[] {
  const ofSpec = oncePerObject(onSpec);
  return (object) => (isCrd(object) && isRecord(object.spec) ? [work({ ...object, spec: undefined }), ofSpec(object.spec)] : [work(object)]);
}
