// Argo CD's CRDs must be those of its version: it ignores a field of a later one, and loses one that they lack.

import { keptCrds, minorOf, type KubeObject, type ReleaseRequest, type Workspace } from 'argosmith/kit';
import { CATALOG } from './catalog';
import { NEWEST_BUILT_IN } from './version';

interface Schema {
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly items?: Schema;
}

interface CrdSpec {
  readonly versions: readonly { readonly schema: { readonly openAPIV3Schema: Schema } }[];
}

const NEW_FIELDS = new Set(CATALOG.newFields);

/** For a minor version that the built-in install takes. */
export function crdsOf(minor: number, workspace: Workspace): KubeObject[] {
  return keptCrds(workspace, `Argo CD 3.${minor}`, () => readCrds(minor));
}

/** Gives a chart that is older than `version` the CRDs of that version, if we have them. */
export function crdUpdater(version = ''): ReleaseRequest['amend'] {
  if (minorOf(version) !== NEWEST_BUILT_IN) return undefined;
  return ({ appVersion = '', objects }, workspace) => {
    const newer = minorOf(appVersion) < NEWEST_BUILT_IN ? crdsOf(NEWEST_BUILT_IN, workspace) : [];
    return objects.map((object) => {
      const own = newer.find(({ kind, metadata }) => kind === object.kind && metadata.name === object.metadata.name);
      return own ? { ...object, spec: own.spec } : object;
    });
  };
}

function readCrds(minor: number): KubeObject[] {
  const newest = require('#data/argocd-crds.json') as KubeObject[];
  if (minor === NEWEST_BUILT_IN) return newest;
  return newest.map((crd) => {
    const spec = crd.spec as CrdSpec;
    const versions = spec.versions.map((version) => ({
      ...version,
      schema: { openAPIV3Schema: withoutNewFields(version.schema.openAPIV3Schema, '') },
    }));
    return { ...crd, spec: { ...spec, versions } };
  });
}

function withoutNewFields(schema: Schema, field: string): Schema {
  if (schema.items) return { ...schema, items: withoutNewFields(schema.items, field) };
  if (!schema.properties) return schema;
  const properties: Record<string, Schema> = {};
  for (const [name, inner] of Object.entries(schema.properties))
    if (!NEW_FIELDS.has(`${field}.${name}`)) properties[name] = withoutNewFields(inner, name);
  return { ...schema, properties };
}
