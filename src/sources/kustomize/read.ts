// A folder's kustomization file.

import { getPath, isRecord, type Data, type FieldPath } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { decodeText } from '../../base/files';
import { parseYaml, type YamlDocument } from '../../base/yaml/read';
import { KUSTOMIZATION_FILES } from '../../model/kustomization';
import { isFieldInOtherCase } from './references';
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
  const misspelt = Object.keys(document.value).find(isFieldInOtherCase);
  if (misspelt)
    throw new InputError({
      place: document.locate([misspelt]),
      message: `${misspelt} has the wrong capitals`,
      fix: "spell it as kustomize's reference does",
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

/** YAML that stands as text in a kustomization. The text of a block starts on the line after its key. */
export function inlineDocuments(text: string, { locate }: YamlDocument, at: FieldPath): () => YamlDocument[] {
  return () =>
    parseYaml(text, locate().file, { duplicateKeys: true }).map((document) => ({
      value: document.value,
      locate: (path) => {
        const { file, line = 0 } = locate(at);
        return { file, line: line + (text.includes('\n') ? (document.locate(path).line ?? 0) : 0) };
      },
    }));
}
