// Applications sync on their own, so the one that an object leaves may delete it before the other has taken it over.
// Argo CD neither applies nor prunes an object that is marked `Skip`. So the old folder keeps such a stand-in, which
// arrives in the very commit that takes the object away.

import { basename } from 'node:path/posix';
import { compareText, groupBy } from '../base/data';
import { HOOK, isHook } from '../model/annotations';
import { ARGO_API_VERSION } from '../model/application-spec';
import type { PlannedFile } from '../model/files';
import { identityOf, type KubeObject } from '../model/object';
import { BOOTSTRAP, WORKLOADS } from '../model/paths';
import type { ClusterModel } from '../model/units';
import { argoNamespaceOf, delegateNameOf, isApplication } from './applications';

/** What the folders of a cluster held until now. */
export interface Past {
  readonly paths: readonly string[];
  /** By folder, as `Hold` names it. */
  readonly standIns: ReadonlyMap<string, readonly KubeObject[]>;
}

export interface Hold {
  /** With a slash at the end, or empty for the root Application's. */
  readonly folder: string;
  /** The objects that left it. */
  readonly moved: readonly KubeObject[];
  /** In the root's folder: the Applications that are gone, and whose deletion would take such objects along. */
  readonly applications: readonly KubeObject[];
}

const LEAST_SPEC = { project: 'default', destination: {} };

/** The folder in which the Application that follows this file reads stand-ins. */
function homeOf(path: string): string {
  if (path.startsWith(WORKLOADS)) return path.slice(0, path.lastIndexOf('/') + 1);
  return path.startsWith(BOOTSTRAP) && !/^app(lication|licationset|project)_/.test(basename(path)) ? BOOTSTRAP : '';
}

/** The same for one object wherever its file is. */
function stemIn(path: string): string {
  return basename(path).replace(/^\d\d-|(\.enc)?\.yaml$/g, '');
}

export function holdsOf(model: ClusterModel, files: readonly PlannedFile[], past: Past): Hold[] {
  const followed = files.filter(({ owner }) => owner !== undefined);
  const placed = followed.flatMap(({ path, resources }) => resources.map(({ object }) => ({ path, object })));
  const byStem = groupBy(placed, ({ path }) => stemIn(path));
  const byIdentity = groupBy(placed, ({ object }) => identityOf(object));
  const candidates = [
    ...past.paths.map((path) => ({ folder: homeOf(path), now: byStem.get(stemIn(path)) })),
    ...[...past.standIns].flatMap(([folder, objects]) =>
      objects.map((object) => ({ folder, now: byIdentity.get(identityOf(object)) })),
    ),
  ];
  const moves = candidates.flatMap(({ folder, now = [] }) =>
    now
      .filter(({ path, object }) => homeOf(path) !== folder && !isHook(object))
      .map(({ object }) => ({ folder, object })),
  );
  const byFolder = groupBy(moves, ({ folder }) => folder);

  const present = new Set(
    placed.filter(({ object }) => isApplication(object)).map(({ object }) => object.metadata.name),
  );
  const namespace = argoNamespaceOf(model);
  const gone = [...byFolder.keys()]
    .filter((folder) => folder !== '')
    .map((folder) => (folder === BOOTSTRAP ? delegateNameOf(model, false) : basename(folder)))
    .filter((name) => !present.has(name))
    .map((name) => ({ apiVersion: ARGO_API_VERSION, kind: 'Application', metadata: { name, namespace } }));
  if (gone.length > 0 && !byFolder.has('')) byFolder.set('', []);
  return Array.from(byFolder, ([folder, some]) => ({
    folder,
    moved: standInsFor(some.map(({ object }) => object)),
    // Server-side diff tries even a stand-in on the API server, and the root must not fail on it.
    applications: folder === '' ? standInsFor(gone).map((object) => ({ ...object, spec: LEAST_SPEC })) : [],
  }));
}

function standInsFor(objects: readonly KubeObject[]): KubeObject[] {
  return [...new Set(objects)]
    .sort((a, b) => compareText(identityOf(a), identityOf(b)))
    .map(({ apiVersion, kind, metadata: { name, namespace } }) => ({
      apiVersion,
      kind,
      metadata: { name, namespace, annotations: { [HOOK]: 'Skip' } },
    }));
}
