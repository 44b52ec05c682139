// What has to be there before Argo CD runs cannot be left to Argo CD.

import type { Finding } from '../base/errors/finding';
import type { Resource } from '../model/object';
import type { Unit } from '../model/units';
import { closureOf, type Need, type Needs } from './needs';
import { podOf } from './references';

/** `from` comes after `to`: for a need of one of its objects or, without one, by `addDependency`. */
export interface Edge {
  readonly from: Unit;
  readonly to: Unit;
  readonly need?: Need;
}

export function edgeOf(need: Need): Edge {
  return { from: need.from.unit, to: need.to.unit, need };
}

export function declaredEdgesOf(from: Unit): Edge[] {
  return Array.from(from.dependsOn, (to) => ({ from, to }));
}

export function workloadsOf({ resources }: Unit): Resource[] {
  return resources.filter(({ object }) => podOf(object));
}

/**
 * Moves into the bootstrap each chart that a bootstrap chart depends on, or without which its pods cannot start.
 * Its other objects can wait for Argo CD. Gives the reason for each move.
 */
export function promote(units: readonly Unit[], needs: Needs, findings: Finding[]): Map<Unit, Edge> {
  const reasons = new Map<Unit, Edge>();
  const bootstrap = new Set(units.filter(({ delivery }) => delivery === 'bootstrap'));
  for (const unit of bootstrap) {
    for (const edge of [...declaredEdgesOf(unit), ...closureOf(workloadsOf(unit), needs).map(edgeOf)]) {
      if (edge.to.delivery === 'root') findings.push(tooLate(unit, edge.to));
      if (edge.to.delivery !== 'workload') continue;
      edge.to.delivery = 'bootstrap';
      bootstrap.add(edge.to);
      reasons.set(edge.to, edge);
    }
  }
  return reasons;
}

function tooLate({ name, locate }: Unit, dependency: Unit): Finding {
  const message = `is applied before Argo CD runs, but depends on ${dependency.name}, which Argo CD installs`;
  return { severity: 'error', subject: name, place: locate(), message, fix: 'remove the dependency' };
}
