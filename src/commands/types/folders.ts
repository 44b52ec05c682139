// Where a project keeps its generated types.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const VALUES_FOLDER = 'imports/values';
export const CRDS_FOLDER = 'imports/crds';

/** The types of charts' values. Nothing imports them, so the compiler must be told of them. */
export function valuesFilesIn(rootDir: string): string[] {
  const folder = join(rootDir, VALUES_FOLDER);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.d.ts')) : [];
  return names.map((name) => join(folder, name));
}

/** It has reviews fold the files away. It also marks a project as having types, as git keeps no empty folder. */
export const ATTRIBUTES = { name: '.gitattributes', text: '* linguist-generated\n' };

export function hasTypes(rootDir: string): boolean {
  return existsSync(join(rootDir, VALUES_FOLDER, ATTRIBUTES.name));
}
