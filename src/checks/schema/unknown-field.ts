import { formatPath } from '../../base/data';
import { closest, suggest } from '../../base/errors/suggest';
import { kubernetesTable, kubernetesVersions, minorOf, schemaOf, type Schema, type Table } from '../../model/schemas';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import type { Report } from '../rule';
import { isSlipOf } from './slips';
import type { KindInfo } from './tables';

export const SET_VERSION = 'set the Kubernetes version that the cluster runs';

/** Reports a field that `schema`, which describes the map around it, does not have. */
export function reportUnknownField(
  field: Field,
  schema: Schema,
  { source, table }: Pick<KindInfo, 'source' | 'table'>,
  { minor, input }: Inventory,
  report: Report,
): void {
  const [key, names] = [String(field.key), Object.keys(schema.properties ?? {})];
  const cause = `is not a field of ${(source === 'kubernetes' && schema.title) || field.resource.object.kind}`;
  const since = source === 'kubernetes' ? firstVersionWith(key, table.schemas.indexOf(schema), minor) : undefined;
  if (since)
    return report(
      field,
      `${cause} before Kubernetes ${since}, and the target is 1.${minor}`,
      `${SET_VERSION}, or remove it`,
    );

  const likely = closest(key, names);
  const home = likely?.toLowerCase() === key.toLowerCase() ? undefined : homeOf(key, schema, table);
  const fix = home ? `move it to ${formatPath([...(field.parent as Field).path, ...home])}` : suggest(key, names);
  if (minor > minorOf(table.version) && !isSlipOf(key, likely ?? ''))
    return report(field, `${cause} in Kubernetes ${table.version}, the newest known here`, fix, 'warning');
  const supply = `; or, if the cluster's CRD is newer, name that one ${input.app ? 'in `crds`' : 'with --crds'}`;
  report(field, cause, source === 'bundled' && !home && !likely ? fix + supply : fix);
}

/** The first version after the target in which the type at `index` has this field. */
function firstVersionWith(key: string, index: number, minor: number): string | undefined {
  return kubernetesVersions().find(
    (version) =>
      minorOf(version) > minor &&
      Object.hasOwn(kubernetesTable(minorOf(version)).schemas[index]?.properties ?? {}, key),
  );
}

/** The path to a field of this name one or two levels further down, which is where a slip of indentation comes from. */
function homeOf(key: string, schema: Schema, table: Table, depth = 2): string[] | undefined {
  const children = Object.entries(schema.properties ?? {}).map(
    ([name, part]) => [name, schemaOf(table, part)] as const,
  );
  const direct = children.find(([, child]) => child.properties && Object.hasOwn(child.properties, key));
  if (direct) return [direct[0], key];
  for (const [name, child] of depth > 1 ? children : []) {
    const deeper = homeOf(key, child, table, depth - 1);
    if (deeper) return [name, ...deeper];
  }
  return undefined;
}
