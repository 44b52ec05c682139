// A staged chart in the thread that renders it. While the cache has what is asked for, the chart itself is not read.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { threadId } from 'node:worker_threads';
import type { Cache } from '../../../base/cache';
import type { Data, FieldPath } from '../../../base/data';
import { writeFailure } from '../../../base/files';
import { sha256 } from '../../../base/hash';
import { toJsonText } from '../../../base/json';
import { remember } from '../../../base/remember';
import type { Job } from '../job';
import { outlineOf, type Outline } from '../outline';
import { INTEGERS_FILE, integersTemplate } from '../template/integers';
import { QUICK, packCopy, type Variant } from './copy';
import { loadChart, type ChartContent, type ChartFiles } from './files';
import { traceOf, type ChartProfile, type ChartTrace } from './profile';
import type { Staged } from './stage';
import { chartTree } from './tree';

export class StagedChart {
  readonly profile: ChartProfile;
  private readonly archives = new Map<string, string>();
  private readonly traces = new Map<string, ChartTrace>();
  private loaded?: ChartFiles;
  private compared?: ChartTrace['compared'];

  constructor(
    private readonly staged: Staged,
    private readonly content: ChartContent,
    private readonly cache: Cache,
    private readonly scratch: string,
  ) {
    this.profile = deserialize(staged.profile) as ChartProfile;
  }

  /** With `snippets` of the user's own values, it is made anew for each run: values never touch the disk. */
  trace(snippets: readonly string[] = []): ChartTrace {
    const make = (): ChartTrace => traceOf(this.files, chartTree(this.files), snippets);
    return remember(this.traces, JSON.stringify(snippets), () => {
      if (snippets.length > 0) return make();
      const { trace, digest } = this.staged;
      return trace ? (deserialize(trace) as ChartTrace) : this.cache.value(`${digest} trace`, make);
    });
  }

  /**
   * What `conclude` gives for the trace and the outline of a job. That is kept, since most edits leave the outline as
   * it is, and a large chart's trace takes long to load.
   */
  concluded<T>(name: string, job: Job, conclude: (outline: Outline) => T): T {
    const { digest } = this.staged;
    this.compared ??= this.cache.value(`${digest} compared`, () => this.trace().compared);
    const outline = outlineOf(job, this.compared);
    return this.cache.value(`${digest} ${name} ${toJsonText(outline)}`, () => conclude(outline));
  }

  /** The archive of a copy in which the numbers at `integers` of `values` become integers. */
  archiveOf(variant: Variant, values: Data, integers: readonly FieldPath[]): string {
    const converters = this.profile.folders.flatMap((folder) => {
      const paths = folder ? integers.filter(([key]) => key === 'global') : integers;
      return paths.length > 0 ? [[folder + INTEGERS_FILE, integersTemplate(values, paths)] as const] : [];
    });
    const key = JSON.stringify([this.staged.digest, variant, converters]);
    const make = (): Buffer =>
      variant === QUICK && converters.length === 0
        ? this.staged.archive
        : this.cache.value(key, () => packCopy(this.files, this.profile, variant, converters));
    return remember(this.archives, key, () => write(join(this.scratch, `${threadId}-${sha256(key)}.tgz`), make()));
  }

  private get files(): ChartFiles {
    return (this.loaded ??= loadChart(this.content).files);
  }
}

function write(file: string, archive: Buffer): string {
  try {
    writeFileSync(file, archive);
    return file;
  } catch (error) {
    throw writeFailure(file, error);
  }
}
