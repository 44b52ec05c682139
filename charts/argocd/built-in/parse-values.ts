// Refuses every value that the built-in install would not honour, all in one run.

import {
  deepMerge,
  formatPath,
  getPath,
  isRecord,
  mapLeaves,
  InputError,
  closest,
  SecretValue,
  isAllowedUnused,
  type Data,
  type FieldPath,
  type UserValues,
} from 'argosmith/kit';
import * as v from 'valibot';
import { paramKeys } from '../catalog';
import { checkArgoCdValues } from '../check-values';
import { NEEDS_CHART, builtInValues, type Values } from './values';

const PARAM_KEYS = paramKeys(305);

interface Refusal {
  readonly path: FieldPath;
  readonly fix: string;
  /** @default that it has no effect */
  readonly message?: string;
}

export function parseValues(user: UserValues, ownValues: Data, subject: string): Values {
  const given = mapLeaves(deepMerge(user.values, ownValues), (leaf) =>
    leaf instanceof SecretValue ? String(leaf) : leaf,
  );
  const result = v.safeParse(builtInValues, given, { message: 'use a whole number' });
  const unused = [...unknownKeys(builtInValues, given, []), ...unreadSettings(given)].filter(
    ({ path }) => !isAllowedUnused(user, path),
  );
  // These hold for the chart too, and say more about the same key.
  const misplaced = checkArgoCdValues(user, subject);
  const problems = [...unused, ...(result.issues ?? []).map(wrongType)].flatMap(
    ({ path, message = 'has no effect in the built-in install', fix }) => {
      const name = formatPath(['values', ...path]);
      return misplaced.some((finding) => finding.message.startsWith(`${name} `))
        ? []
        : [{ subject, place: user.locate(path), message: `${name} ${message}`, fix }];
    },
  );
  if (!result.success || misplaced.length + problems.length > 0) throw new InputError([...misplaced, ...problems]);
  return result.output;
}

function unknownKeys(schema: object, given: unknown, parent: FieldPath): Refusal[] {
  const { known } = schema as { known?: v.ObjectEntries };
  if (!known || !isRecord(given)) return [];
  return Object.entries(given).flatMap(([key, value]) => {
    if (Object.hasOwn(known, key)) return unknownKeys(known[key], value, [...parent, key]);
    const match =
      Object.keys(known).find((name) => name.toLowerCase() === `extra${key.toLowerCase()}`) ??
      closest(key, Object.keys(known));
    return [
      {
        path: [...parent, key],
        fix: match ? `did you mean ${match}? Any other key ${NEEDS_CHART}` : `this key ${NEEDS_CHART}`,
      },
    ];
  });
}

function unreadSettings(given: unknown): Refusal[] {
  const fixFor = (section: string, key: string): string | undefined => {
    // In the chart these two are about the ConfigMap itself.
    if (key === 'create' || key === 'annotations') return `this key ${NEEDS_CHART}`;
    if (section === 'cm' && key === 'dex.config') return `use oidc.config; Dex ${NEEDS_CHART}`;
    if (section !== 'params' || PARAM_KEYS.has(key)) return undefined;
    const match = closest(key, PARAM_KEYS);
    return `no container reads this key: ${match ? `did you mean ${match}?` : 'remove it'}`;
  };
  return ['cm', 'params', 'rbac'].flatMap((section) => {
    const settings = getPath(given, ['configs', section]);
    return Object.keys(isRecord(settings) ? settings : {}).flatMap((key) => {
      const fix = fixFor(section, key);
      return fix ? [{ path: ['configs', section, key], fix }] : [];
    });
  });
}

/** Says what kind of thing was given and never the text itself, which may be a credential. */
function wrongType({ path, input, message: fix }: v.GenericIssue): Refusal {
  const kind = Array.isArray(input)
    ? 'this list'
    : isRecord(input)
      ? 'this object'
      : typeof input === 'string'
        ? 'this text'
        : String(input);
  return { path: (path ?? []).map(({ key }) => key as string | number), message: `cannot be ${kind}`, fix };
}
