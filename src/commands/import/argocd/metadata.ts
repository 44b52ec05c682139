// What of an object's metadata is the user's, and what Argo CD, Helm or kubectl put there.

import type { KubeObject } from '../../../model/object';
import { unlessEmpty } from '../statements';
import { listAt, mapAt, mapsAt, textAt } from './model';

export const TRACKING_ANNOTATION = 'argocd.argoproj.io/tracking-id';
/** Argo CD 2 tracks by label: its own default, and that of its Helm chart. */
export const TRACKING_LABELS = ['app.kubernetes.io/instance', 'argocd.argoproj.io/instance'];

const FOREIGN_ANNOTATION =
  /^(?:kubectl\.kubernetes\.io\/|meta\.helm\.sh\/|notified\.notifications\.|argocd\.argoproj\.io\/(?:tracking-id|refresh|hydrate|installation-id)$)/;

export interface OwnMetadata {
  readonly labels?: Record<string, string>;
  readonly annotations?: Record<string, string>;
  readonly finalizers: string[];
}

export function ownMetadataOf({ metadata }: KubeObject): OwnMetadata {
  const without = (field: string, isForeign: (key: string) => boolean): Record<string, string> | undefined => {
    const entries = Object.entries(mapAt(metadata, field)).filter(([key]) => !isForeign(key));
    return unlessEmpty(Object.fromEntries(entries.map(([key, value]) => [key, String(value ?? '')])));
  };
  return {
    labels: without('labels', (key) => TRACKING_LABELS.includes(key)),
    annotations: without('annotations', (key) => FOREIGN_ANNOTATION.test(key)),
    // The controller adds and removes those for hooks itself.
    finalizers: listAt(metadata, 'finalizers')
      .map(String)
      .filter((name) => !/^(pre|post)-delete-/.test(name)),
  };
}

/** What a live object says of the Application or ApplicationSet that makes it. A label may mean something else. */
export function makerOf(object: KubeObject): { kind: string; name: string; isCertain: boolean } | undefined {
  const { metadata } = object;
  const [owner] = mapsAt(metadata, 'ownerReferences');
  if (owner) return { kind: textAt(owner, 'kind'), name: textAt(owner, 'name'), isCertain: true };
  const [tracker, tracked = ''] = textAt(metadata, 'annotations', TRACKING_ANNOTATION).split(/:(.*)/);
  // A copy of another object's annotation tracks nothing.
  if (tracked.endsWith(`/${metadata.name}`))
    return { kind: 'Application', name: tracker.replace(/^.*_/, ''), isCertain: true };
  const label = TRACKING_LABELS.map((key) => textAt(metadata, 'labels', key)).findLast(Boolean);
  return label && metadata.uid ? { kind: 'Application', name: label, isCertain: false } : undefined;
}
