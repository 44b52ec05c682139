import { getPath } from '../base/data';
import { toJsonText } from '../base/json';
import { isBuiltIn } from './kinds';
import { groupKindOf, groupOf, withMetadata, type KubeObject, type Resource } from './object';

export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
export const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';
export const HOOK = 'argocd.argoproj.io/hook';
/** Leaves an object's health out of its Application's. */
export const IGNORE_HEALTH = 'argocd.argoproj.io/ignore-healthcheck';
/** On an Application: `sync` or `health`. The root waits for no more than that, and only for some minutes. */
export const AWAIT = 'argosmith/await';
export const HELM_HOOK = 'helm.sh/hook';

/** The wave of whatever nothing waits for. */
export const LAST_WAVE = 9999;

const HOLDS_DATA = new Set([
  'Namespace',
  'PersistentVolumeClaim',
  'PersistentVolume',
  'Secret',
  'CustomResourceDefinition.apiextensions.k8s.io',
]);
const STORAGE_FIELD =
  /[{,]"(storage|storageClass(Name)?|persistence|persistentVolumeClaim|\w*[vV]olumeClaim(Spec|Templates?))":/;

export function annotate(resource: Resource, key: string, value: string): Resource {
  return withMetadata(resource, { annotations: { ...resource.object.metadata.annotations, [key]: value } });
}

/** A wave that the user set stays. */
export function inWave(resource: Resource, wave: number): Resource {
  return wave === 0 || resource.object.metadata.annotations?.[SYNC_WAVE] !== undefined
    ? resource
    : annotate(resource, SYNC_WAVE, String(wave));
}

/** The items of a comma-separated annotation. */
export function optionsOf(object: KubeObject, key: string): string[] {
  return String(object.metadata.annotations?.[key] ?? '')
    .split(',')
    .map((option) => option.trim())
    .filter(Boolean);
}

/** Argo CD runs a hook during a sync, and neither compares nor prunes it. */
export function isHook(object: KubeObject): boolean {
  return [HOOK, HELM_HOOK].some((key) => optionsOf(object, key).some((type) => type !== 'crd-install'));
}

/** Adds to a comma-separated annotation. An option that the user set, to whatever value, stays. */
export function withOptions(resource: Resource, key: string, options: readonly string[]): Resource {
  const own = optionsOf(resource.object, key);
  const added = options.filter((option) => !own.some((other) => other.split('=')[0] === option.split('=')[0]));
  return annotate(resource, key, [...own, ...added].join(','));
}

/** Argo CD neither prunes nor cascade-deletes it, and one that is left behind does not keep its app out of sync. */
export function protect(resource: Resource): Resource {
  return withOptions(withOptions(resource, SYNC_OPTIONS, ['Prune=false', 'Delete=false']), COMPARE_OPTIONS, [
    'IgnoreExtraneous',
  ]);
}

export function protectData(resource: Resource): Resource {
  return HOLDS_DATA.has(groupKindOf(resource.object)) || ownsClaims(resource.object) ? protect(resource) : resource;
}

/**
 * Deleting it would delete volume claims. For an operator's object, such as a database, the names of its fields are the
 * only sign.
 */
function ownsClaims(object: KubeObject): boolean {
  if (isBuiltIn(object))
    return getPath(object, ['spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted']) === 'Delete';
  return groupOf(object) !== 'argoproj.io' && STORAGE_FIELD.test(toJsonText(object.spec ?? null));
}
