// A folder's kustomization file.

import { getPath, isRecord, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { decodeText } from '../../base/files';
import { parseYaml } from '../../base/yaml/read';
import { KUSTOMIZATION_FILES } from '../../model/kustomization';
import type { Spot } from './spots';
import type { Stage } from './stage';

export function readKustomization(folder: Spot): { spot: Spot; source: Stage['source'] } {
  const entry = folder.read();
  if (entry !== 'folder') {
    const message = entry ? `${folder.name} is a file` : `there is no folder ${folder.name}`;
    throw new InputError({ message, fix: 'name the folder that holds the kustomization.yaml' });
  }
  const found = KUSTOMIZATION_FILES.map((name) => folder.child(name))
    .map((spot) => ({ spot, bytes: spot.read() }))
    .filter(({ bytes }) => bytes && bytes !== 'folder');
  if (found.length === 0)
    throw new InputError({
      message: `${folder.name} holds no kustomization.yaml`,
      fix: 'add one; in main.ts, a folder of plain YAML needs Manifests',
    });
  if (found.length > 1)
    throw new InputError({ message: `${folder.name} holds more than one kustomization file`, fix: 'keep one' });

  const [{ spot, bytes }] = found;
  const text = decodeText(bytes as Buffer, spot.name);
  const [document, second] = parseYaml(text, spot.name, { duplicateKeys: !spot.isLocal });
  const place = { file: spot.name };
  if (!document || !isRecord(document.value))
    throw new InputError({ place, message: 'the kustomization is empty, or not a map', fix: 'list its resources' });
  if (second && spot.isLocal)
    throw new InputError({
      place: second.locate(),
      message: 'kustomize ignores every document after the first',
      fix: 'merge them, or move this one into a file of its own',
    });
  if ('helmChartInflationGenerator' in document.value)
    throw new InputError({
      place: document.locate(['helmChartInflationGenerator']),
      message: 'helmChartInflationGenerator is deprecated, and not supported',
      fix: 'write it as helmCharts',
    });
  return { spot, source: { value: document.value, locate: document.locate } };
}

/** As `kustomize edit` would: maps and lists are added to, and an image or replica count replaces that of its name. */
export function withEdits(kustomization: Data, edits: Data = {}): Data {
  const edited = { ...kustomization };
  for (const [field, value] of Object.entries(edits)) {
    const own = kustomization[field];
    if (Array.isArray(own) && Array.isArray(value)) {
      const names = ['images', 'replicas'].includes(field) ? value.map((item) => getPath(item, ['name'])) : [];
      edited[field] = [...own.filter((item) => !names.includes(getPath(item, ['name']))), ...value];
    } else if (value !== undefined) {
      edited[field] = isRecord(own) && isRecord(value) ? { ...own, ...value } : value;
    }
  }
  return edited;
}
