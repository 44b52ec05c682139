// Runs templates down every branch at once.

import { ApiFinder } from './apis';
import { all, any, not, type Condition } from './condition';
import { COMPUTED, applyFunction, applyMethod, consume, isReads, pick } from './flow';
import { plainName, union, type Flow } from './flow';
import { BASE_PATH, Helpers } from './helpers';
import type { Block, Command, Node, Operand, Pipeline, Template } from './parse';
import { readCondition } from './read-condition';
import type { Reads } from './reads';
import { isVolatile } from './rewrite';
import { Scope, bind } from './scope';

/** A call of a function whose result differs from run to run. */
export interface VolatileCall {
  readonly condition: Condition;
  /** The values in the same action, as in `.Values.password | default (randAlpha 9)`. */
  readonly beside: readonly (readonly string[])[];
}

/** Told what each function is given, and where. What an action prints counts as given to `print`. */
export type Observer = (name: string, given: Flow, at: Operand) => void;

const MAX_STEPS = 500_000;
const MAX_DEPTH = 400;

/** Where the tracer is. */
interface Spot {
  readonly scope: Scope;
  /** Under which this part runs. */
  readonly condition: Condition;
}

/** One action while it is evaluated. */
interface Action extends Spot {
  readonly touched: Reads[];
  isVolatile?: boolean;
}

export class Tracer {
  /** Everything that `tpl` gets as its dot, and the literals that it may get as its text. */
  tplContext: Flow = [];
  readonly tplLiterals = new Set<string>();
  readonly volatileCalls: VolatileCall[] = [];
  readonly compared = new Set<string>();
  gaveUp = false;

  private steps = 0;
  private depth = 0;
  private readonly helpers: Helpers;
  private readonly apis: ApiFinder;

  constructor(
    defines: ReadonlyMap<string, Template['defines']>,
    private readonly observe?: Observer,
  ) {
    this.helpers = new Helpers(defines);
    this.apis = new ApiFinder(defines);
  }

  enter(body: readonly Node[], dot: Flow, condition: Condition): void {
    this.run(body, { scope: new Scope().declare('$', { flow: dot }), condition }, dot);
  }

  /** Gives the conditions under which these nodes print or change something. */
  private run(nodes: readonly Node[], { scope: outer, condition }: Spot, dot: Flow): Condition[] {
    this.gaveUp ||= this.steps > MAX_STEPS || this.depth > MAX_DEPTH;
    if (this.gaveUp) return [condition];
    this.depth++;
    const spot = { scope: new Scope(outer).declare('.', { flow: dot }), condition };
    const effects = nodes.flatMap((node) => {
      if (node.kind === 'text') return condition;
      if (node.kind === 'action') return this.action(node.pipeline, spot);
      if (node.kind !== 'template') return this.block(node, spot, dot);
      const { flow, touched } = this.evaluate(node.pipeline, spot);
      this.call([node.name], flow, condition);
      return use(touched, condition);
    });
    this.depth--;
    return effects.includes(condition) ? [condition] : effects;
  }

  private block({ kind, pipeline, body, otherwise }: Block, spot: Spot, dot: Flow): Condition[] {
    const { flow, touched } = this.evaluate(pipeline, spot);
    const test = this.conditionOf(pipeline, spot);
    const item = kind === 'range' ? pick(flow, undefined) : flow;
    const scope = new Scope(spot.scope);
    bind(pipeline, item, scope, kind === 'range' ? flow : []);
    const runBody = (): Condition[] =>
      this.run(body, { scope, condition: all(spot.condition, test) }, kind === 'if' ? dot : item);
    const effects = runBody();
    // A later round of a loop sees what an earlier one assigned. What grows even then could reach any depth.
    if (kind === 'range' && scope.grown.splice(0).length > 0) {
      runBody();
      for (const variable of scope.grown) consume(variable.flow);
    }
    if (otherwise.length > 0)
      effects.push(...this.run(otherwise, { scope, condition: all(spot.condition, not(test)) }, dot));
    use(touched, effects.length === 1 ? effects[0] : any(...effects));
    return effects;
  }

