// Argo CD's objects, and what becomes of each.

import { getPath, isRecord, type Data } from '../../../base/data';
import type { KubeObject } from '../../../model/object';
import type { Piece } from '../trial';

/**
 * - `converted`: constructs make its objects.
 * - `dissolved`: it only made Applications, which main.ts now has itself.
 * - `kept`: main.ts has it as it is.
 * - `left`: main.ts does not have it.
 */
export type Fate = 'converted' | 'dissolved' | 'kept' | 'left';

/** An Application, ApplicationSet or AppProject. */
export interface Entry {
  object: KubeObject;
  /** git holds all of it already, so nothing in it is a new secret. */
  isCommitted: boolean;
  /** The Application or ApplicationSet that makes it. */
  parent?: Entry;
  /** Read it with `fateOf`, since the parent has a say. */
  fate: Fate;
  /** Why it is not converted. */
  reason?: string;
  pieces: Piece[];
  /** What the pieces make. */
  objects: KubeObject[];
}

export const KINDS = ['Application', 'ApplicationSet', 'AppProject'];

export function isArgoObject({ apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return KINDS.includes(kind) && String(apiVersion).startsWith('argoproj.io/');
}

/** What a parent goes on making cannot be changed: it would put it back. */
export function fateOf(entry: Entry): Fate {
  return entry.parent && ['kept', 'left'].includes(fateOf(entry.parent)) ? 'left' : entry.fate;
}

export function keep(entry: Entry, reason: string, fate: 'kept' | 'left' = 'kept'): void {
  Object.assign(entry, { fate, reason, pieces: [], objects: [] });
}

export function nameOf({ object }: Entry): string {
  return object.metadata.name;
}

export function labelOf(entry: Entry): string {
  return `${entry.object.kind} ${nameOf(entry)}`;
}

export function specOf({ object }: Entry): Data {
  return mapAt(object, 'spec');
}

export function sourcesOf(spec: Data): Data[] {
  const sources = mapsAt(spec, 'sources');
  return sources.length > 0 ? sources : [spec.source].filter(isRecord);
}

// Input is anyone's YAML. These read what has the right type, and take anything else for absent.

export function mapAt(value: unknown, ...path: string[]): Data {
  const found = getPath(value, path);
  return isRecord(found) ? found : {};
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = getPath(value, path);
  return Array.isArray(found) ? found : [];
}

export function mapsAt(value: unknown, ...path: string[]): Data[] {
  return listAt(value, ...path).filter(isRecord);
}

export function textAt(value: unknown, ...path: string[]): string {
  const found = getPath(value, path);
  return typeof found === 'string' || typeof found === 'number' || typeof found === 'boolean' ? String(found) : '';
}
