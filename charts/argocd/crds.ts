// Argo CD's CRDs must be those of its version: it ignores a field of a later one, and loses one that they lack.

import { getPath, isRecord, minorOf, type Data, type GitOpsChart, type KubeObject } from 'argosmith/kit';
import { CATALOG } from './catalog';
import { NEWEST_BUILT_IN } from './version';

/** For a minor version that the built-in install takes. */
export function crdsOf(minor: number): KubeObject[] {
  const newest = require('#data/argocd-crds.json') as KubeObject[];
  return minor === NEWEST_BUILT_IN ? newest : newest.map((crd) => withoutNewFields(crd, '') as KubeObject);
}

function withoutNewFields(node: unknown, field: string): unknown {
  if (Array.isArray(node)) return node.map((item) => withoutNewFields(item, field));
  if (!isRecord(node)) return node;
  const oldFields = (properties: Data): Data =>
    Object.fromEntries(
      Object.entries(properties)
        .filter(([name]) => !CATALOG.newFields.includes(`${field}.${name}`))
        .map(([name, schema]) => [name, withoutNewFields(schema, name)]),
    );
  return Object.fromEntries(
    Object.entries(node).map(([key, value]) => [
      key,
      key === 'properties' ? oldFields(value as Data) : withoutNewFields(value, field),
    ]),
  );
}

/** Gives a chart that is older than `version` the CRDs of that version, if we have them. */
export function updateChartCrds(chart: GitOpsChart, version: string | undefined, values: Data): void {
  if (minorOf(version ?? '') !== NEWEST_BUILT_IN || getPath(values, ['crds', 'install']) === false) return;
  chart.patch({ kind: 'CustomResourceDefinition' }, (crd) => {
    const own = crdsOf(NEWEST_BUILT_IN).find(({ metadata }) => metadata.name === crd.metadata.name);
    if (own && !hasNewField(crd.spec, '')) Object.assign(crd, { spec: structuredClone(own.spec) });
  });
}

function hasNewField(node: unknown, field: string): boolean {
  if (typeof node !== 'object' || node === null) return false;
  return Object.entries(node).some(([key, value]) =>
    key === 'properties'
      ? Object.entries(value as Data).some(
          ([name, schema]) => CATALOG.newFields.includes(`${field}.${name}`) || hasNewField(schema, name),
        )
      : hasNewField(value, field),
  );
}
