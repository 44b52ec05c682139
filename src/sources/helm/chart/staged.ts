// A chart as helm gets it: a private copy, with our edits. While the cache has what is asked for, the chart itself is not read.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Cache } from '../../../base/cache';
import type { Data, FieldPath } from '../../../base/data';
import { RunError } from '../../../base/errors/finding';
import { writeFailure } from '../../../base/files';
import { remember } from '../../../base/remember';
import { INTEGERS_FILE, integersTemplate } from '../template/integers';
import { applyEdits, type Volatility } from '../template/rewrite';
import { scratchFolder } from '../work';
import { pack } from './archive';
import { loadChart, type ChartFiles, type ChartLocation } from './files';
import { profileOf, type ChartProfile } from './profile';

export interface Variant {
  readonly volatility: Volatility;
  /** With the specs of CRDs left in, and so with the lines of the original. */
  readonly isWhole?: boolean;
}

export class StagedChart {
  readonly profile: ChartProfile;
  /** The text of each spec that is cut out, by its hash. */
  readonly specs = new Map<string, () => Buffer>();
  private readonly archives = new Map<string, string>();
  private loaded?: ChartFiles;

  constructor(
    private readonly location: ChartLocation,
    private readonly digest: string,
    private readonly cache: Cache,
  ) {
    this.profile = this.remembered('profile', () => profileOf(this.files));
    for (const [file, { cuts }] of this.profile.templates) {
      for (const { hash, start, end } of cuts)
        this.specs.set(hash, () => (this.files.get(file) as Buffer).subarray(start, end));
    }
  }

  get files(): ChartFiles {
    if (this.loaded) return this.loaded;
    const { files, digest } = loadChart(this.location);
    if (digest !== this.digest)
      throw new RunError({ message: 'the chart changed while it was being read', fix: 'run again' });
    return (this.loaded = files);
  }

  /** For what depends on this chart's files and on `key` alone. */
  remembered<T>(key: string, make: () => T): T {
    const cached = this.cache.get(`${this.digest} ${key}`);
    if (cached) return deserialize(cached) as T;
    const made = make();
    this.cache.set(`${this.digest} ${key}`, serialize(made));
    return made;
  }

  /** The archive of a copy in which the numbers at `integers` of `values` become integers. */
  archiveOf(variant: Variant, values: Data, integers: readonly FieldPath[]): string {
    const converters = this.profile.folders.flatMap((folder) => {
      const paths = folder ? integers.filter(([key]) => key === 'global') : integers;
      return paths.length > 0 ? [[folder + INTEGERS_FILE, integersTemplate(values, paths)] as const] : [];
    });
    const key = JSON.stringify([variant, converters]);
    const added = [...this.profile.valuesFiles, ...converters];
    const make = (): Buffer =>
      pack(new Map([...this.edited(variant), ...added.map(([file, text]) => [file, Buffer.from(text)] as const)]));
    return remember(this.archives, key, () => writeScratchFile(this.remembered(key, make)));
  }

  private edited({ volatility, isWhole }: Variant): [string, Buffer][] {
    return [...this.files].map(([file, bytes]) => {
      const { edits = [], cuts = [] } = this.profile.templates.get(file) ?? {};
      const wanted = [...edits.filter(({ only = volatility }) => only === volatility), ...(isWhole ? [] : cuts)];
      return [file, wanted.length > 0 ? Buffer.from(applyEdits(bytes.toString('latin1'), wanted), 'latin1') : bytes];
    });
  }
}

function writeScratchFile(archive: Buffer): string {
  const file = join(scratchFolder(), 'chart.tgz');
  try {
    writeFileSync(file, archive);
    return file;
  } catch (error) {
    throw writeFailure(file, error);
  }
}
