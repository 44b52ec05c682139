// An ApiObject as plain data, without the losses of cdk8s's own `toJson`: nulls, keys such as
// `constructor`, and every field that an imported class does not know or spells differently.

import { ApiObject, JsonPatch, Lazy, ResolutionContext, type IResolver } from 'cdk8s';
import { withoutNulls, formatPath, isRecord, mapLeaves, setKey, type Data } from '../base/data';
import { ArgosmithError, InputError, messageOf } from '../base/errors/finding';
import { MAX_DEPTH } from '../base/yaml/events';
import { Secret } from '../model/secret';
import { placeOf } from './call-sites';

/** What cdk8s keeps private. */
interface Internals {
  readonly props: Data & { readonly metadata?: Data };
  readonly patches: readonly JsonPatch[];
  readonly metadata: Data & { readonly _additionalAttributes: Data };
}

/** An IntOrString, a Quantity or the like. Imported classes read its `value`. */
class Union {
  constructor(readonly value: string | number | boolean) {}
}

const COLLECTIONS = ['labels', 'annotations', 'finalizers', 'ownerReferences'];

export function serialize(object: ApiObject, resolvers: readonly IResolver[]): unknown {
  const stockToJson = ApiObject.prototype.toJson;
  try {
    const given = resolveFields(object, resolvers);
    if (object.toJson === stockToJson) return restore(given, given);
    // A subclass starts from `super.toJson()`, so it is handed our reading in place of the stock one.
    ApiObject.prototype.toJson = function (this: ApiObject): unknown {
      // Imported classes throw on null.
      return this === object ? withoutNulls(given, true) : stockToJson.call(this);
    };
    const made: unknown = object.toJson();
    return isImportedToJson(object) ? restore(given, made) : mapLeaves(made, unwrap);
  } catch (error) {
    if (error instanceof ArgosmithError) throw error;
    throw failure(
      object,
      `cannot be turned into YAML: ${messageOf(error)}`,
      'check the types of its props with `npx tsc --noEmit`',
    );
  } finally {
    ApiObject.prototype.toJson = stockToJson;
  }
}

function failure(object: ApiObject, message: string, fix: string): InputError {
  return new InputError({ subject: object.node.path, place: placeOf(object), message, fix });
}

function resolveFields(object: ApiObject, resolvers: readonly IResolver[]): Data {
  const { props, patches, metadata: own } = object as unknown as Internals;
  const metadata: Data = { ...own._additionalAttributes, name: own.name, namespace: own.namespace };
  for (const field of COLLECTIONS)
    metadata[field] = Object.keys(own[field] as object).length > 0 ? own[field] : undefined;
  if (metadata.generateName && !props.metadata?.name) metadata.name = undefined;
  const fields = resolve({ ...props, metadata }, [], object, resolvers) as Data;
  return patches.length > 0 ? (JsonPatch.apply(fields, ...patches) as Data) : fields;
}

function resolve(
  value: unknown,
  path: (string | number)[],
  object: ApiObject,
  resolvers: readonly IResolver[],
): unknown {
  if (value === null || value === undefined) return value;
  for (const resolver of resolvers) {
    const context = new ResolutionContext(object, path.map(String), value);
    resolver.resolve(context);
    if (context.replaced) return resolve(context.replacedValue, path, object, resolvers);
  }
  if (typeof value === 'string' || typeof value === 'boolean' || typeof value === 'bigint' || Number.isFinite(value))
    return value;
  if (path.length >= MAX_DEPTH)
    throw failure(
      object,
      `nesting is deeper than the limit of ${MAX_DEPTH} levels`,
      'flatten it, and check that no value contains itself',
    );

  const child = (item: unknown, key: string | number): unknown => {
    path.push(key);
    const resolved = resolve(item, path, object, resolvers);
    path.pop();
    return resolved;
  };
  const instance = value as { resolve?: () => unknown; value?: unknown };
  if (Array.isArray(value)) return value.map(child);
  if (typeof instance.resolve === 'function') return resolve(instance.resolve(), path, object, resolvers);
  if (isRecord(value)) {
    const copy: Data = {};
    for (const key of Object.keys(value)) {
      const item = child(value[key], key);
      if (item !== undefined) setKey(copy, key, item);
    }
    return copy;
  }
  if (value instanceof Secret) return value.token;
  if (value instanceof Lazy) return resolve(value.produce(), path, object, resolvers);
  if (['string', 'number', 'boolean'].includes(typeof instance.value)) return new Union(instance.value as string);
  const what = typeof value === 'number' ? String(value) : `a ${(value as object).constructor.name}`;
  throw failure(
    object,
    `${formatPath(path)} is ${what}, which YAML cannot hold`,
    'use text, a number, a list or a plain object',
  );
}

/** Whether `toJson` is the one that `cdk8s import` wrote, as opposed to one that leaves fields out on purpose. */
function isImportedToJson(object: ApiObject): boolean {
  let prototype = Object.getPrototypeOf(object) as object;
  while (!Object.hasOwn(prototype, 'toJson')) prototype = Object.getPrototypeOf(prototype) as object;
  return Object.hasOwn(prototype.constructor, 'GVK');
}

/**
 * Takes the spelling of keys from `made` and everything else from `given`, so that the checks see what the
 * user wrote.
 */
function restore(given: unknown, made: unknown): unknown {
  if (Array.isArray(given))
    return given.map((item, index) => restore(item ?? null, Array.isArray(made) ? made[index] : undefined));
  if (!isRecord(given)) return unwrap(given);
  const spelled = isRecord(made) ? made : {};
  const copy: Data = {};
  for (const key of Object.keys(given)) {
    const name = Object.hasOwn(spelled, key)
      ? key
      : (Object.keys(spelled).find((other) => !Object.hasOwn(given, other) && letters(other) === letters(key)) ?? key);
    setKey(copy, name, restore(given[key], spelled[name]));
  }
  return copy;
}

function letters(key: string): string {
  return key.toLowerCase().replace(/[^a-z\d]/g, '');
}

function unwrap(value: unknown): unknown {
  return value instanceof Union ? value.value : value;
}
