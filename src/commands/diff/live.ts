// A rendering against the cluster. It only reads.

import { getPath } from '../../base/data';
import { argoNamespaceOf, isApplication, rootNameOf } from '../../layout/applications';
import { isHook } from '../../model/annotations';
import { ARGO_API_VERSION } from '../../model/application-spec';
import type { ClusterRendering, OutputFile } from '../../model/files';
import { groupKindOf, identityOf, isSecret, type KubeObject } from '../../model/object';
import { isSeedPath } from '../../model/paths';
import type { Kubectl } from '../cluster/kubectl';
import { isOpaque, objectsOf } from './files';
import { diffObjects, outlineOf, type ObjectChange } from './objects';
import { appliedPartOf } from './project';
import { Pruning } from './pruning';

/** An entry of an Application's `status.resources`. */
interface Tracked {
  readonly group?: string;
  readonly version: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly hook?: boolean;
}

/** How `wanted` differs from the objects in `live`. A hook that has run and gone is no difference. */
export function changesAgainst(
  live: ReadonlyMap<string, KubeObject>,
  wanted: readonly KubeObject[],
  opaque: ReadonlySet<string> = new Set(),
): ObjectChange[] {
  const before = wanted.flatMap((object) => {
    const found = live.get(identityOf(object));
    if (!found) return isHook(object) ? [object] : [];
    if (!opaque.has(identityOf(object))) return [appliedPartOf(found, object)];
    return [isSecret(object) ? outlineOf(appliedPartOf(found, object)) : object];
  });
  return diffObjects(before, wanted);
}

export function liveChanges(cluster: ClusterRendering, kubectl: Kubectl, output = cluster.files): ObjectChange[] {
  const files = cluster.files.filter(({ path }) => !isSeedPath(path));
  const readable = (file: OutputFile): KubeObject[] =>
    isOpaque(file) ? objectsOf(file).map(outlineOf) : objectsOf(file);
  const wanted = files.flatMap(readable);
  const opaque = new Set(
    files.filter(isOpaque).flatMap(({ resources }) => resources.map(({ object }) => identityOf(object))),
  );
  const served = kubectl.servedKinds();
  const get = (objects: readonly KubeObject[]): Map<string, KubeObject> =>
    kubectl.get(objects.filter((object) => served.has(groupKindOf(object))));
  const live = get(wanted);
  return [
    ...changesAgainst(live, wanted, opaque),
    ...leftovers(cluster, new Pruning(cluster, output), live, new Set(wanted.map(identityOf)), get),
  ];
}

/** What the root and the Applications that we generate still track, although the output no longer holds it. */
function leftovers(
  cluster: ClusterRendering,
  pruning: Pruning,
  live: ReadonlyMap<string, KubeObject>,
  wanted: ReadonlySet<string>,
  get: Kubectl['get'],
): ObjectChange[] {
  const owners = new Set(cluster.files.flatMap(({ owner }) => owner ?? []));
  const removedFrom = (applications: readonly KubeObject[]): ObjectChange[] => {
    const tracked = applications.flatMap((application) =>
      trackedBy(application).map((object) => ({ object, owner: application.metadata.name })),
    );
    const unwanted = tracked.filter(({ object }) => !wanted.has(identityOf(object)));
    const found = get(unwanted.map(({ object }) => object));
    return unwanted.flatMap(({ object: reference, owner }): ObjectChange[] => {
      const object = found.get(identityOf(reference));
      return object
        ? [
            {
              type: 'removed',
              object: isSecret(object) ? reference : object,
              fields: [],
              pruned: pruning.deletes(object, owner),
            },
          ]
        : [];
    });
  };
  const applicationNamed = (name: string): KubeObject[] => {
    const found = live.get(
      identityOf({
        apiVersion: ARGO_API_VERSION,
        kind: 'Application',
        metadata: { name, namespace: argoNamespaceOf(cluster) },
      }),
    );
    return found ? [found] : [];
  };
  const direct = cluster.settings.repo
    ? removedFrom([...new Set([rootNameOf(cluster), ...owners])].flatMap(applicationNamed))
    : [];
  const cascading = direct.filter(
    ({ object, pruned }) =>
      pruned && isApplication(object) && String(object.metadata.finalizers).includes('resources-finalizer'),
  );
  return [...direct, ...removedFrom(cascading.map(({ object }) => object))];
}

function trackedBy(application: KubeObject): KubeObject[] {
  const tracked = (getPath(application, ['status', 'resources']) ?? []) as readonly Tracked[];
  return tracked
    .filter(({ hook }) => !hook)
    .map(({ group, version, kind, namespace, name }) => ({
      apiVersion: group ? `${group}/${version}` : version,
      kind,
      metadata: { name, namespace },
    }));
}
