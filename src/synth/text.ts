// Files to text.

import { Cache } from '../base/cache';
import { oncePerObject, remember } from '../base/remember';
import type { Workspace } from '../base/workspace';
import { toYaml } from '../base/yaml/write';
import { HEADER, type OutputFile } from '../model/files';
import type { KubeObject } from '../model/object';
import { inParts, jsonOfSpec } from '../model/parts';
import type { FinalFile } from './deliveries';

/** The spec of a CRD hardly ever changes, so its text is kept between runs. */
const partsIn = oncePerObject((workspace: Workspace) =>
  inParts(toYaml, (spec) => new Cache(workspace, 'yaml').text(jsonOfSpec(spec), () => toYaml({ spec }))),
);

/** By spec, and then by the text before it. Clusters get the very same string, so that it is put together and searched once. */
const crdFiles = oncePerObject((_spec: object) => new Map<string, string>());

export function withText(files: readonly FinalFile[], prefix: string, workspace: Workspace): OutputFile[] {
  const documents = (objects: readonly KubeObject[]): string => {
    const parts = objects.map(partsIn(workspace));
    // Unlike +, this makes one string, and lets go of the many small ones.
    const join = (): string =>
      parts.flatMap((texts, index) => [index === 0 ? `---\n${HEADER}` : '---\n', ...texts]).join('');
    return parts.length === 1 && parts[0].length > 1
      ? remember(crdFiles(objects[0].spec as object), parts[0][0], join)
      : join();
  };
  return files.map(({ objects, ...file }) => ({
    ...file,
    path: prefix + file.path,
    content: file.resources[0].sealed ?? (objects && documents(objects.map(({ object }) => object))),
  }));
}
