// The render of a job, and the fields of it that differ from run to run.

import { formatPath, getPath, mapLeaves, setKey, type Data, type FieldPath } from '../../../base/data';
import type { KubeObject } from '../../../model/object';
import { QUICK, type Variant } from '../chart/copy';
import { snippetsIn } from '../chart/snippets';
import type { StagedChart } from '../chart/staged';
import type { Outcome, ValueProblem } from '../job';
import type { Rendered } from '../read-output';
import type { Renderer } from '../renderer';
import { hasCoarseCall, mayHideVolatileCall } from '../template/rewrite';
import { UNSTABLE, differences, type Probe } from './compare';
import { pinsFor } from './pins';

export interface BaseRender extends Pick<Outcome, 'objects' | 'unstable'> {
  readonly probe: Probe;
}

/** Where two runs of a function agree one time in two, so many miss that one time in 256. */
const COARSE_RUNS = 8;

export function renderRepeatably(renderer: Renderer, chart: StagedChart): BaseRender | ValueProblem {
  const { profile } = chart;
  const { job } = renderer;
  let variant: Variant = { volatility: 'keep' };
  const snippets = [...profile.snippets, ...snippetsIn([job.values, job.ownValues])];
  const quick = profile.isUnderstood && !mayHideVolatileCall(snippets) ? renderer.render(QUICK).rendered : undefined;
  if (quick) return { objects: objectsOf(quick), unstable: {}, probe: probing(renderer, [QUICK, variant]) };

  let first = renderer.render(variant);
  if (first.problem && profile.cuts.size > 0) first = renderer.render((variant = { ...variant, isWhole: true }));
  if (first.problem) return first.problem;

  const objects = first.rendered.map(({ object }) => mapLeaves(object, (leaf) => leaf) as KubeObject);
  const unstable: Record<string, string[]> = {};
  const isCoarse = profile.hasCoarseChance || snippets.some(hasCoarseCall);
  for (let run = 0; run < (isCoarse ? COARSE_RUNS : 1); run++) {
    const later = renderer.render({ ...variant, volatility: 'shift' });
    const other = later.rendered ? later : renderer.render(variant);
    if (other.problem) return other.problem;
    for (const path of differences(objects, objectsOf(other.rendered))) {
      const [index, ...field] = path as [number, ...FieldPath];
      if (path.length === 0 || /^(|apiVersion|kind|metadata)$/.test(formatPath(field))) {
        return {
          message: 'the chart renders other objects on each run',
          fix: 'set the values that it would otherwise choose at random or by the clock',
        };
      }
      setKey(getPath(objects, path.slice(0, -1)) as Data, String(field.at(-1)), UNSTABLE);
      unstable[formatPath(field)] ??= pinsFor(first.rendered[index], field, job, chart);
    }
  }
  return { objects, unstable, probe: probing(renderer, [variant]) };
}

/** With the first of these copies that renders. */
function probing(renderer: Renderer, variants: readonly Variant[]): Probe {
  return (values) => {
    for (const variant of variants) {
      const { rendered } = renderer.render(variant, values);
      if (rendered) return objectsOf(rendered);
    }
    return undefined;
  };
}

function objectsOf(rendered: readonly Rendered[]): KubeObject[] {
  return rendered.map(({ object }) => object);
}
