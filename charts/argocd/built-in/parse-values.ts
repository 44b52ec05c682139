// Refuses every value that the built-in install would not honour, all in one run.

import {
  InputError,
  SecretValue,
  deepMerge,
  formatPath,
  getPath,
  isAllowedUnused,
  isRecord,
  mapLeaves,
  type Data,
  type FieldPath,
  type UserValues,
} from 'argosmith/kit';
import * as v from 'valibot';
import { paramKeys } from '../catalog';
import type { Objection } from '../check-settings';
import { findingsOf, objectionsTo } from '../check-values';
import { NEEDS_CHART, builtInMinorOf } from '../version';
import { objectionsToOtherKey } from './other-keys';
import { builtInValues, type Values } from './values';

const SECTIONS = ['cm', 'params', 'rbac'];
/** The lists that the chart runs through `tpl`. */
const TEMPLATED = ['env', 'extraEnv', 'extraContainers', 'initContainers'];

export function parseValues(user: UserValues, ownValues: Data, subject: string): Values {
  const given = mapLeaves(deepMerge(user.values, ownValues), (leaf) =>
    leaf instanceof SecretValue ? String(leaf) : leaf,
  ) as Data;
  const minor = builtInMinorOf(String(getPath(given, ['global', 'image', 'tag'])));
  // These hold for the chart too, and come first since they say more about the same key.
  const shared = objectionsTo(user.values, { minor, params: paramKeys(minor), idlePrograms: [] });
  const unused = [...shared, ...takeConfigMapKeys(given), ...otherKeys(builtInValues, given, [])];
  const result = v.safeParse(builtInValues, given, { message: 'use a whole number' });
  const objections = [
    ...unused.filter(({ path }) => !isAllowedUnused(user, path)),
    ...templates(given),
    ...(result.issues ?? []).map(wrongType),
  ];
  if (result.success && objections.length === 0) return result.output;
  const names = objections.map(({ path }) => formatPath(path));
  const distinct = objections.filter((_objection, index) => names.indexOf(names[index]) === index);
  throw new InputError(findingsOf(distinct, user, subject));
}

function otherKeys(schema: object, given: unknown, parent: FieldPath): Objection[] {
  const { known, isOff } = schema as { known?: v.ObjectEntries; isOff?: boolean };
  if (!known || !isRecord(given) || (isOff && given.enabled === false)) return [];
  return Object.entries(given).flatMap(([key, value]) =>
    Object.hasOwn(known, key)
      ? otherKeys(known[key], value, [...parent, key])
      : objectionsToOtherKey(value, [...parent, key], Object.keys(known)),
  );
}

/** Takes the keys out that, in the chart, are about a ConfigMap itself and not among its settings. */
function takeConfigMapKeys(given: Data): Objection[] {
  const objections: Objection[] = [];
  for (const section of SECTIONS) {
    const settings = getPath(given, ['configs', section]);
    if (!isRecord(settings)) continue;
    for (const key of ['create', 'annotations'].filter((name) => Object.hasOwn(settings, name))) {
      objections.push(...objectionsToOtherKey(settings[key], ['configs', section, key], []));
      delete settings[key];
    }
  }
  const path = ['configs', 'cm', 'dex.config'];
  if (getPath(given, path))
    objections.push({
      path,
      message: 'has no effect in the built-in install',
      fix: `use sso.oidc; Dex ${NEEDS_CHART}`,
    });
  return objections;
}

/** The chart would fill these in. Here the braces would reach the pod, and mean something else after a move. */
function templates(given: Data): Objection[] {
  const objections: Objection[] = [];
  mapLeaves(given, (leaf, path) => {
    if (TEMPLATED.includes(String(path[1])) && String(leaf).includes('{{')) {
      const fix = `write the value out; a template ${NEEDS_CHART}`;
      objections.push({ path, message: 'holds a Helm template, which the built-in install does not run', fix });
    }
  });
  return objections;
}

/** Says what kind of thing was given and never the text itself, which may be a credential. */
function wrongType({ path, input, message: fix }: v.GenericIssue): Objection {
  return { path: (path ?? []).map(({ key }) => key as string | number), message: `cannot be ${kindOf(input)}`, fix };
}

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return 'this list';
  if (isRecord(value)) return 'this object';
  return typeof value === 'string' ? 'this text' : String(value);
}
