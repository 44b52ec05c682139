import type { ClusterRendering } from '../../app/model';
import { isApplication, rootNameOf } from '../../gitops/applications';
import { isCrd, type KubeObject } from '../../kube/object';
import { SYNC_OPTIONS, isHook, optionsOf } from '../../layout/annotations';
import { getPath } from '../../system/data';

/** Gives a test of whether Argo CD deletes an object that the Application `owner` followed and the output no longer holds. */
export function pruningIn(cluster: ClusterRendering): (object: KubeObject, owner: string | undefined) => boolean {
  const objects = cluster.files.flatMap(({ resources }) => resources.map(({ object }) => object));
  const applications = new Map(objects.filter(isApplication).map((object) => [object.metadata.name, object]));
  const prunes = (name: string): boolean => {
    const automated = getPath(applications.get(name), ['spec', 'syncPolicy', 'automated']);
    return getPath(automated, ['prune']) === true && getPath(automated, ['enabled']) !== false;
  };
  return (object, owner) => {
    if (owner === undefined) return false;
    const options = optionsOf(object, SYNC_OPTIONS);
    if (applications.has(owner)) return prunes(owner) && !options.includes('Prune=false') && !isHook(object);
    // The root prunes the Application, whose finalizer then deletes what it deployed.
    const isKept = options.includes('Delete=false') || isCrd(object) || object.metadata.annotations?.['helm.sh/resource-policy'] === 'keep';
    return prunes(rootNameOf(cluster)) && !isKept;
  };
}
