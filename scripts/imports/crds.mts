// Reads CustomResourceDefinitions and reduces them to field names and types.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load, loadAll } from 'js-yaml';

/** Every CRD in `folder` or, without one, at the `imports` addresses of `configFile`. Descriptions are removed. */
export async function loadCrds(folder, configFile) {
  const texts = folder ? readFolder(folder) : await Promise.all(load(readFileSync(configFile, 'utf8')).imports.map(download));
  const crds = texts.flatMap((text) => loadAll(text)).filter((document) => document?.kind === 'CustomResourceDefinition');
  for (const version of crds.flatMap((crd) => crd.spec.versions)) {
    dropDescriptions(version.schema?.openAPIV3Schema);
    for (const column of version.additionalPrinterColumns ?? []) delete column.description;
  }
  return crds.sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
}

/** The CRD of one kind, with only `versions`, in that order, if they are given. */
export function selectCrd(crds, group, kind, versions) {
  const crd = crds.find(({ spec }) => spec.group === group && spec.names.kind === kind);
  if (!crd) throw new Error(`no CRD defines ${kind} in ${group}`);
  if (!versions) return crd;
  const selected = versions.map((name) => {
    const version = crd.spec.versions.find((candidate) => candidate.name === name);
    if (!version) throw new Error(`the CRD of ${kind} in ${group} has no version ${name}`);
    return version;
  });
  return { ...crd, spec: { ...crd.spec, versions: selected } };
}

function readFolder(folder) {
  return readdirSync(folder)
    .filter((name) => /\.ya?ml$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
}

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

/** Follows the schema's structure, because a field under `properties` may itself be named `description`. */
function dropDescriptions(schema) {
  if (typeof schema !== 'object' || schema === null) return;
  delete schema.description;
  const { properties = {}, items, additionalProperties, not, allOf, anyOf, oneOf } = schema;
  [Object.values(properties), items, additionalProperties, not, allOf, anyOf, oneOf].flat().forEach(dropDescriptions);
}