  private action(pipeline: Pipeline, spot: Spot): Condition[] {
    const { flow, touched } = this.evaluate(pipeline, spot);
    const [name] = pipeline.variables;
    const head = pipeline.commands.at(-1)?.[0].term;
    const called = head?.kind === 'function' ? plainName(head.name) : '';
    // A merge whose result is thrown away is made for its effect on the first dict.
    if (name === undefined || (name === '$_' && called.startsWith('merge'))) consume(flow);
    if (name === undefined && head) this.observe?.('print', flow, pipeline.commands[0][0]);
    if (pipeline.declares && !(name === '$_' || /^(set|unset|merge.*|required)$/.test(called))) {
      spot.scope.declare(name, {
        flow,
        declaration: pipeline,
        condition: this.conditionOf(pipeline, spot),
        sources: touched,
      });
      return [];
    }
    bind(pipeline, flow, spot.scope, []);
    return [use(touched, spot.condition)];
  }

  private evaluate(pipeline: Pipeline, { scope, condition }: Spot): { flow: Flow; touched: Reads[] } {
    const action: Action = { scope, condition, touched: [] };
    const flow = this.pipeline(pipeline, action);
    const touched = [...new Set(action.touched)];
    if (action.isVolatile)
      this.volatileCalls.push({ condition, beside: touched.flatMap(({ path }) => (path ? [path] : [])) });
    return { flow, touched };
  }

  private conditionOf(pipeline: Pipeline, { scope, condition }: Spot): Condition {
    return readCondition(pipeline, {
      flowOf: (operand) => this.operand(operand, { scope, condition, touched: [] }),
      conditionOf: (name) => scope.get(name)?.condition,
      apisBehind: (part) => this.apis.behind(part, (name) => scope.get(name)?.declaration),
      compared: this.compared,
    });
  }

  private pipeline({ commands }: Pipeline, action: Action): Flow {
    let piped: Flow | undefined;
    for (const command of commands) {
      piped = this.command(command, piped, action);
      for (const item of piped) if (isReads(item)) action.touched.push(item);
    }
    return piped ?? [];
  }

  private command([head, ...operands]: Command, piped: Flow | undefined, action: Action): Flow {
    this.steps++;
    const args = operands.map((operand) => this.operand(operand, action));
    if (piped) args.push(piped);
    if (head.term.kind !== 'function') {
      if (args.length === 0) return this.operand(head, action);
      return applyMethod(head.fields.at(-1), this.operand({ ...head, fields: head.fields.slice(0, -1) }, action), args);
    }
    const { name } = head.term;
    action.isVolatile ||= isVolatile(head);
    this.observe?.(name, (name === 'tpl' ? args.slice(0, 1) : args).flat(), head);
    if (name === 'include') return this.call(args[0] ?? [], args[1] ?? [], action.condition);
    if (name === 'tpl') {
      this.tplContext = union(this.tplContext, args[1] ?? []);
      return consume(args[0] ?? []);
    }
    if (name.startsWith('print') && args.some((flow) => flow.includes(BASE_PATH))) return [BASE_PATH];
    const result = applyFunction(name, args);
    const target = operands[0]?.term;
    if (target?.kind === 'variable' && operands[0].fields.length === 0 && plainName(name).startsWith('merge'))
      action.scope.assign(target.name, result);
    return result;
  }

  private operand(operand: Operand, action: Action): Flow {
    const { term, fields } = operand;
    let flow = COMPUTED;
    if (term.kind === 'group') flow = this.pipeline(term.pipeline, action);
    else if (term.kind === 'variable') {
      const variable = action.scope.get(term.name);
      flow = variable?.flow ?? [];
      action.touched.push(...(variable?.sources ?? []));
    } else if (term.kind === 'function') {
      flow = applyFunction(term.name, []);
      action.isVolatile ||= isVolatile(operand);
    } else if (term.kind === 'text') {
      flow = [term.name];
      if (term.name.includes('{{')) this.tplLiterals.add(term.name);
    }
    for (const field of fields) if (field !== 'AsMap') flow = field === 'YAML' ? consume(flow) : pick(flow, field);
    for (const item of flow) if (isReads(item)) action.touched.push(item);
    return flow;
  }

  private call(names: Flow, dot: Flow, condition: Condition): Flow {
    this.helpers.call(names, dot, condition, (body, called) => this.enter(body, dot, called));
    return COMPUTED;
  }
}

function use(touched: readonly Reads[], condition: Condition): Condition {
  for (const reads of touched) if (reads.uses?.at(-1) !== condition) (reads.uses ??= []).push(condition);
  return condition;
}
