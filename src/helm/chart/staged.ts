// A chart as helm gets it: a private copy, with our edits.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { RunError } from '../../errors/finding';
import type { Cache } from '../../system/cache';
import type { Data, FieldPath } from '../../system/data';
import { writeFailure } from '../../system/files';
import { scratchFolder } from '../scratch';
import { INTEGERS_FILE, integersTemplate } from '../template/integers';
import { applyEdits, type Volatility } from '../template/rewrite';
import { loadChart, type ChartFiles, type ChartLocation } from './files';
import { profileOf, type ChartProfile } from './profile';

export interface Variant {
  readonly volatility: Volatility;
  /** With the specs of CRDs left in, and so with the lines of the original. */
  readonly isWhole?: boolean;
}

export class StagedChart {
  readonly files: ChartFiles;
  readonly profile: ChartProfile;
  /** The text of each spec that is cut out, by its hash. */
  readonly specs = new Map<string, Buffer>();
  private readonly folders = new Map<string, string>();

  constructor(location: ChartLocation, digest: string, cache: Cache) {
    const loaded = loadChart(location);
    if (loaded.digest !== digest) throw new RunError({ message: 'the chart changed while it was being read', fix: 'run again' });
    this.files = loaded.files;
    const cached = cache.get(`profile ${digest}`);
    this.profile = cached ? (deserialize(cached) as ChartProfile) : profileOf(this.files);
    if (!cached) cache.set(`profile ${digest}`, serialize(this.profile));
    for (const [file, { cuts }] of this.profile.templates) {
      for (const { hash, start, end } of cuts) this.specs.set(hash, (this.files.get(file) as Buffer).subarray(start, end));
    }
  }

  /** The folder of a copy, in which the numbers at `integers` of `values` become integers. */
  folderOf(variant: Variant, values: Data, integers: readonly FieldPath[]): string {
    const converters = this.profile.folders.flatMap((folder) => {
      const paths = folder ? integers.filter(([key]) => key === 'global') : integers;
      return paths.length > 0 ? [[folder + INTEGERS_FILE, integersTemplate(values, paths)] as const] : [];
    });
    const key = JSON.stringify([variant, converters]);
    const folder = this.folders.get(key) ?? write(new Map<string, Buffer | string>([...this.edited(variant), ...this.profile.valuesFiles, ...converters]));
    this.folders.set(key, folder);
    return folder;
  }

  private edited({ volatility, isWhole }: Variant): [string, Buffer][] {
    return [...this.files].map(([file, bytes]) => {
      const { edits = [], cuts = [] } = this.profile.templates.get(file) ?? {};
      const wanted = [...edits.filter(({ only = volatility }) => only === volatility), ...(isWhole ? [] : cuts)];
      return [file, wanted.length > 0 ? Buffer.from(applyEdits(bytes.toString('latin1'), wanted), 'latin1') : bytes];
    });
  }
}

function write(files: ReadonlyMap<string, Buffer | string>): string {
  const folder = scratchFolder();
  try {
    for (const parent of new Set([...files.keys()].map(dirname))) mkdirSync(join(folder, parent), { recursive: true });
    for (const [file, content] of files) writeFileSync(join(folder, file), content);
  } catch (error) {
    throw writeFailure(folder, error);
  }
  return folder;
}
