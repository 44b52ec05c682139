import { describeWith, upstreamChart } from '../support/programs';
import { lifeCycle } from './support/life-cycle';
import { WORLD_PROGRAMS } from './support/world';

describeWith([...WORLD_PROGRAMS, 'helm', 'ARGOSMITH_CHARTS'], 'chart 10.1.1', () =>
  lifeCycle(`chart: { path: ${JSON.stringify(upstreamChart('argo-cd-10.1.1'))} }`),
);
