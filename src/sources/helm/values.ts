import { resolve } from 'node:path';
import { deepMerge, formatPath, getPath, isRecord, mapLeaves, type Data, type FieldPath } from '../../base/data';
import { captureCallSite } from '../../base/errors/call-site';
import { InputError, withContext, type Place } from '../../base/errors/finding';
import { readTextFile } from '../../base/files';
import { MAX_DEPTH } from '../../base/yaml/events';
import { parseYaml } from '../../base/yaml/read';
import type { UserValues, ValuesProps } from '../../model/release';
import { Secret } from '../../model/secret';
import { assign, parseSet } from './set';

interface Layer {
  readonly value: Data;
  locate(path: FieldPath): Place | undefined;
}

export function readValues(props: ValuesProps, rootDir: string, subject: string): UserValues {
  const callSite = captureCallSite();
  return withContext(subject, callSite, () => {
    refuseOddValues(props.values, []);
    const layers = [
      ...(props.valuesFiles ?? []).flatMap((file) => readValuesFile(resolve(rootDir, file))),
      { value: props.values ?? {}, locate: callSite },
    ];
    // A copy, since `set` changes lists in place.
    const merged = mapLeaves(deepMerge(...layers.map(({ value }) => value)), (leaf) => leaf ?? null) as Data;
    for (const [index, entry] of (props.set ?? []).entries()) {
      withContext(`${subject}: set[${index}]`, callSite, () =>
        parseSet(entry).forEach((assignment) => assign(merged, assignment)),
      );
    }
    const integers: FieldPath[] = [];
    const values = mapLeaves(merged, (leaf, path) => {
      if (typeof leaf !== 'bigint') return leaf;
      integers.push(path);
      return Number.isSafeInteger(Number(leaf)) ? Number(leaf) : leaf;
    }) as Data;
    const locate = (path: FieldPath): Place | undefined =>
      layers.findLast(({ value }) => getPath(value, path) !== undefined)?.locate(path) ?? callSite();
    return { values, integers, allowUnused: props.allowUnusedValues, locate };
  });
}

/** Whether `allowUnusedValues` names this key or one above it. A dot within a key may be quoted, escaped or bare. */
export function isAllowedUnused({ allowUnused = [] }: Pick<UserValues, 'allowUnused'>, path: FieldPath): boolean {
  if (allowUnused.length === 0) return false;
  const bare = (name: string): string => name.replace(/["\\]/g, '');
  const key = bare(formatPath(path));
  return allowUnused
    .map(bare)
    .some((name) =>
      [key, `values.${key}`].some(
        (spelled) => spelled === name || spelled.startsWith(`${name}.`) || spelled.startsWith(`${name}[`),
      ),
    );
}

/** The entries of `allowUnusedValues` that name no key. */
export function idleAllowances({ values, allowUnused = [] }: UserValues): string[] {
  const names = (name: string, value: unknown, path: FieldPath): boolean =>
    (path.length > 0 && isAllowedUnused({ allowUnused: [name] }, path)) ||
    childrenOf(value, path).some(([item, inner]) => names(name, item, inner));
  return allowUnused.filter((name) => !names(name, values, []));
}

/** The items of a list or map, each with its path. */
export function childrenOf(value: unknown, path: FieldPath): [unknown, FieldPath][] {
  if (Array.isArray(value)) return value.map((item, index) => [item, [...path, index]]);
  return Object.entries(isRecord(value) ? value : {}).map(([key, item]) => [item, [...path, key]]);
}

/** Each document is a layer, as in helm. */
function readValuesFile(file: string): Layer[] {
  return parseYaml(readTextFile(file), file).map(({ value, locate }) => {
    if (!isRecord(value))
      throw new InputError({
        place: locate(),
        message: 'a values file must hold a map',
        fix: 'write it as key: value lines',
      });
    if (getPath(value, ['sops', 'mac']))
      throw new InputError({
        place: locate(),
        message: 'the values file is SOPS-encrypted',
        fix: 'give its secrets as SecretValues, and the rest in a plain file',
      });
    return { value, locate };
  });
}

function refuseOddValues(value: unknown, path: FieldPath): void {
  if (path.length > MAX_DEPTH)
    throw new InputError({
      message: `values are nested deeper than the limit of ${MAX_DEPTH} levels`,
      fix: 'check that no value contains itself',
    });
  if (Array.isArray(value) || isRecord(value))
    return childrenOf(value, path).forEach(([item, inner]) => refuseOddValues(item, inner));
  if (
    value === null ||
    value instanceof Secret ||
    Number.isFinite(value) ||
    ['string', 'boolean', 'bigint', 'undefined'].includes(typeof value)
  )
    return;
  const what = typeof value === 'number' ? String(value) : `a ${(value as object).constructor.name}`;
  throw new InputError({
    message: `${formatPath(['values', ...path])} is ${what}, which YAML cannot hold`,
    fix: 'use text, a number, a list or a plain object',
  });
}
