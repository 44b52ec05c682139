import type { ApiObject, IResolver } from 'cdk8s';
import type { Workspace } from '../base/workspace';
import { inWave } from '../model/annotations';
import { resourcesIn } from '../model/manifests';
import type { Resource } from '../model/object';
import { stageOf } from '../model/order';
import { placeOf } from './call-sites';
import { declarationOf } from './declarations';
import { ordered, type Edges } from './dependencies';
import { serialize } from './serialize';
import type { ChartNode } from './tree';

/**
 * The objects that a chart's constructs make. One that the order of kinds would not put after its dependency goes
 * into a later sync wave.
 */
export function ownResources(
  { chart, objects }: ChartNode,
  edges: Edges<ApiObject>,
  resolvers: readonly IResolver[],
  workspace: Workspace,
): Resource[] {
  const placed = new Map<ApiObject, { wave: number; stage: number }>();
  const made = (edges.size > 0 ? ordered(objects, edges) : objects).flatMap((object) => {
    const resources = resourcesIn({ value: serialize(object, resolvers), locate: () => placeOf(object) });
    if (edges.size === 0 || resources.length === 0) return resources;
    const stage = stageOf(resources[0].object);
    const earlier = [...(edges.get(object) ?? [])].flatMap((dependency) => placed.get(dependency) ?? []);
    const wave = Math.max(0, ...earlier.map((other) => other.wave + (other.stage < stage ? 0 : 1)));
    placed.set(object, { wave, stage });
    return resources.map((resource) => inWave(resource, wave));
  });
  return [...made, ...(declarationOf(chart).resources?.(workspace) ?? [])];
}
