// The work on a chart that no value changes, which is done once for each chart.

import { serialize } from 'node:v8';
import { getPath, mapLeaves, type Data } from '../../../base/data';
import type { Task } from '../../../base/threads';
import { isCrd, type KubeObject } from '../../../model/object';
import { OutputReader } from '../read-output';
import { QUICK, packCopy } from './copy';
import { readCrdFolders } from './crd-folders';
import type { SpecTexts } from './crd-specs';
import { loadChart, type ChartContent } from './files';
import { profileOf, traceOf, type ChartProfile } from './profile';
import { chartTree } from './tree';

export interface StageOrder {
  readonly digest: string;
  readonly content: ChartContent;
  /** The user's values of each release. They only decide whether the chart is traced now or when that is needed. */
  readonly values: readonly Data[];
}

/** What a render needs, so that it does not have to read the chart. */
export interface Staged {
  readonly digest: string;
  /** A serialized ChartProfile, which only the thread that renders has to look into. */
  readonly profile: Buffer;
  /** A serialized ChartTrace. */
  readonly trace?: Buffer;
  /** The copy that helm gets first. */
  readonly archive: Buffer;
}

export interface StageResult extends Pick<ChartProfile, 'name' | 'appVersion' | 'asks'> {
  readonly staged: Staged;
  readonly specs: SpecTexts;
  /** Those in the crds/ folders, with marks for their specs. */
  readonly crds: readonly KubeObject[];
}

export const stageTask: Task<StageOrder, StageResult> = { name: 'stage chart', start: () => stage };

function stage({ digest, content, values }: StageOrder): StageResult {
  const { files } = loadChart(content);
  const tree = chartTree(files);
  const reader = new OutputReader({ cuts: new Map() });
  const profile = profileOf(files, tree, readCrdFolders(files, tree, reader));
  const isTraced = values.some((some) => needsTrace(some, profile.declared));
  const staged = {
    digest,
    profile: serialize(profile),
    trace: isTraced ? serialize(traceOf(files, tree)) : undefined,
    archive: packCopy(files, profile, QUICK),
  };
  const crds = profile.crdFolders.flatMap(({ objects }) => objects.map(({ object }) => object)).filter(isCrd);
  const specs = new Map(reader.specs);
  for (const [file, cuts] of profile.cuts)
    for (const { hash, start, end } of cuts) specs.set(hash, (files.get(file) as Buffer).subarray(start, end));
  return { name: profile.name, appVersion: profile.appVersion, asks: profile.asks, staged, specs, crds };
}

/**
 * False for values that only change defaults and turn nothing on: the checks then need not know what the templates
 * read.
 */
function needsTrace(values: Data, declared: Data): boolean {
  let isNeeded = false;
  mapLeaves(values, (leaf, path) => {
    const byDefault = getPath(declared, path);
    isNeeded ||= byDefault === undefined || (leaf === true && byDefault !== true);
  });
  return isNeeded;
}
