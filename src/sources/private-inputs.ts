// What git ignores stays out of git. Text of such a file goes on only as a secret.

import { resolve } from 'node:path';
import { formatPath, mapLeaves, type Data } from '../base/data';
import { gitStatusOf, isInRepository } from '../base/git';
import type { Workspace } from '../base/workspace';
import { isSecret, type KubeObject, type Resource } from '../model/object';
import type { UserValues } from '../model/release';
import { Secret } from '../model/secret';

/** The objects of one file. A Secret is private unless git has its file, so one from outside the repository is too. */
export function markIfPrivate(resources: Resource[], file: string, workspace: Workspace): Resource[] {
  const status = gitStatusOf(workspace, file);
  if (status === 'taken' || !isInRepository(workspace)) return resources;
  const hasContent = (object: KubeObject): boolean => isSecret(object) && Boolean(object.data ?? object.stringData);
  return resources.map((resource) =>
    status === 'ignored' || hasContent(resource.object) ? { ...resource, isPrivate: true } : resource,
  );
}

/** Masks the text that came from ignored values files, so that it can end up in a Secret and nowhere else. */
export function withPrivateValues(user: UserValues, valuesFiles: readonly string[], workspace: Workspace): UserValues {
  const ignored = new Map(
    valuesFiles
      .filter((file) => gitStatusOf(workspace, file) === 'ignored')
      .map((file) => [resolve(workspace.rootDir, file), file]),
  );
  if (ignored.size === 0) return user;
  const values = mapLeaves(user.values, (leaf, path) => {
    const isText =
      (typeof leaf === 'string' && leaf !== '') || (typeof leaf !== 'boolean' && /^\d{6,}$/.test(String(leaf)));
    const file = isText && ignored.get(user.locate(path)?.file ?? '');
    return file ? String(Secret.supplied(`${formatPath(path)} of the git-ignored ${file}`, () => String(leaf))) : leaf;
  }) as Data;
  return { ...user, values };
}
