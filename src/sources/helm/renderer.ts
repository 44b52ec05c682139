// Runs `helm template` for one job, with its values or with others.

import { deepMerge, getPath, mapLeaves, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { toYaml } from '../../base/yaml/write';
import type { StagedChart, Variant } from './chart/staged';
import { explainFailure } from './failure';
import type { Job, ValueProblem } from './job';
import { causeOf } from './program';
import type { OutputReader, Rendered } from './read-output';
import { PRERELEASE_API, SERVED } from './template/rewrite';
import { helm, type Work } from './work';

export type Attempt =
  | { readonly rendered: readonly Rendered[]; readonly problem?: undefined }
  | { readonly rendered?: undefined; readonly problem: ValueProblem };

export class Renderer {
  constructor(
    private readonly chart: StagedChart,
    private readonly job: Job,
    private readonly reader: OutputReader,
    private readonly apiVersions: readonly string[],
  ) {}

  *render(variant: Variant, { values, ownValues }: Pick<Job, 'values' | 'ownValues'> = this.job): Work<Attempt> {
    const { job } = this;
    const merged = deepMerge(values, ownValues);
    const integers = job.integers.filter(
      (path) => typeof getPath(merged, path) === 'bigint' || Number.isInteger(getPath(merged, path)),
    );
    // As a float, an integer past 2^53 would lose digits.
    const input = toYaml(mapLeaves(merged, (leaf) => (typeof leaf === 'bigint' ? String(leaf) : leaf)) as Data);
    const apis = this.apiVersions.flatMap((api) =>
      new RegExp(PRERELEASE_API).test(api) ? [api, SERVED + api] : [api],
    );
    const flags = [
      `--namespace=${job.namespace}`,
      `--kube-version=${job.kubernetesVersion}`,
      '--include-crds',
      '--values=-',
      ...apis.flatMap((api) => ['-a', api]),
    ];
    const run = yield* helm({
      args: ['template', job.name, this.chart.archiveOf(variant, merged, integers), ...flags],
      input,
    });
    if (!run.ok) return { problem: explainFailure(causeOf(run), job) };
    try {
      return { rendered: this.reader.read(run.stdout, this.chart.specs) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { problem: { message: error.findings[0].message, fix: error.findings[0].fix } };
    }
  }
}
