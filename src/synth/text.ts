// Planned files to text, with the values of their secrets.

import { Cache } from '../base/cache';
import { groupBy } from '../base/data';
import { oncePerObject, remember } from '../base/remember';
import type { Workspace } from '../base/workspace';
import { toYaml } from '../base/yaml/write';
import { HEADER, holdsSecrets, type OutputFile, type PlannedFile } from '../model/files';
import type { KubeObject } from '../model/object';
import { inParts, jsonOfSpec } from '../model/parts';
import { SecretUnavailable } from '../model/secret';
import type { ArgoCdInstall } from '../model/units';
import { fillSecret, noteSites } from '../secrets/fill';
import { encryptSecret } from '../secrets/sops';
import type { Vault } from '../secrets/vault';

export interface TextOptions {
  readonly prefix: string;
  readonly workspace: Workspace;
  readonly sops: ArgoCdInstall['sops'];
  /** Without one, every file that holds a secret is left out. */
  readonly vault?: Vault;
}

/** The spec of a CRD hardly ever changes, so its text is kept between runs. */
const partsIn = oncePerObject((workspace: Workspace) =>
  inParts(toYaml, (spec) => new Cache(workspace, 'yaml').text(jsonOfSpec(spec), () => toYaml({ spec }))),
);

/** By spec, and then by the text before it. Clusters get the very same string, so that it is put together and searched once. */
const crdFiles = oncePerObject((_spec: object) => new Map<string, string>());

export function withText(files: readonly PlannedFile[], { prefix, workspace, sops, vault }: TextOptions): OutputFile[] {
  const documents = (objects: readonly KubeObject[]): string => {
    const parts = objects.map(partsIn(workspace));
    // Unlike +, this makes one string, and lets go of the many small ones.
    const join = (): string =>
      parts.flatMap((texts, index) => [index === 0 ? `---\n${HEADER}` : '---\n', ...texts]).join('');
    return parts.length === 1 && parts[0].length > 1
      ? remember(crdFiles(objects[0].spec as object), parts[0][0], join)
      : join();
  };
  const leftOut: { path: string; cause: SecretUnavailable }[] = [];
  if (vault) for (const file of files.filter(holdsSecrets)) noteSites(file.resources[0].object, vault);

  const output = files.map((file): OutputFile => {
    const path = prefix + file.path;
    const [{ object, sealed }] = file.resources;
    if (!holdsSecrets(file))
      return { ...file, path, content: sealed ?? documents(file.resources.map((resource) => resource.object)) };
    if (!vault) return { ...file, path, content: undefined };
    try {
      const before = vault.rememberedReads;
      const secret = fillSecret(object, vault);
      if (file.form === 'sops' && sops)
        return { ...file, path, content: encryptSecret(secret, vault.reveal(sops.recipient), vault, workspace) };
      return { ...file, path, content: documents([secret]), generated: vault.rememberedReads > before };
    } catch (cause) {
      if (!(cause instanceof SecretUnavailable)) throw cause;
      leftOut.push({ path, cause });
      return { ...file, path, content: undefined };
    }
  });
  for (const [reason, group] of groupBy(leftOut, ({ cause }) => cause.reason)) {
    vault?.warn({
      message: `${reason}, so this run left out ${group.map(({ path }) => path).join(', ')}`,
      fix: group[0].cause.fix,
    });
  }
  return output;
}
