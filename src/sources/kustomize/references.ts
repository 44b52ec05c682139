// The fields through which a kustomization, or the configuration of a built-in plugin, names other files.

import { getPath, isRecord, type Data, type FieldPath } from '../../base/data';

/**
 * - `objects`: a file of objects, or a kustomization's folder.
 * - `plugins`: the same, where the objects configure generators and transformers.
 * - `patch` and `text`: a file of text.
 * - `env` and `data`: what a generator reads. `data` may start with `key=`.
 */
export type Role = 'objects' | 'plugins' | 'patch' | 'text' | 'env' | 'data';

export interface Reference {
  readonly path: FieldPath;
  readonly entry: string;
  readonly role: Role;
}

/** By path, where `*` is each item of a list. */
type Fields = Readonly<Record<string, Role>>;

export const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };
const GENERATOR_FIELDS: Fields = { 'files.*': 'data', 'envs.*': 'env', env: 'env' };

const KUSTOMIZATION_FIELDS: Fields = {
  'resources.*': 'objects',
  'bases.*': 'objects',
  'components.*': 'objects',
  'generators.*': 'plugins',
  'transformers.*': 'plugins',
  'validators.*': 'plugins',
  'patches.*.path': 'patch',
  'patchesJson6902.*.path': 'patch',
  'patchesStrategicMerge.*': 'patch',
  'replacements.*.path': 'text',
  'configurations.*': 'text',
  'crds.*': 'text',
  'openapi.path': 'text',
  ...Object.fromEntries(
    Object.keys(GENERATORS).flatMap((generator) =>
      Object.entries(GENERATOR_FIELDS).map(([field, role]) => [`${generator}.*.${field}`, role]),
    ),
  ),
};

const PLUGIN_FIELDS: Fields = {
  ...GENERATOR_FIELDS,
  path: 'patch',
  'paths.*': 'patch',
  'replacements.*.path': 'text',
  targetFilePath: 'text',
};

export function kustomizationReferences(kustomization: Data): Reference[] {
  return referencesIn(kustomization, KUSTOMIZATION_FIELDS);
}

/** kustomize would read such a field, and so fetch what it names, without our seeing it. */
export function isFieldInOtherCase(key: string): boolean {
  const fields = [...Object.keys(KUSTOMIZATION_FIELDS).map((path) => path.split('.')[0]), 'helmCharts'];
  return !fields.includes(key) && fields.some((field) => field.toLowerCase() === key.toLowerCase());
}

export function pluginReferences(plugin: unknown): Reference[] {
  return getPath(plugin, ['apiVersion']) === 'builtin' ? referencesIn(plugin, PLUGIN_FIELDS) : [];
}

/** Some lists take either a file's name or its content. */
export function isInline(entry: string): boolean {
  return /\n|^\s*\{/.test(entry);
}

/** The items of a list that are maps, each with its index. kustomize reports anything else. */
export function recordsIn(list: unknown): [number, Data][] {
  return Array.isArray(list) ? [...list.entries()].filter(([, item]) => isRecord(item)) : [];
}

function referencesIn(root: unknown, fields: Fields): Reference[] {
  const expand = (path: FieldPath, [step, ...rest]: readonly string[], role: Role): Reference[] => {
    const value = getPath(root, path);
    if (step === undefined) return typeof value === 'string' && value !== '' ? [{ path, entry: value, role }] : [];
    const keys = step !== '*' ? [step] : Array.isArray(value) ? [...value.keys()] : [];
    return keys.flatMap((key) => expand([...path, key], rest, role));
  };
  return Object.entries(fields).flatMap(([field, role]) => expand([], field.split('.'), role));
}
