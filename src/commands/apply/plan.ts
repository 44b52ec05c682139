// What `argosmith apply` will do in one cluster. Making a plan only reads.

import { getPath } from '../../base/data';
import { InputError, RunError } from '../../base/errors/finding';
import { toYaml } from '../../base/yaml/write';
import { IN_CLUSTER } from '../../model/application-spec';
import type { OutputFile } from '../../model/files';
import { describe, groupKindOf, identityOf, isCrd, isNamespace, type KubeObject } from '../../model/object';
import { BOOTSTRAP, isSeedPath } from '../../model/paths';
import { labelOf, type Target } from '../cluster/target';
import { objectsOf } from '../diff/files';
import { changesAgainst } from '../diff/live';
import { withMergedData, type ObjectChange } from '../diff/objects';
import { foreignKeys, isSealed, localObjects, needsHandover, type Kept } from './secrets';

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
  readonly kept: readonly Kept[];
  /** Live Secrets that the Sealed Secrets controller is to take over. */
  readonly handovers: readonly KubeObject[];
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
  const sealed = cluster.files.filter(isSealed);
  const live = kubectl.get(
    [
      ...files.flatMap(({ resources }) => resources.map(({ object }) => object)),
      ...sealed.flatMap(({ secret }) => secret?.object ?? []),
    ].filter((object) => served.has(groupKindOf(object))),
  );
  const liveOf = ({ secret }: OutputFile): KubeObject | undefined => secret && live.get(identityOf(secret.object));

  const kept: Kept[] = [];
  const heldIn = (file: OutputFile): string[] => {
    const keys = file.secret && !replaceSecrets ? foreignKeys(file.secret, liveOf(file)) : [];
    if (file.secret && keys.length > 0) kept.push({ secret: file.secret.object, keys });
    return keys;
  };
  const handovers = sealed
    .filter((file) => needsHandover(liveOf(file)) && heldIn(file).length === 0)
    .flatMap(({ secret }) => secret?.object ?? []);
  const items = files.flatMap((file) => {
    const own =
      file.form === 'local'
        ? localObjects(file, folder, liveOf(file), heldIn(file))?.map((object) => ({
            object,
            text: `---\n${toYaml(object)}`,
          }))
        : file.content && [{ object: objectsOf(file)[0], text: String(file.content) }];
    if (own) return own.map(({ object, text }) => ({ object: withMergedData(object), text, isCustom: isCustom(file) }));
    throw new RunError({
      subject: describe(file.resources[0].object),
      message: 'is neither in the cluster nor available here',
      fix: 'supply the secret or key that the warning above names, and run argosmith synth',
    });
  });
  const isFoundation = ({ object }: Item): boolean => isNamespace(object) || isCrd(object);
  return {
    ...target,
    kept,
    handovers,
    foundations: items.filter(isFoundation),
    builtIn: items.filter((item) => !isFoundation(item) && !item.isCustom),
    custom: items.filter((item) => item.isCustom),
    changes: changesAgainst(
      live,
      items.map(({ object }) => object),
    ),
  };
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
