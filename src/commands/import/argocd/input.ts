// The Applications, ApplicationSets and AppProjects in the files that the user names.

import { resolve } from 'node:path';
import { isRecord } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { parseYaml } from '../../../base/yaml/read';
import { findManifestFiles, resourcesIn } from '../../../model/manifests';
import type { KubeObject } from '../../../model/object';
import { readInput } from '../project';
import { isArgoObject, mapsAt } from './model';

export interface Given {
  readonly object: KubeObject;
  /** Undefined for standard input. */
  readonly file?: string;
}

export function readGiven(paths: readonly string[]): Given[] {
  const named = new Set(paths.map((path) => resolve(path)));
  const files = paths.flatMap((path) => (path === '-' ? path : findManifestFiles(path, '.')));
  const given = [...new Set(files)].flatMap((file) => {
    const { name, text } = readInput(file);
    // A folder also holds values, patches and Helm templates.
    const isTemplate = /[/\\]templates[/\\]/.test(file) && text.includes('{{');
    if (file !== '-' && !named.has(file) && (isTemplate || !text.includes('argoproj.io/'))) return [];
    return parseYaml(text, name, { duplicateKeys: true })
      .filter(({ value }) =>
        [value, ...mapsAt(value, 'items')].some((one) => isRecord(one) && isArgoObject(one as KubeObject)),
      )
      .flatMap((document) => resourcesIn(document))
      .filter(({ object }) => isArgoObject(object))
      .map(({ object }) => ({ object, file: file === '-' ? undefined : file }));
  });
  if (given.some(({ object }) => object.kind !== 'AppProject')) return given;
  throw new InputError({
    message: `there is no Application or ApplicationSet in ${paths.map((path) => (path === '-' ? 'standard input' : path)).join(', ')}`,
    fix: 'give the output of: kubectl get applications,applicationsets,appprojects -A -o yaml',
  });
}
