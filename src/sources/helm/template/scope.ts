// The variables of a template while it is traced.

import type { Condition } from './condition';
import { COMPUTED, isReads, union, type Flow } from './flow';
import type { Pipeline } from './parse';
import type { Reads } from './reads';

export interface Variable {
  flow: Flow;
  readonly declaration?: Pipeline;
  /** What it was declared as, until something is assigned to it. */
  condition?: Condition;
  /** The values that its declaration looked at. They count as used wherever it is. */
  readonly sources?: readonly Reads[];
}

/** A block sees the variables of the blocks around it, and may assign to them. */
export class Scope {
  private own?: Map<string, Variable>;
  /** The variables that came to stand for further values, by assignments in this block or below. */
  readonly grown: Variable[] = [];

  constructor(private readonly outer?: Scope) {}

  get(name: string): Variable | undefined {
    return this.own?.get(name) ?? this.outer?.get(name);
  }

  declare(name: string, variable: Variable): this {
    (this.own ??= new Map()).set(name, variable);
    return this;
  }

  /** Every branch may have run, so the variable keeps what it stood for. */
  assign(name: string, flow: Flow): void {
    const variable = this.get(name);
    if (!variable) return;
    if (flow.some((item) => isReads(item) && !variable.flow.includes(item))) this.noteGrowth(name, variable);
    variable.flow = union(variable.flow, flow);
    variable.condition = undefined;
  }

  private noteGrowth(name: string, variable: Variable): void {
    if (this.own?.has(name)) return;
    this.grown.push(variable);
    this.outer?.noteGrowth(name, variable);
  }
}

/** In `range $key, $item`, the flow goes to the last variable, and the keys of `collection` to the first. */
export function bind({ variables, declares }: Pipeline, flow: Flow, scope: Scope, collection: Flow): void {
  const keys = (): Flow => [
    ...COMPUTED,
    ...collection.filter(isReads).map((reads) => (reads.names ??= { keys: new Map() })),
  ];
  for (const [index, name] of variables.entries()) {
    const own = index === variables.length - 1 ? flow : keys();
    if (declares) scope.declare(name, { flow: own });
    else scope.assign(name, own);
  }
}
