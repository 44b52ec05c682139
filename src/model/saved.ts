// Objects that were saved with `kubectl get`.

import { isRecord, type Data } from '../base/data';
import type { KubeObject } from './object';

export const SERVER_FIELDS = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields', 'selfLink'];
/** It repeats the whole object, a Secret's data too. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const SERVER_ANNOTATIONS =
  /^(?:deployment\.kubernetes\.io\/revision|deprecated\.daemonset\.template\.generation|argocd\.argoproj\.io\/tracking-id|pv\.kubernetes\.io\/b(?:ind-completed|ound-by-controller))$/;

/** The object without what the server added to it, which another cluster would refuse or act on. */
export function withoutServerFields(object: KubeObject): KubeObject {
  const { metadata, status: _status, ...rest } = object;
  const isSaved = Boolean(metadata.uid || metadata.resourceVersion);
  if (!isSaved && metadata.annotations?.[LAST_APPLIED] === undefined) return object;

  // An owner is named by its uid, so on another cluster the garbage collector would delete the object.
  const own = without(
    metadata,
    (key) => [...SERVER_FIELDS, 'annotations'].includes(key) || (isSaved && key === 'ownerReferences'),
  );
  const annotations = without(
    metadata.annotations ?? {},
    (key) => key === LAST_APPLIED || SERVER_ANNOTATIONS.test(key),
  );
  if (Object.keys(annotations).length > 0) own.annotations = annotations;
  const clean = { ...rest, metadata: own } as KubeObject;
  if (isSaved && hasGivenAddress(object))
    clean.spec = without(object.spec as Data, (key) => key === 'clusterIP' || key === 'clusterIPs');
  return clean;
}

/** The server picked it, unless the Service is headless or what was last applied asks for one. */
function hasGivenAddress({ apiVersion, kind, metadata, spec }: KubeObject): boolean {
  const isAsked = String(metadata.annotations?.[LAST_APPLIED]).includes('"clusterIP"');
  return apiVersion === 'v1' && kind === 'Service' && isRecord(spec) && spec.clusterIP !== 'None' && !isAsked;
}

function without(record: Data, isDropped: (key: string) => boolean): Data {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !isDropped(key)));
}
