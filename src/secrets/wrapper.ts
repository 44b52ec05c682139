// An object that stands in git for a Secret, and from which a controller makes it.

import type { Data } from '../base/data';
import { SYNC_OPTIONS, optionsOf } from '../model/annotations';
import type { KubeObject, ObjectMetadata } from '../model/object';

/** These say when and how an object is applied or checked, so they go to the object that is. */
const ON_WRAPPER = /^(argocd\.argoproj\.io\/(sync-wave|hook)|helm\.sh\/hook|argosmith\b)/;

export interface SplitMetadata {
  readonly wrapper: ObjectMetadata;
  readonly template: Pick<ObjectMetadata, 'labels' | 'annotations' | 'finalizers'>;
  /** The user asked Argo CD to delete the Secret when it leaves git. Otherwise only the wrapper goes. */
  readonly isPruned: boolean;
}

export function splitMetadata(secret: KubeObject): SplitMetadata {
  const { name, namespace, labels, annotations = {}, finalizers } = secret.metadata;
  const pick = (isOnWrapper: boolean): Record<string, string> | undefined => {
    const entries = Object.entries(annotations).filter(([key]) => ON_WRAPPER.test(key) === isOnWrapper);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return {
    wrapper: { name, namespace, labels, annotations: pick(true) },
    template: { labels, annotations: pick(false), finalizers },
    isPruned: optionsOf(secret, SYNC_OPTIONS).some((option) => /^(Prune|Delete)=(?!false)/.test(option)),
  };
}

/** Without the fields that are undefined, as if it had been read from YAML. */
export function defined<T extends Data>(object: T): T {
  return JSON.parse(JSON.stringify(object)) as T;
}
