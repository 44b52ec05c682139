// An error that costs a chart some of its objects stays with that chart, and the run goes on with the others.

import { InputError, throwOnErrors, type Finding } from '../base/errors/finding';
import type { Unit } from './units';

export function hasFailed({ errors = [] }: Unit): boolean {
  return errors.length > 0;
}

export function addErrors(unit: Unit, errors: readonly Finding[]): void {
  if (errors.length > 0) unit.errors = [...(unit.errors ?? []), ...errors];
}

/** Gives a unit the objects that `make` returns. One that has failed is left as it is. */
export function attempt(unit: Unit, make: () => Unit['resources']): void {
  try {
    if (!hasFailed(unit)) unit.resources = make();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    addErrors(unit, error.findings);
  }
}

/** Runs a stage that follows these findings. If they hold an error and the stage cannot go on, they are the cause. */
export function after<T>(findings: readonly Finding[], stage: () => T): T {
  try {
    return stage();
  } catch (error) {
    throwOnErrors(findings);
    throw error;
  }
}
