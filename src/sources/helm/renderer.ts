// Runs `helm template` for one job, with its values or with others.

import { deepMerge, getPath, mapLeaves, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { toYaml } from '../../base/yaml/write';
import type { Variant } from './chart/copy';
import { withCrdFolders } from './chart/crd-folders';
import type { StagedChart } from './chart/staged';
import { explainFailure } from './failure';
import type { Job, JobValues, ValueProblem } from './job';
import { causeOf, runHelm } from './program';
import type { OutputReader, Rendered } from './read-output';
import { PRERELEASE_API, SERVED } from './template/rewrite';

export type Attempt =
  | { readonly rendered: readonly Rendered[]; readonly problem?: undefined }
  | { readonly rendered?: undefined; readonly problem: ValueProblem };

export class Renderer {
  constructor(
    private readonly chart: StagedChart,
    readonly job: Job,
    private readonly reader: OutputReader,
    private readonly isWhole: boolean,
  ) {}

  render(variant: Variant, { values, ownValues }: JobValues = this.job): Attempt {
    const { job } = this;
    const merged = deepMerge(values, ownValues);
    const integers = job.integers.filter(
      (path) => typeof getPath(merged, path) === 'bigint' || Number.isInteger(getPath(merged, path)),
    );
    // As a float, an integer past 2^53 would lose digits.
    const input = toYaml(mapLeaves(merged, (leaf) => (typeof leaf === 'bigint' ? String(leaf) : leaf)) as Data);
    const apis = job.apiVersions.flatMap((api) => (new RegExp(PRERELEASE_API).test(api) ? [api, SERVED + api] : [api]));
    const crdFolders = job.skipCrds ? [] : this.chart.profile.crdFolders;
    const printsCrds = crdFolders.some(({ needsHelm }) => needsHelm || this.isWhole);
    const flags = [
      `--namespace=${job.namespace}`,
      `--kube-version=${job.kubernetesVersion}`,
      ...(printsCrds ? ['--include-crds'] : []),
      '--values=-',
      ...apis.flatMap((api) => ['-a', api]),
    ];
    const archive = this.chart.archiveOf(this.isWhole ? { ...variant, isWhole: true } : variant, merged, integers);
    const run = runHelm({ args: ['template', job.name, archive, ...flags], input });
    if (!run.ok) return { problem: explainFailure(causeOf(run), job) };
    try {
      return { rendered: withCrdFolders(this.reader.read(run.stdout), printsCrds ? [] : crdFolders) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { problem: { message: error.findings[0].message, fix: error.findings[0].fix } };
    }
  }
}
