// Reads CustomResourceDefinitions and reduces them to field names and types.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load, loadAll } from 'js-yaml';

export interface Crd {
  readonly kind: string;
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly group: string;
    readonly names: { readonly kind: string };
    readonly versions: readonly {
      readonly name: string;
      readonly schema?: { readonly openAPIV3Schema?: object };
      readonly additionalPrinterColumns?: { description?: string }[];
    }[];
  };
}

/** Every CRD in `folder` or, without one, at the `imports` addresses of `configFile`. Descriptions are removed. */
export async function loadCrds(folder: string | undefined, configFile: string): Promise<Crd[]> {
  const texts = folder ? readFolder(folder) : await Promise.all(addressesIn(configFile).map(download));
  const documents = texts.flatMap((text) => loadAll(text)) as (Crd | null)[];
  const crds = documents.filter((document): document is Crd => document?.kind === 'CustomResourceDefinition');
  for (const version of crds.flatMap((crd) => crd.spec.versions)) {
    dropDescriptions(version.schema?.openAPIV3Schema);
    for (const column of version.additionalPrinterColumns ?? []) delete column.description;
  }
  return crds.sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
}

function addressesIn(configFile: string): string[] {
  return (load(readFileSync(configFile, 'utf8')) as { imports: string[] }).imports;
}

function readFolder(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /\.ya?ml$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
}

async function download(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

/** Follows the schema's structure, because a field under `properties` may itself be named `description`. */
function dropDescriptions(part: unknown): void {
  if (typeof part !== 'object' || part === null) return;
  const schema = part as Record<string, unknown>;
  delete schema.description;
  const { properties, items, additionalProperties, not, allOf, anyOf, oneOf } = schema;
  [Object.values(properties ?? {}), items, additionalProperties, not, allOf, anyOf, oneOf]
    .flat()
    .forEach(dropDescriptions);
}
