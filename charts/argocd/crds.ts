// Argo CD's CRDs must be those of its version: it ignores a field of a later one, and loses one that they lack.

import { getPath, minorOf, type Data, type GitOpsChart, type KubeObject } from 'argosmith/kit';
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
export function crdsOf(minor: number): KubeObject[] {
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

function hasNewField({ properties = {}, items }: Schema, field: string): boolean {
  if (items) return hasNewField(items, field);
  return Object.entries(properties).some(
    ([name, inner]) => NEW_FIELDS.has(`${field}.${name}`) || hasNewField(inner, name),
  );
}

/** Gives a chart that is older than `version` the CRDs of that version, if we have them. */
export function updateChartCrds(chart: GitOpsChart, version: string | undefined, values: Data): void {
  if (minorOf(version ?? '') !== NEWEST_BUILT_IN || getPath(values, ['crds', 'install']) === false) return;
  let isOlder: boolean | undefined;
  // The chart's CRDs are of one version, so the first says it for all, and the large ones need not be read.
  chart.patch({ kind: 'CustomResourceDefinition' }, (crd) => {
    const own = crdsOf(NEWEST_BUILT_IN).find(({ metadata }) => metadata.name === crd.metadata.name);
    if (!own) return;
    isOlder ??= !hasNewField((crd.spec as CrdSpec).versions[0].schema.openAPIV3Schema, '');
    if (isOlder) Object.assign(crd, { spec: own.spec });
  });
}
