// What `argosmith apply` will do in one cluster. Making a plan only reads.

import { join } from 'node:path';
import { getPath, isRecord } from '../../base/data';
import { InputError, RunError } from '../../base/errors/finding';
import { readIfPresent } from '../../base/files';
import { IN_CLUSTER } from '../../model/application-spec';
import type { OutputFile } from '../../model/files';
import { describe, groupKindOf, identityOf, isCrd, isNamespace, type KubeObject } from '../../model/object';
import { BOOTSTRAP, isSeedPath } from '../../model/paths';
import { labelOf, type Target } from '../cluster/target';
import { objectsIn, objectsOf } from '../diff/files';
import { changesAgainst } from '../diff/live';
import { withMergedData, type ObjectChange } from '../diff/objects';

/** One object, and the text that kubectl gets for it. */
export interface Item {
  readonly object: KubeObject;
  readonly text: string;
}

export interface Plan extends Target {
  /** Namespaces and CRDs. */
  readonly foundations: readonly Item[];
  readonly builtIn: readonly Item[];
  readonly custom: readonly Item[];
  readonly changes: readonly ObjectChange[];
  /** Generated Secrets that the cluster has with other values, and that stay as they are. */
  readonly kept: readonly KubeObject[];
}

export function planFor(target: Target, folder: string, replaceSecrets: boolean): Plan {
  const { cluster, kubectl } = target;
  const isCustom = ({ path }: OutputFile): boolean => path.startsWith(cluster.prefix + BOOTSTRAP);
  const files = cluster.files.filter(
    (file) => isCustom(file) || (!file.path.includes('/', cluster.prefix.length) && !isSeedPath(file.path)),
  );
  const served = kubectl.servedKinds();
  if (served.has('Application.argoproj.io')) mustNotHoldSibling(target);
  else mustInstallArgoCd(target, files);
  const live = kubectl.get(
    files.map(({ resources }) => resources[0].object).filter((object) => served.has(groupKindOf(object))),
  );

  const kept: KubeObject[] = [];
  const items = files.flatMap((file) => {
    const item = itemOf(file, folder);
    const found = live.get(identityOf(file.resources[0].object));
    if (!item && !found) {
      const fix = 'supply the secret or key that the warning above names, and run argosmith synth';
      throw new RunError({
        subject: describe(file.resources[0].object),
        message: 'is neither in the cluster nor available here',
        fix,
      });
    }
    // A file that could not be made in this run may be generated too.
    if (
      item &&
      found &&
      file.form === 'local' &&
      file.generated !== false &&
      !replaceSecrets &&
      overwrites(item.object, found)
    )
      kept.push(found);
    else if (item) return [{ ...item, isCustom: isCustom(file) }];
    return [];
  });
  const isFoundation = ({ object }: Item): boolean => isNamespace(object) || isCrd(object);
  return {
    ...target,
    kept,
    foundations: items.filter(isFoundation),
    builtIn: items.filter((item) => !isFoundation(item) && !item.isCustom),
    custom: items.filter((item) => item.isCustom),
    changes: changesAgainst(
      live,
      items.map(({ object }) => object),
    ),
  };
}

/** A local Secret that cannot be made here is taken from the disk, as plain kubectl would. */
function itemOf(file: OutputFile, folder: string): Item | undefined {
  const text = String(file.content ?? readIfPresent(join(folder, file.path)) ?? '');
  const [object] = file.content === undefined ? objectsIn(text, file.path) : objectsOf(file);
  return object && { object: withMergedData(object), text };
}

function overwrites(secret: KubeObject, live: KubeObject): boolean {
  return Object.entries(isRecord(secret.data) ? secret.data : {}).some(
    ([key, value]) => (getPath(live, ['data', key]) ?? value) !== value,
  );
}

/** A context may have been given to another cluster of the app in an earlier run. Its root Application shows that. */
function mustNotHoldSibling({ cluster, kubectl, siblings }: Target): void {
  if (siblings.length === 0) return;
  for (const { spec } of kubectl.list('applications.argoproj.io')) {
    if (getPath(spec, ['destination', 'server']) !== IN_CLUSTER) continue;
    const sibling = siblings.find(
      ({ repo }) =>
        repo && repo.url === getPath(spec, ['source', 'repoURL']) && repo.path === getPath(spec, ['source', 'path']),
    );
    if (!sibling) continue;
    const message = `context ${kubectl.context} already follows ${sibling.repo?.path}, the output of ${labelOf(sibling)}`;
    throw new InputError({
      subject: cluster.settings.name,
      place: cluster.locate(),
      message,
      fix: 'use the context of this cluster, and pin it with `context` in main.ts',
    });
  }
}

function mustInstallArgoCd({ cluster, kubectl }: Target, files: readonly OutputFile[]): void {
  const bringsCrd = files.some(
    ({ resources: [{ object }] }) => isCrd(object) && object.metadata.name === 'applications.argoproj.io',
  );
  if (!cluster.settings.repo || bringsCrd) return;
  const message = `context ${kubectl.context} has no Argo CD to follow the repository, and main.ts does not install its CRDs`;
  throw new RunError({
    place: cluster.locate(),
    message,
    fix: "add `new ArgoCd(app, 'argocd')`, or install Argo CD first",
  });
}
