// The order of charts: what addDependency says, and what their objects show.
//
// Charts often need each other although no object does: an operator's ServiceMonitor needs the monitoring chart,
// whose certificate needs the operator. Such charts start together, and Argo CD's retries sort it out.

import { groupBy } from '../base/data';
import { InputError, type Finding } from '../base/errors/finding';
import { dependencyOrder } from '../base/graph';
import { LAST_WAVE } from '../model/annotations';
import { describe, type Resource } from '../model/object';
import type { ClusterModel, Unit } from '../model/units';
import { isThirdParty } from './applications';
import { componentsOf } from './components';
import { closureOf, hardNeedsOf, reasonFor, type Needs } from './needs';
import { declaredEdgesOf, edgeOf, promote, type Edge } from './promotion';

/**
 * What the root waits for in a chart's Application before it goes on.
 * - `always`: its health, however long that takes, since the user said so.
 * - `health` or `sync`: that, but only for some minutes. The chart may itself wait for something that no object shows.
 */
export type Wait = 'always' | 'health' | 'sync';

export interface Order {
  readonly needs: Needs;
  /** Why a chart is in the bootstrap that did not ask for it. */
  readonly promotions: ReadonlyMap<Unit, Edge>;
  /** Those that `addDependency` made, and those to charts that Argo CD delivers. */
  readonly edges: readonly Edge[];
  /** The sync wave of each chart that is not in the bootstrap. */
  readonly waves: ReadonlyMap<Unit, number>;
  /** For each of those that is not in the last wave. */
  readonly waits: ReadonlyMap<Unit, Wait>;
}

export function orderOf({ units, settings }: ClusterModel, needs: Needs, findings: Finding[]): Order {
  refuseDeadlocks(needs);
  // Without a repository everything is applied at once.
  const inferred: Needs = settings.repo ? needs : new Map();
  const promotions = promote(units, inferred, findings);
  const isLate = ({ delivery }: Unit): boolean => delivery !== 'bootstrap';
  const all = [
    ...units.flatMap(declaredEdgesOf),
    ...[...inferred.values()]
      .flat()
      // The custom resources of the bootstrap have an Application of their own, which can wait.
      .filter(({ from, to }) => isLate(to.unit) && (isLate(from.unit) || isThirdParty(from.resource.object)))
      .filter(({ from, to }) => from.unit !== to.unit)
      .map(edgeOf),
  ];
  const late = units.filter(isLate);
  const toLate = all.filter(({ to }) => isLate(to));
  const dropped = givingWay(late, toLate, needs);
  const [edges, kept] = [all, toLate].map((some) => some.filter((edge) => !dropped.has(edge)));
  const { waves, waits } = schedule(late, kept);
  // Its sync cannot succeed until a later chart is there.
  for (const { from } of dropped) if (waits.get(from) === 'always') waits.set(from, 'health');
  return { needs, promotions, edges, waves, waits };
}

function refuseDeadlocks(needs: Needs): void {
  const neededBy = (resource: Resource): Resource[] => hardNeedsOf(resource, needs).map(({ to }) => to.resource);
  dependencyOrder(needs.keys(), neededBy, (cycle) => {
    const [first, ...others] = cycle.map(({ object }) => describe(object));
    throw new InputError({
      place: cycle[0].locate(),
      message: `dependency cycle: ${first} needs ${others.join(', which needs ')}`,
      fix: 'let one of them start without the next, as by `optional: true` on a reference or a Secret of your own',
    });
  });
}

/** The edges within each group of charts that all wait for each other. */
function circlesOf(groups: readonly Unit[][], edges: readonly Edge[]): Edge[][] {
  const groupOf = new Map(groups.flatMap((group) => group.map((unit) => [unit, group] as const)));
  const inner = edges.filter(({ from, to }) => groupOf.get(from) === groupOf.get(to));
  return [...groupBy(inner, ({ from }) => groupOf.get(from)).values()];
}

const isDeclared = ({ need }: Edge): boolean => need === undefined;

/** The needs that run against `addDependency`, and that no declared dependency has to have met in order to work. */
function givingWay(units: readonly Unit[], edges: readonly Edge[], needs: Needs): Set<Edge> {
  const disputed = circlesOf(componentsOf(units, edges), edges).filter((circle) => circle.some(isDeclared));
  const awaited = new Set(disputed.length > 0 ? edges.filter(isDeclared).map(({ to }) => to) : []);
  const firm = new Set(
    closureOf(
      [...awaited].flatMap(({ resources }) => resources),
      needs,
    ),
  );
  return new Set(disputed.flat().filter(({ need }) => need && !firm.has(need)));
}

/** A chart's wave is one more than its dependencies' if something waits for it, and otherwise the last. */
function schedule(
  units: readonly Unit[],
  edges: readonly Edge[],
): { waves: Map<Unit, number>; waits: Map<Unit, Wait> } {
  const groups = componentsOf(units, edges);
  const impossible = circlesOf(groups, edges).find((circle) => circle.some(isDeclared));
  if (impossible) refuseCircle(impossible);

  const [outgoing, incoming] = [groupBy(edges, ({ from }) => from), groupBy(edges, ({ to }) => to)];
  const [depths, waves, waits] = [new Map<Unit, number>(), new Map<Unit, number>(), new Map<Unit, Wait>()];
  for (const group of groups) {
    const members = new Set(group);
    const waiting = (unit: Unit): Edge[] => incoming.get(unit)?.filter(({ from }) => !members.has(from)) ?? [];
    const below = group
      .flatMap((unit) => outgoing.get(unit) ?? [])
      .reduce((most, { to }) => Math.max(most, depths.get(to) ?? 0), 0);
    const depth = below + (group.some(({ resources }) => resources.length > 0) ? 1 : 0);
    const isAwaited = group.some((unit) => waiting(unit).length > 0);
    for (const unit of group) {
      depths.set(unit, depth);
      waves.set(unit, isAwaited ? depth : Math.max(depth, LAST_WAVE));
      if (isAwaited) waits.set(unit, waitFor(waiting(unit)));
    }
  }
  return { waves, waits };
}

function waitFor(edges: readonly Edge[]): Wait {
  return edges.some(isDeclared) ? 'always' : edges.some(({ need }) => need?.isActive) ? 'health' : 'sync';
}

/** Names the shortest way back from what an `addDependency` of the circle waits for. */
function refuseCircle(circle: readonly Edge[]): never {
  const first = circle.find(isDeclared) as Edge;
  const outgoing = groupBy(circle, ({ from }) => from);
  const paths = new Map([[first.to, [first]]]);
  for (const [unit, path] of paths) {
    for (const edge of outgoing.get(unit) ?? []) if (!paths.has(edge.to)) paths.set(edge.to, [...path, edge]);
  }
  const steps = (paths.get(first.from) ?? []).map(
    ({ from, to, need }) => `${from.name} waits for ${to.name} (${need ? reasonFor(need) : 'addDependency'})`,
  );
  throw new InputError({
    subject: first.from.name,
    place: first.from.locate(),
    message: `dependency cycle: ${steps.join(', and ')}`,
    fix: 'remove the addDependency, since charts that need each other then start together; or move the object',
  });
}
