// What `diff` has to say, as data. The terminal, Markdown and JSON all show this.

import { groupBy } from '../../../base/data';
import { SIGNS } from '../format';
import { fieldLines } from '../lines';
import type { ChangedField, ObjectChange } from '../objects';

/**
 * The sections of a report, the most important first.
 * - `blocker`: the change cannot work as it is.
 * - `risk`: a person should look before it is merged.
 * - `news`: what the change does.
 * - `detail`: the rest.
 */
export const TOPICS = {
  error: { rank: 'blocker', title: 'Errors' },
  'dead-value': { rank: 'blocker', title: 'Values that stopped working' },
  stale: { rank: 'blocker', title: 'Not synthesized' },
  deleted: { rank: 'risk', title: 'Deleted' },
  immutable: { rank: 'blocker', title: 'Cannot change in place' },
  version: { rank: 'news', title: 'Versions' },
  image: { rank: 'news', title: 'Images' },
  restart: { rank: 'news', title: 'Restarts' },
  privilege: { rank: 'risk', title: 'New privileges' },
  exposure: { rank: 'risk', title: 'New exposure' },
  'crd-loss': { rank: 'risk', title: 'CRDs that take less' },
  unseen: { rank: 'risk', title: 'Rendered by Argo CD, so their objects are not shown' },
  default: { rank: 'detail', title: 'Chart defaults that you have not set' },
  repeated: { rank: 'detail', title: 'Changes that repeat' },
  object: { rank: 'detail', title: 'Other changes' },
  crd: { rank: 'detail', title: 'Other changes to CRDs' },
  file: { rank: 'detail', title: 'Other files' },
} as const;

export type Topic = keyof typeof TOPICS;

/** One thing that a reader is told. No part of it holds a secret. */
export interface Entry {
  readonly topic: Topic;
  readonly type: ObjectChange['type'];
  /** An object, image, chart, field or file. */
  readonly subject: string;
  /** The subject's version or value. */
  readonly before?: string;
  readonly after?: string;
  readonly note?: string;
  /** The objects that it concerns, where the subject is not one. */
  readonly objects?: readonly string[];
  /** Lines that each start with a sign or a space. */
  readonly details?: readonly string[];
  readonly fields?: readonly ChangedField[];
}

/** What one cluster was compared with, and the result. */
export interface Comparison {
  /** Undefined for the charts outside any Cluster, and for what concerns the whole project. */
  readonly cluster?: string;
  /** Left out for what concerns the whole project. */
  readonly total?: { readonly title: string; readonly summary: string };
  readonly entries: readonly Entry[];
}

export interface ReportEntry extends Entry {
  /** The Clusters that have this very change. */
  readonly clusters: readonly string[];
}

export interface Report {
  /** In the order of their topics. */
  readonly entries: readonly ReportEntry[];
  /** For each cluster, what it was compared with and how many objects differ. */
  readonly totals: readonly { readonly cluster?: string; readonly title: string; readonly summary: string }[];
}

/** An entry that several clusters have is there once. */
export function reportOf(comparisons: readonly Comparison[]): Report {
  const all = comparisons.flatMap(({ cluster, entries }) => entries.map((entry) => ({ cluster, entry })));
  const order = Object.keys(TOPICS);
  const entries = [...groupBy(all, ({ entry }) => toJson(entry)).values()]
    .map((same) => ({ ...same[0].entry, clusters: [...new Set(same.flatMap(({ cluster }) => cluster ?? []))] }))
    .sort((a, b) => order.indexOf(a.topic) - order.indexOf(b.topic));
  const totals = comparisons.flatMap(({ cluster, total }) => (total ? { cluster, ...total } : []));
  return { entries, totals };
}

/** An integer past 2^53 becomes text, which no reader rounds. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'bigint' ? String(item) : item), indent);
}

const NAMES_SHOWN = 2;

/** An entry in one line. With several clusters, it says which have it. */
export function headlineOf(entry: ReportEntry, { totals }: Report): string {
  const { type, subject, before, after, note, objects, clusters } = entry;
  const values = [before, after].filter((value) => value !== undefined).join(' -> ');
  const isEverywhere = clusters.length === totals.length;
  return [
    `${SIGNS[type]} ${subject}${values && `: ${values}`}`,
    note,
    objects && (entry.topic === 'repeated' && objects.length > NAMES_SHOWN ? '' : `in ${some(objects)}`),
    totals.length > 1 && clusters.length > 0 && `[${isEverywhere ? 'all clusters' : clusters.join(', ')}]`,
  ]
    .filter(Boolean)
    .join('  ');
}

export function detailsOf({ details = [], fields = [] }: Entry): string[] {
  return [...details, ...fields.flatMap(fieldLines)];
}

/** `a, b, c and 4 more` */
export function some(names: readonly string[], count = NAMES_SHOWN): string {
  return names.length > count
    ? `${names.slice(0, count).join(', ')} and ${names.length - count} more`
    : names.join(', ');
}
