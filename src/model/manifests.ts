import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { compareText, getPath, isRecord, type Data, type FieldPath } from '../base/data';
import { InputError, RunError, type Problem } from '../base/errors/finding';
import { decodeText, readInputFile, readTextFile } from '../base/files';
import { shortHash } from '../base/hash';
import { toJsonText } from '../base/json';
import type { Workspace } from '../base/workspace';
import { parseYamlOnce } from '../base/yaml/cached';
import { parseYaml, type YamlDocument } from '../base/yaml/read';
import { isHook, withOptions } from './annotations';
import { isCrd, type KubeObject, type Resource } from './object';
import { withoutServerFields } from './saved';

/**
 * The files that a file name, folder or glob stands for, as sorted absolute paths. A folder includes its subfolders.
 */
export function findManifestFiles(pattern: string, baseDir: string): string[] {
  const path = resolve(baseDir, pattern);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [path];
  const { globSync } = require('tinyglobby') as typeof import('tinyglobby');
  const options = { absolute: true, expandDirectories: false, ignore: ['**/node_modules/**', '**/._*'] };
  const files = stats
    ? globSync('**/{*,.*}.{yaml,yml,json}', { ...options, cwd: path }).filter(mayHoldObjects)
    : globSync(pattern, { ...options, cwd: baseDir });
  if (files.length > 0) return files.sort(compareText);
  throw new RunError({
    message: stats ? `the folder ${pattern} holds no .yaml, .yml or .json file` : `no file matches ${pattern}`,
    fix: 'check the path',
  });
}

/** kubectl and Argo CD read hidden files too, but most are the settings of some tool, as all hidden folders are. */
function mayHoldObjects(file: string): boolean {
  return !basename(file).startsWith('.') || readTextFile(file).includes('apiVersion');
}

/** With a workspace, its cache is used. */
export function readManifestFile(file: string, workspace?: Workspace): Resource[] {
  const bytes = readInputFile(file);
  const resources = parseManifests(decodeText(bytes, file), file, workspace);
  return resources.map((resource) =>
    isSopsEncrypted(resource.object)
      ? { ...resource, sealed: bytes }
      : { ...resource, object: withoutServerFields(resource.object) },
  );
}

export function readCrds(patterns: readonly string[], baseDir: string, workspace?: Workspace): Resource[] {
  return patterns
    .flatMap((pattern) => findManifestFiles(pattern, baseDir))
    .flatMap((file) => readManifestFile(file, workspace))
    .filter(({ object }) => isCrd(object));
}

/** The objects in multi-document YAML or JSON, with Lists flattened. */
export function parseManifests(text: string, file: string, workspace?: Workspace): Resource[] {
  const documents = workspace ? parseYamlOnce(text, file, workspace) : parseYaml(text, file);
  return documents.flatMap((document) => resourcesIn(document));
}

export function resourcesIn(
  document: Pick<YamlDocument, 'value'> & Pick<Resource, 'locate'>,
  at: FieldPath = [],
): Resource[] {
  const value = getPath(document.value, at);
  const locate: Resource['locate'] = (path = []) => document.locate([...at, ...path]);
  if (isList(value))
    return ((value.items ?? []) as unknown[]).flatMap((_item, index) => resourcesIn(document, [...at, 'items', index]));
  const object = withHookName(value);
  const problem = shapeProblem(object);
  if (problem) throw new InputError({ ...problem, place: locate() });
  return [{ object: object as KubeObject, locate }];
}

export function isSopsEncrypted(object: KubeObject): boolean {
  return typeof getPath(object, ['sops', 'mac']) === 'string';
}

/**
 * Argo CD gives a hook with only `generateName` a new name at each sync. A file needs a lasting one, and so the hook of
 * the sync before has to make way.
 */
function withHookName(value: unknown): unknown {
  const prefix = getPath(value, ['metadata', 'generateName']);
  const object = value as KubeObject;
  if (typeof prefix !== 'string' || object.metadata.name || !isHook(object)) return value;
  const { generateName: _prefix, ...metadata } = object.metadata;
  const name = prefix.slice(0, 53) + shortHash(toJsonText(value));
  const resource = { object: { ...object, metadata: { ...metadata, name } }, locate: () => undefined };
  return withOptions(resource, 'argocd.argoproj.io/hook-delete-policy', ['BeforeHookCreation']).object;
}

function isList(value: unknown): value is Data {
  return (
    isRecord(value) &&
    typeof value.kind === 'string' &&
    value.kind.endsWith('List') &&
    (Array.isArray(value.items) || value.items === null)
  );
}

function shapeProblem(value: unknown): Problem | undefined {
  if (!isRecord(value))
    return {
      message: 'the document is not a Kubernetes object',
      fix: 'give it apiVersion, kind and metadata, or leave the file out',
    };
  for (const field of ['apiVersion', 'kind']) {
    if (typeof value[field] !== 'string' || !value[field])
      return { message: `the object has no ${field}`, fix: `add ${field}, or leave the file out` };
  }
  const name = getPath(value, ['metadata', 'name']) ?? '';
  if (name === '' && getPath(value, ['metadata', 'generateName'])) {
    return {
      message: `the ${value.kind} has generateName but no name, which kubectl apply refuses`,
      fix: 'set metadata.name',
    };
  }
  if (name === '') return { message: `the ${value.kind} has no metadata.name`, fix: 'add one' };
  for (const field of ['name', 'namespace']) {
    if (typeof (getPath(value, ['metadata', field]) ?? '') !== 'string')
      return { message: `metadata.${field} is not text`, fix: 'put it in quotes' };
  }
  return undefined;
}
