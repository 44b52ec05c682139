// The render of a job, and the fields of it that differ from run to run.

import { formatPath, getPath, mapLeaves, setKey, type Data, type FieldPath } from '../../../base/data';
import type { Finding } from '../../../base/errors/finding';
import { describe, isSecret, type KubeObject, type Resource } from '../../../model/object';
import type { ChartProfile } from '../chart/profile';
import type { Variant } from '../chart/staged';
import type { Outcome, ValueProblem } from '../job';
import type { Rendered } from '../read-output';
import type { Attempt, Renderer } from '../renderer';
import { together, type Work } from '../work';
import { UNSTABLE, differences } from './compare';
import { pinsFor } from './pins';

export interface BaseRender extends Pick<Outcome, 'objects' | 'unstable'> {
  /** The copy of the chart that further renders should use. */
  readonly variant: Variant;
}

/** Where two runs of a function agree one time in two, so many miss that one time in 256. */
const COARSE_RUNS = 8;

export function* renderRepeatably(renderer: Renderer, profile: ChartProfile): Work<BaseRender | ValueProblem> {
  const quick = yield* renderer.render({ volatility: 'fail' });
  if (quick.rendered) return { variant: { volatility: 'keep' }, objects: objectsOf(quick.rendered), unstable: {} };

  const hasCuts = [...profile.templates.values()].some(({ cuts }) => cuts.length > 0);
  let variant: Variant = { volatility: 'keep' };
  let first = yield* renderer.render(variant);
  if (first.problem && hasCuts) first = yield* renderer.render((variant = { ...variant, isWhole: true }));
  if (first.problem) return first.problem;

  function* again(): Work<Attempt> {
    const later = yield* renderer.render({ ...variant, volatility: 'shift' });
    return later.rendered ? later : yield* renderer.render(variant);
  }
  const objects = first.rendered.map(({ object }) => mapLeaves(object, (leaf) => leaf) as KubeObject);
  const unstable: Record<string, string[]> = {};
  for (const other of yield* together(Array.from({ length: profile.hasCoarseChance ? COARSE_RUNS : 1 }, again))) {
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
      unstable[formatPath(field)] ??= pinsFor(first.rendered[index], field, profile);
    }
  }
  return { variant, objects, unstable };
}

/** The fields that are still unstable once the user's patches have run. */
export function unpinnedFields(
  { unstable }: Outcome,
  resources: readonly Resource[],
): Pick<Finding, 'message' | 'fix'>[] {
  return (Object.keys(unstable).length > 0 ? resources : []).flatMap(({ object }) => {
    const fields: string[] = [];
    mapLeaves(
      object,
      (leaf, path) => typeof leaf === 'string' && leaf.includes(UNSTABLE) && fields.push(formatPath(path)),
    );
    if (fields.length === 0) return [];
    const hasName = !object.metadata.name.includes(UNSTABLE);
    const selector = `{ kind: '${object.kind}'${hasName ? `, name: '${object.metadata.name}'` : ''} }`;
    const pins = [...new Set(fields.flatMap((field) => (getPath(unstable, [field]) ?? []) as string[]))];
    const byPatch = `set or delete it with .patch(${selector}, ...)${isSecret(object) ? '; SecretValue.generated() is random once and then remembered' : ''}`;
    return {
      message: `${fields.join(', ')} of ${hasName ? describe(object) : `a ${object.kind}`} ${fields.length > 1 ? 'differ' : 'differs'} from run to run, since the chart uses chance or the clock`,
      fix: pins.length > 0 ? `pin it through the values (see ${pins.join(', ')}), or ${byPatch}` : byPatch,
    };
  });
}

function objectsOf(rendered: readonly Rendered[]): KubeObject[] {
  return rendered.map(({ object }) => object);
}
