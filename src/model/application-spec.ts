import { deepMerge, isRecord, type Data } from '../base/data';

export const ARGO_API_VERSION = 'argoproj.io/v1alpha1';
export const IN_CLUSTER = 'https://kubernetes.default.svc';
/** With it, deleting an Application deletes what it deployed. */
export const RESOURCES_FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/** About eight minutes, during which a fix has to wait. */
export const RETRY = { limit: 10, backoff: { duration: '5s', factor: 2, maxDuration: '1m' } };

const SYNC_POLICY = { automated: { prune: true, selfHeal: true }, retry: RETRY };

/**
 * An Application's spec: automatic sync into `namespace` of this cluster, with each of `layers` merged over that.
 * `null` removes a field. The layout fills in the project.
 */
export function applicationSpec(namespace: string | undefined, ...layers: readonly (object | undefined)[]): Data {
  const spec = deepMerge({ destination: { namespace }, syncPolicy: SYNC_POLICY }, ...layers);
  if (isRecord(spec.destination) && !spec.destination.name) spec.destination.server ??= IN_CLUSTER;
  dropNulls(spec);
  if (!isRecord(spec.syncPolicy)) return spec;
  dropNulls(spec.syncPolicy);
  // Argo CD removes an empty policy, and the root Application would never be synced.
  if (Object.values(spec.syncPolicy).flat().length === 0) delete spec.syncPolicy;
  return spec;
}

/** Not deep: a null in Helm values means something. */
function dropNulls(record: Data): void {
  for (const key of Object.keys(record)) if (record[key] === null) delete record[key];
}
