import { Cache } from '../base/cache';
import type { Data } from '../base/data';
import type { Workspace } from '../base/workspace';
import type { KubeObject } from './object';
import { keptSpec } from './stored-spec';

/** CRDs that come with argosmith. Their specs are stored like those of a Helm chart, so most runs do not `read`. */
export function keptCrds(workspace: Workspace, key: string, read: () => KubeObject[]): KubeObject[] {
  const cache = new Cache(workspace, 'crds');
  let crds: KubeObject[] | undefined;
  const all = (): KubeObject[] => (crds ??= read());
  return cache
    .value(key, () => all().map((crd) => ({ ...crd, spec: undefined })))
    .map((head, index) => ({ ...head, spec: keptSpec(cache, `${key} ${index}`, () => all()[index].spec as Data) }));
}
