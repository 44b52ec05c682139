// Renders jobs and checks the results.

import type { Cache } from '../../base/cache';
import { remember } from '../../base/remember';
import { builtInApis } from '../../model/api-versions';
import { apisOf } from './capabilities';
import type { Specs } from './chart/crd-specs';
import type { ChartLocation } from './chart/files';
import { mayAskForApis, snippetsIn } from './chart/profile';
import { StagedChart } from './chart/staged';
import type { Probe } from './checks/compare';
import { deadValues } from './checks/dead-values';
import { renderRepeatably } from './checks/repeatable';
import { secretUse } from './checks/secret-use';
import { misprintedValues, quotedSwitches } from './checks/shapes';
import type { Job, Outcome } from './job';
import type { Order } from './outcomes';
import { OutputReader } from './read-output';
import { Renderer } from './renderer';
import { runForEach, type Work } from './work';

export function runJobs(
  orders: readonly (Order & { readonly location: ChartLocation })[],
  cache: Cache,
  specs: Specs,
): Outcome[] {
  const charts = new Map<string, [StagedChart, OutputReader]>();
  const outcomes = runForEach(orders, function* ({ job, location }) {
    const shared = remember(charts, job.digest, (): [StagedChart, OutputReader] => [
      new StagedChart(location, job.digest, cache),
      new OutputReader(specs, cache, job.digest),
    ]);
    return yield* runJob(job, ...shared);
  });
  for (const [, reader] of charts.values()) reader.save();
  return outcomes;
}

function* runJob(job: Job, chart: StagedChart, reader: OutputReader): Work<Outcome> {
  const { profile } = chart;
  const asks = snippetsIn([job.values, job.ownValues]).some(mayAskForApis) ? undefined : profile.asks;
  // helm installs the crds/ folders before it renders.
  const crdFiles = (): Buffer[] =>
    [...chart.files].flatMap(([file, bytes]) =>
      /^(charts\/[^/]+\/)*crds\/.*\.(ya?ml|json)$/.test(file) ? [bytes] : [],
    );
  const ownApis = chart.remembered('apis', () =>
    crdFiles()
      .flatMap((file) => reader.crdsIn(file))
      .flatMap(apisOf),
  );
  const apis = [
    ...new Set([...builtInApis(Number(job.kubernetesVersion.split('.')[1])), ...job.apiVersions, ...ownApis]),
  ];
  const renderer = new Renderer(
    chart,
    job,
    reader,
    apis.filter((api) => asks?.includes(api) ?? true),
  );

  const outcome: Outcome = { chart: profile.name, asks, objects: [], problems: [], unstable: {}, alphabets: {} };
  const base = yield* renderRepeatably(renderer, profile);
  if ('message' in base) return { ...outcome, failed: true, problems: [base] };

  const { objects, unstable, variant } = base;
  const probe: Probe = function* (values) {
    return (yield* renderer.render(variant, values)).rendered?.map(({ object }) => object);
  };
  const dead = yield* deadValues(job, chart, objects, probe);
  const switches = yield* quotedSwitches(job, profile.declared, objects, probe);
  const secrets = yield* secretUse(job, objects, probe);
  const misusedSecrets = secrets.problems.filter(
    ({ path = [] }) => !dead.some((other) => other.path?.every((step, index) => path[index] === step)),
  );
  return {
    ...outcome,
    objects,
    unstable,
    alphabets: secrets.alphabets,
    problems: [...dead, ...switches, ...misprintedValues(job, profile.declared, objects), ...misusedSecrets],
  };
}
