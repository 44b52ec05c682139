// Renders one job and checks the result.
import { builtInApis } from '../checks/schema/api-version';
import { mayAskForApis, snippetsIn } from './chart/profile';
import type { StagedChart } from './chart/staged';
import type { Probe } from './checks/compare';
import { deadValues } from './checks/dead-values';
import { renderRepeatably } from './checks/repeatable';
import { secretUse } from './checks/secret-use';
import { misprintedValues, quotedSwitches } from './checks/shapes';
import { apisOf } from './capabilities';
import type { Job, Outcome } from './job';
import type { OutputReader } from './output';
import { Renderer } from './renderer';

export async function runJob(job: Job, chart: StagedChart, reader: OutputReader): Promise<Outcome> {
  const { profile } = chart;
  const asks = snippetsIn([job.values, job.ownValues]).some(mayAskForApis) ? undefined : profile.asks;
  // helm installs the crds/ folders before it renders.
  const ownCrds = asks?.length === 0 ? [] : [...chart.files].flatMap(([file, bytes]) => (/^(charts\/[^/]+\/)*crds\/.*\.(ya?ml|json)$/.test(file) ? reader.crdsIn(bytes) : []));
  const apis = [...new Set([...builtInApis(Number(job.kubernetesVersion.split('.')[1])), ...job.apiVersions, ...ownCrds.flatMap(apisOf)])];
  const renderer = new Renderer(chart, job, reader, apis.filter((api) => asks?.includes(api) ?? true));

  const outcome: Outcome = { chart: profile.name, asks, objects: [], problems: [], unstable: {}, alphabets: {} };
  const base = await renderRepeatably(renderer, profile);
  if ('message' in base) return { ...outcome, failed: true, problems: [base] };

  const { objects, unstable, variant } = base;
  const probe: Probe = async (values) => (await renderer.render(variant, values)).rendered?.map(({ object }) => object);
  const [dead, switches, secrets] = await Promise.all([deadValues(job, chart, objects, probe), quotedSwitches(job, profile.declared, objects, probe), secretUse(job, objects, probe)]);
  const misusedSecrets = secrets.problems.filter(({ path = [] }) => !dead.some((other) => other.path?.every((step, index) => path[index] === step)));
  return { ...outcome, objects, unstable, alphabets: secrets.alphabets, problems: [...dead, ...switches, ...misprintedValues(job, profile.declared, objects), ...misusedSecrets] };
}
