// Argo CD retries a failed sync with the commit and the source that it began with, and starts no other meanwhile.
// After the last retry it leaves that commit alone for good. So retries must be many, but must end.

import { isDeepStrictEqual } from 'node:util';
import { deepMerge, getPath } from '../base/data';
import { RETRY } from '../model/application-spec';
import { isCrd, type KubeObject, type Resource } from '../model/object';
import type { ClusterModel } from '../model/units';

/** About half an hour, each try with the latest commit. */
const RETRY_WITH_REFRESH = { ...RETRY, limit: 30, refresh: true };

const RETRY_PATH = ['spec', 'syncPolicy', 'retry'];

/** An older Argo CD would refuse the field, so its CRD must be known to have it. */
export function canRetryWithRefresh({ units, knownCrds }: ClusterModel): boolean {
  const crd = [...units.flatMap(({ resources }) => resources), ...knownCrds].find(
    ({ object }) => isCrd(object) && object.metadata.name === 'applications.argoproj.io',
  );
  const schema = getPath(crd?.object, ['spec', 'versions', 0, 'schema', 'openAPIV3Schema']);
  return (
    getPath(
      schema,
      [...RETRY_PATH, 'refresh'].flatMap((key) => ['properties', key]),
    ) !== undefined
  );
}

/** For an Application that follows the output folder. A retry that the user changed stays. */
export function withRefresh(application: Resource): Resource {
  if (!isDeepStrictEqual(getPath(application.object, RETRY_PATH), RETRY)) return application;
  return {
    ...application,
    object: deepMerge(application.object, { spec: { syncPolicy: { retry: RETRY_WITH_REFRESH } } }) as KubeObject,
  };
}
