// A Secret from a git-ignored file exists in only some clones. In the others its record stands in for it, so that they
// write the same output and delete nothing.

import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { gitStatusOf } from '../base/git';
import type { Workspace } from '../base/workspace';
import { identityOf, isSecret, type Resource } from '../model/object';
import { SecretUnavailable } from '../model/secret';
import type { ClusterModel } from '../model/units';
import { IGNORED_ENDING, parseRecord, readRecords, type IgnoredSource } from './record';

export interface SecretResource extends Resource {
  readonly source?: IgnoredSource;
  /** The path of the record that it was made from, since its file is not here. Its content is blank. */
  readonly standsInFrom?: string;
}

/** Tells each Secret from an ignored file where it is from, and adds those whose file is missing. */
export function addAbsentSecrets({ settings, units }: ClusterModel, workspace: Workspace): void {
  const { rootDir } = workspace;
  for (const unit of units) {
    unit.resources = unit.resources.map((resource): SecretResource => {
      const file = resource.isPrivate && isSecret(resource.object) ? resource.locate()?.file : undefined;
      if (file === undefined || gitStatusOf(workspace, file) !== 'ignored') return resource;
      return { ...resource, source: { chart: unit.name, file: relative(rootDir, file).replaceAll('\\', '/') } };
    });
  }

  let given: Set<string> | undefined;
  for (const [path, text] of readRecords(workspace, IGNORED_ENDING)) {
    const { head, keys } = parseRecord(text, resolve(rootDir, path));
    const unit = units.find(({ name }) => name === head.source?.chart);
    if (head.cluster !== settings.name || !unit || existsSync(resolve(rootDir, `${head.source?.file}`))) continue;
    const data = Object.fromEntries(keys.map(({ key }) => [key, '']));
    const object = { apiVersion: 'v1', kind: 'Secret', ...head.secret, data };
    given ??= new Set(units.flatMap(({ resources }) => resources.map((resource) => identityOf(resource.object))));
    const locate = (): { file: string } => ({ file: resolve(rootDir, path) });
    const standIn: SecretResource = { object, locate, isPrivate: true, source: head.source, standsInFrom: path };
    if (!given.has(identityOf(object))) unit.resources = [...unit.resources, standIn];
  }
}

export function absenceOf({ source, standsInFrom }: SecretResource): SecretUnavailable | undefined {
  const fix = `put the file there; if the Secret is gone for good, delete ${standsInFrom}`;
  return standsInFrom ? new SecretUnavailable(`the git-ignored ${source?.file} is not here`, fix) : undefined;
}
