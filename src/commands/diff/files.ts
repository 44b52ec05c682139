// A rendering against a snapshot of the output folder. Files whose text is equal are not parsed.

import { groupBy } from '../../base/data';
import { remember } from '../../base/remember';
import type { Workspace } from '../../base/workspace';
import { rootNameOf } from '../../layout/applications';
import { isSameText } from '../../model/content';
import { HEADER, type ClusterRendering, type OutputFile } from '../../model/files';
import { isSopsEncrypted, parseManifests } from '../../model/manifests';
import { identityOf, type KubeObject } from '../../model/object';
import { ENCRYPTED_SUFFIX, WORKLOADS, clusterPrefixOf, isLocalPath, isSeedPath } from '../../model/paths';
import type { Rendering } from '../../synth/rendering';
import type { Snapshot } from '../cluster/snapshot';
import { diffObjects, outlineOf, type ObjectChange } from './objects';
import { Pruning } from './pruning';

export interface FileChange {
  readonly path: string;
  /** Its text in the snapshot. */
  readonly before?: string;
  readonly after?: OutputFile;
}

const ENCRYPTED_CONTENT = { path: ['data'], before: '(encrypted)', after: '(encrypted anew)', immutable: false };

/** A file whose content is not available here has changed only if it is missing, or its keys or metadata differ. */
export function changedFiles(snapshot: Snapshot, files: readonly OutputFile[]): FileChange[] {
  const wanted = new Set(files.map(({ path }) => path));
  const differs = ({ path, content, resources }: OutputFile, before: string | undefined): boolean => {
    if (before === undefined) return true;
    if (content !== undefined) return !isSameText(before, content);
    return (
      diffObjects(
        objectsIn(before, path).map(outlineOf),
        resources.map(({ object }) => outlineOf(object)),
      ).length > 0
    );
  };
  return [
    ...files
      .filter((file) => differs(file, snapshot.get(file.path)))
      .map((after) => ({ path: after.path, before: snapshot.get(after.path), after })),
    ...[...snapshot].filter(([path]) => !wanted.has(path)).map(([path, before]) => ({ path, before })),
  ];
}

/** A file of someone else's, which synth leaves where it is. */
export function isStray({ path, before, after }: FileChange): boolean {
  return !after && !before?.includes(HEADER) && !path.endsWith(ENCRYPTED_SUFFIX);
}

/** By cluster prefix, also for one that only the snapshot has. The seed Job, a copy of bootstrap/, is left out. */
export function changedObjects(
  files: readonly FileChange[],
  { clusters, workspace, files: output }: Rendering,
): Map<string, ObjectChange[]> {
  const read = readerIn(workspace);
  const manifests = files.filter((file) => /\.ya?ml$/.test(file.path) && !isSeedPath(file.path) && !isStray(file));
  const byPrefix = groupBy(manifests, ({ path }) => clusterPrefixOf(path));
  const prefixes = new Set([...clusters.map(({ prefix }) => prefix), ...byPrefix.keys()]);
  return new Map(
    [...prefixes].map((prefix) => [
      prefix,
      changesIn(
        byPrefix.get(prefix) ?? [],
        clusters.find((cluster) => cluster.prefix === prefix),
        output,
        read,
      ),
    ]),
  );
}

/** The objects of a file as it would be written, or their outlines if its content is not available here. */
export function objectsOf({ form, path, content, resources }: OutputFile): KubeObject[] {
  if (content === undefined) return resources.map(({ object }) => outlineOf(object));
  return form === 'plain' ? resources.map(({ object }) => object) : objectsIn(String(content), path);
}

export function objectsIn(text: string, path: string, workspace?: Workspace): KubeObject[] {
  return parseManifests(text, path, workspace).map(({ object }) => object);
}

/** Whether the values of a file's Secrets cannot be read here. */
export function isOpaque({ form, content }: OutputFile): boolean {
  return content === undefined || form === 'sops' || form === 'sealed';
}

/** Clusters share their largest files, which are CRDs. */
function readerIn(workspace: Workspace): typeof objectsIn {
  const known = new Map<string, KubeObject[]>();
  return (text, path) => remember(known, text, () => objectsIn(text, path, workspace));
}

function changesIn(
  files: readonly FileChange[],
  cluster: ClusterRendering | undefined,
  output: readonly OutputFile[],
  read: typeof objectsIn,
): ObjectChange[] {
  const before = new Map(
    files.flatMap(({ path, before: text }) =>
      read(text ?? '', path).map((object) => [identityOf(object), { object, path }] as const),
    ),
  );
  const after = files.flatMap(({ after: file }) => (file ? objectsOf(file).map((object) => ({ object, file })) : []));
  const opaque = new Set(
    [
      ...after.filter(({ file }) => isOpaque(file)),
      ...[...before.values()].filter(({ object }) => isSopsEncrypted(object)),
    ].map(({ object }) => identityOf(object)),
  );
  const comparable = ({ object }: { object: KubeObject }): KubeObject =>
    opaque.has(identityOf(object)) ? outlineOf(object) : object;
  const changes = diffObjects([...before.values()].map(comparable), after.map(comparable));

  const listed = new Set(changes.map(({ object }) => identityOf(object)));
  const reencrypted = after.filter(
    ({ object, file }) =>
      isSopsEncrypted(object) && !listed.has(identityOf(object)) && before.get(identityOf(object))?.path === file.path,
  );
  const pruning = cluster && new Pruning(cluster, output);
  const ownerBefore = (object: KubeObject): string | undefined =>
    cluster && ownerOf(before.get(identityOf(object))?.path, cluster);
  return [
    ...changes.map((change) =>
      change.type === 'removed'
        ? { ...change, pruned: pruning?.deletes(change.object, ownerBefore(change.object)) ?? false }
        : change,
    ),
    ...reencrypted.map(({ object }): ObjectChange => ({
      type: 'changed',
      object: outlineOf(object),
      fields: [ENCRYPTED_CONTENT],
    })),
  ];
}

/** The Applications that follow bootstrap/ for the root have its sync policy. */
function ownerOf(path: string | undefined, cluster: ClusterRendering): string | undefined {
  if (path === undefined || !cluster.settings.repo || isLocalPath(path)) return undefined;
  const inner = path.slice(cluster.prefix.length);
  return inner.startsWith(WORKLOADS) ? inner.split('/')[1] : rootNameOf(cluster);
}
