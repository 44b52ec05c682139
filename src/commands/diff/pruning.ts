import { getPath } from '../../base/data';
import { isApplication, rootNameOf } from '../../layout/applications';
import { SYNC_OPTIONS, isHook, optionsOf } from '../../model/annotations';
import type { PlannedFile } from '../../model/files';
import { isCrd, type KubeObject } from '../../model/object';
import { MOVED_FILE, WORKLOADS } from '../../model/paths';
import type { ClusterModel } from '../../model/units';

/** What Argo CD does with objects that an Application followed until now. */
export class Pruning {
  private readonly applications: ReadonlyMap<string, KubeObject>;

  /** `output` is all of the rendering's files, since stand-ins are not among the cluster's. */
  constructor(
    private readonly cluster: ClusterModel & { readonly prefix: string; readonly files: readonly PlannedFile[] },
    private readonly output: readonly PlannedFile[],
  ) {
    const objects = cluster.files.flatMap(({ resources }) => resources.map(({ object }) => object));
    this.applications = new Map(objects.filter(isApplication).map((object) => [object.metadata.name, object]));
  }

  /** Whether an object that its Application no longer finds in git is deleted. */
  deletes(object: KubeObject, owner: string | undefined): boolean {
    if (this.isHeld(object)) return false;
    if (owner === undefined || !this.applications.has(owner)) return this.deletesWithOwner(object, owner);
    return this.prunes(owner) && !optionsOf(object, SYNC_OPTIONS).includes('Prune=false') && !isHook(object);
  }

  /** The root prunes an Application that is gone, whose finalizer then deletes what it deployed. */
  private deletesWithOwner(object: KubeObject, owner: string | undefined): boolean {
    if (owner === undefined) return false;
    const isKept =
      optionsOf(object, SYNC_OPTIONS).includes('Delete=false') ||
      isCrd(object) ||
      object.metadata.annotations?.['helm.sh/resource-policy'] === 'keep';
    return this.prunes(rootNameOf(this.cluster)) && !isKept;
  }

  /** The Application of a renamed chart stays for as long as its folder has stand-ins. */
  private isHeld(object: KubeObject): boolean {
    const standIns = `${this.cluster.prefix}${WORKLOADS}${object.metadata.name}/${MOVED_FILE}`;
    return isApplication(object) && this.output.some(({ path }) => path === standIns);
  }

  private prunes(name: string): boolean {
    const automated = getPath(this.applications.get(name), ['spec', 'syncPolicy', 'automated']);
    return getPath(automated, ['prune']) === true && getPath(automated, ['enabled']) !== false;
  }
}
