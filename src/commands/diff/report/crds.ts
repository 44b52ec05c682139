// Changes to a CRD, as those who write its resources see them.

import { getPath } from '../../../base/data';
import { plural } from '../../../base/terminal';
import { describe, type KubeObject } from '../../../model/object';
import { formatSteps, type Step } from '../fields';
import type { ChangedField, ObjectChange } from '../objects';
import type { Entry } from './model';
import { gained } from './privileges';
import { select, text, texts } from './select';

/** A change within a version's schema. */
interface SchemaChange {
  readonly change: ChangedField;
  readonly version: string;
  /** The field of the resource. */
  readonly field: readonly Step[];
  /** The keyword of its schema and what follows, or nothing if the whole field comes or goes. */
  readonly keyword: readonly Step[];
  /** From the version to the field's schema. */
  readonly schemaPath: readonly string[];
}

const SCHEMA = ['schema', 'openAPIV3Schema'];

/** What the CRD no longer takes, and then the rest, with descriptions only counted. */
export function crdEntries({ before, object, fields }: ObjectChange): Entry[] {
  const parsed = fields.map(schemaChangeOf);
  const inSchema = parsed.filter((change) => change !== undefined);
  const worded = inSchema.filter(({ keyword }) => keyword[0] !== 'description');
  const lost = [
    ...versionLosses(before, object),
    ...new Set(worded.flatMap((change) => lossesOf(change, before, object))),
  ];
  const rest = [
    ...gained(servedBy, before, object).map((version) => `+ version ${version}`),
    ...worded.flatMap(({ change, ...at }) => {
      if (at.keyword.length > 0) return [`~ ${nameOf(at)}: ${String(at.keyword[0])}`];
      return change.before === undefined ? [`+ ${nameOf(at)}`] : [];
    }),
    ...(worded.length < inSchema.length ? [`~ ${plural(inSchema.length - worded.length, 'description')}`] : []),
  ];
  const others = fields.filter(
    ({ path }, index) =>
      !parsed[index] && !(path[1] === 'versions' && path.length === 3 && typeof path[2] === 'object'),
  );
  const common = { type: 'changed', subject: describe(object) } as const;
  return [
    ...(lost.length > 0 ? [{ ...common, topic: 'crd-loss', details: lost } as const] : []),
    ...(rest.length + others.length > 0
      ? [{ ...common, topic: 'crd', details: [...new Set(rest)], fields: others } as const]
      : []),
  ];
}

function servedBy(crd: KubeObject): string[] {
  return versionsWith(crd, 'served');
}

function versionsWith(crd: KubeObject | undefined, flag: string): string[] {
  return select(crd, 'spec.versions').flatMap((version) =>
    text(version, flag) === 'true' ? texts(version, 'name') : [],
  );
}

function versionLosses(before: KubeObject | undefined, after: KubeObject): string[] {
  const listed = texts(after, 'spec.versions.name');
  const [stored] = versionsWith(before, 'storage');
  const [storing] = versionsWith(after, 'storage');
  return [
    ...(before ? gained(servedBy, after, before) : []).map((version) => `- version ${version} is no longer served`),
    ...texts(before, 'spec.versions.name')
      .filter((version) => !listed.includes(version))
      .map((version) => `- version ${version} is removed, which the cluster refuses if it has ever stored it`),
    ...(stored && stored !== storing ? [`~ objects are stored as ${storing}, no longer as ${stored}`] : []),
  ];
}

function lossesOf(at: SchemaChange, before: KubeObject | undefined, after: KubeObject): string[] {
  const { change, version, keyword, schemaPath } = at;
  if (keyword.length === 0) return change.after === undefined ? [`- ${nameOf(at)}`] : [];
  // Controllers write the status, and they come with the CRD.
  if (at.field[0] === 'status') return [];
  const [old, now] = [before, after].map((crd) => {
    const found = select(crd, 'spec.versions').find((item) => text(item, 'name') === version);
    return texts(getPath(found, schemaPath), String(keyword[0]));
  });
  const only = (list: string[], other: string[]): string[] => list.filter((item) => !other.includes(item));
  switch (keyword[0]) {
    case 'properties':
      return Object.keys(change.before ?? {}).map((key) => `- ${nameOf({ version, field: [...at.field, key] })}`);
    case 'required':
      return only(now, old).map((key) => `~ ${nameOf({ version, field: [...at.field, key] })} is now required`);
    case 'enum':
      if (old.length === 0) return [`~ ${nameOf(at)} now takes only ${now.join(', ')}`];
      return now.length > 0 ? only(old, now).map((value) => `- ${nameOf(at)} no longer takes ${value}`) : [];
    case 'type':
      return old.length > 0 && now.length > 0 ? [`~ ${nameOf(at)} is now ${now[0]}, no longer ${old[0]}`] : [];
    default:
      return [];
  }
}

function nameOf({ version, field }: Pick<SchemaChange, 'version' | 'field'>): string {
  return `${version} ${formatSteps(field)}`.trim();
}

function schemaChangeOf(change: ChangedField): SchemaChange | undefined {
  const [, versions, version, ...steps] = change.path;
  if (versions !== 'versions' || typeof version !== 'object' || steps[1] !== SCHEMA[1]) return undefined;
  const field: Step[] = [];
  let at = SCHEMA.length;
  for (;;) {
    if (steps[at] === 'properties' && at + 1 < steps.length) field.push(steps[(at += 2) - 1]);
    else if (steps[at] === 'items' || steps[at] === 'additionalProperties')
      field.push({ name: steps[at++] === 'items' ? '' : '*' });
    else
      return {
        change,
        version: version.name,
        field,
        keyword: steps.slice(at),
        schemaPath: steps.slice(0, at) as string[],
      };
  }
}
