// Applications sync on their own, so the one that an object leaves may delete it before the other has taken it over.
// Argo CD neither applies nor prunes an object that is marked `Skip`. So the old folder keeps such a stand-in, which
// arrives in the very commit that takes the object away.

import { basename } from 'node:path/posix';
import { isDeepStrictEqual } from 'node:util';
import { compareText, getPath, groupBy } from '../base/data';
import { throwOnErrors, type Finding } from '../base/errors/finding';
import { fromJsonText, toJsonText } from '../base/json';
import { HOOK, isHook } from '../model/annotations';
import { ARGO_API_VERSION } from '../model/application-spec';
import type { PlannedFile } from '../model/files';
import { errorIn, groupOf, identityOf, type KubeObject, type Resource } from '../model/object';
import { BOOTSTRAP, WORKLOADS } from '../model/paths';
import type { ClusterModel } from '../model/units';
import { argoNamespaceOf, delegateNameOf, isApplication } from './applications';

/** What the folders of a cluster held until now. */
export interface Past {
  readonly paths: readonly string[];
  /** The object in one of those files. Slow. */
  readonly objectAt: (path: string) => KubeObject | undefined;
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
  const placed = files.flatMap(({ path, owner, resources }) =>
    owner === undefined ? [] : resources.map((resource) => ({ ...resource, path })),
  );
  const byStem = groupBy(placed, ({ path }) => stemIn(path));
  const byIdentity = groupBy(placed, ({ object }) => identityOf(object));
  const leaving = (folder: string, now: typeof placed = []): (Resource & { folder: string })[] =>
    now.filter(({ path, object }) => homeOf(path) !== folder && !isHook(object)).map((one) => ({ ...one, folder }));
  const recent = past.paths.flatMap((path) =>
    leaving(homeOf(path), byStem.get(stemIn(path))).map((move) => ({ ...move, from: path })),
  );
  throwOnErrors(recent.flatMap((move) => changedSelector(move, () => past.objectAt(move.from))));
  const earlier = [...past.standIns].flatMap(([folder, objects]) =>
    objects.flatMap((object) => leaving(folder, byIdentity.get(identityOf(object)))),
  );
  const byFolder = groupBy([...recent, ...earlier], ({ folder }) => folder);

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

/** cdk8s-plus makes selectors from the chart's id. The workload would refuse the new one, while its Service took it. */
function changedSelector(resource: Resource, before: () => KubeObject | undefined): Finding[] {
  if (groupOf(resource.object) !== 'apps') return [];
  const path = ['spec', 'selector'];
  const [old, now] = [before(), resource.object].map((object) => toJsonText(getPath(object, path) ?? null));
  if (old === 'null' || isDeepStrictEqual(fromJsonText(old), fromJsonText(now))) return [];
  const fix = `keep the selector ${old} and those labels on its pods; or give it another name, to have it replaced`;
  return [errorIn(resource, 'moves to another Application with another selector, which cannot change', fix, path)];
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
