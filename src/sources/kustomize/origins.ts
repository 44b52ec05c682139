// From an object that kustomize built back to the files and lines that made it.

import { posix, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { getPath, isRecord, type FieldPath } from '../../base/data';
import { ArgosmithError, type Place } from '../../base/errors/finding';
import { parseYaml, type YamlDocument } from '../../base/yaml/read';
import type { KubeObject } from '../../model/object';
import { GENERATORS, recordsIn } from './references';
import { placeOfStage, type Stage, type StagedFile } from './stage';

export const ORIGIN = 'config.kubernetes.io/origin';

export interface Origin {
  readonly stage: Stage;
  /** The path in the stage. For a generated object, that of the generator's configuration. */
  readonly name: string;
  readonly file?: StagedFile;
}

/** Reads kustomize's annotation, whose paths start at the first stage. */
export function originOf({ metadata }: KubeObject, stages: readonly Stage[]): Origin {
  const path = /^(?:path|configuredIn): (.*)$/m.exec(metadata.annotations?.[ORIGIN] ?? '')?.[1] ?? '';
  const [, id, name = ''] = /^([^/]*)\/(.*)$/.exec(posix.join(stages[0].id, path)) ?? [];
  const stage = stages.find((candidate) => candidate.id === id) ?? stages[0];
  return { stage, name, file: stage.files.get(name) };
}

/** The annotation for a user who asked for it, with the path of the original in place of the copy's. */
export function withOwnPath(annotation: string, { stage, file }: Origin, root: Stage): string {
  const { name, isLocal } = file?.spot ?? (stage.files.get('kustomization.yaml') as StagedFile).spot;
  const path = isLocal ? relative(root.folder.name, name).replaceAll(sep, '/') : name;
  return annotation.replace(/^(path|configuredIn): .*$/m, (_line, key: string) => `${key}: ${path}`);
}

/** The last patch that sets this very field, or else the object's own file. */
export function locateField(object: KubeObject, path: FieldPath, origin: Origin, stages: readonly Stage[]): Place {
  const patches = path.length > 0 ? stages.flatMap((stage) => stage.patches.flatMap(orNone).toReversed()) : [];
  for (const patch of patches) {
    const at = Array.isArray(patch.value) ? operationOn(object, path, patch.value) : fieldOf(object, path, patch.value);
    if (at) return patch.locate(at);
  }
  const { stage, name, file } = origin;
  const chart = stage.charts.find((candidate) => candidate.file === name);
  if (chart) return chart.release.locate() as Place;
  if (!file || !Buffer.isBuffer(file.content)) return generatorOf(object, stage);
  const { content, spot } = file;
  const documents = orNone(() => parseYaml(content.toString(), spot.name, { duplicateKeys: true }));
  const document = closest(object, documents, ({ value }) =>
    getPath(value, ['kind']) === object.kind ? getPath(value, ['metadata', 'name']) : undefined,
  );
  return document?.locate(translated(object, path, document.value)) ?? { file: spot.name };
}

function generatorOf(object: KubeObject, stage: Stage): Place {
  const [field] = Object.entries(GENERATORS).find(([, kind]) => kind === object.kind) ?? [];
  const entry = field && closest(object, recordsIn(stage.source.value[field]), ([, { name }]) => name);
  return entry ? stage.source.locate([field, entry[0]]) : placeOfStage(stage);
}

/** The candidate with the longest name that is part of the object's, which may have gained a prefix or suffix. */
function closest<T>({ metadata }: KubeObject, candidates: readonly T[], nameOf: (one: T) => unknown): T | undefined {
  const lengthOf = (candidate: T): number => {
    const name = nameOf(candidate);
    return typeof name === 'string' && metadata.name.includes(name) ? name.length : 0;
  };
  return candidates.filter(lengthOf).sort((a, b) => lengthOf(b) - lengthOf(a))[0];
}

/** Where a strategic merge patch for this kind has the value that the object has. */
function fieldOf(object: KubeObject, path: FieldPath, patch: unknown): FieldPath | undefined {
  if (getPath(patch, ['kind']) !== object.kind || ['kind', 'apiVersion'].includes(String(path[0]))) return undefined;
  const at = translated(object, path, patch);
  const value = getPath(patch, at);
  return value !== undefined && isDeepStrictEqual(value, getPath(object, path)) ? at : undefined;
}

/** The operation of a JSON patch that gives the field, or something around it, the value that the object has. */
function operationOn(object: KubeObject, path: FieldPath, operations: readonly unknown[]): FieldPath | undefined {
  const index = operations.findLastIndex((operation) => {
    if (!isRecord(operation) || typeof operation.path !== 'string' || !('value' in operation)) return false;
    const steps = operation.path.split('/').slice(1);
    const isAround = steps.every((step, at) => [String(path[at]).replaceAll('/', '~1'), '-'].includes(step));
    return isAround && isDeepStrictEqual(operation.value, getPath(object, path.slice(0, steps.length)));
  });
  return index < 0 ? undefined : [index];
}

/** The same field in a document whose lists have another order. Items are known by their names. */
function translated(object: KubeObject, path: FieldPath, document: unknown): FieldPath {
  const steps: (string | number)[] = [];
  for (const [index, step] of path.entries()) {
    const name = typeof step === 'number' ? getPath(object, [...path.slice(0, index + 1), 'name']) : undefined;
    const list = getPath(document, steps);
    steps.push(name && Array.isArray(list) ? list.findIndex((item) => getPath(item, ['name']) === name) : step);
  }
  return steps;
}

/** kustomize reads some YAML that kubectl would not. */
function orNone(read: () => YamlDocument[]): YamlDocument[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof ArgosmithError) return [];
    throw error;
  }
}
