// Runs a chart's templates down every branch at once, and notes the values that they reach.

import { groupBy } from '../../../base/data';
import { COMPUTED, Container, applyFunction, consume, namesIn, pick, plainName, union, type Flow } from './flow';
import { parseTemplate, type Command, type Node, type Operand, type Pipeline, type Template } from './parse';
import { readsBelow, type Reads } from './reads';

/** A chart as far as tracing cares. */
export interface TracedChart {
  readonly templates: readonly Template[];
  /** Paths of values that helm itself reads, as conditions and tags of dependencies. */
  readonly switches: readonly (readonly string[])[];
  /** By the key that holds each one's values. */
  readonly subcharts: ReadonlyMap<string, TracedChart>;
}

/** A variable's cell is shared with the blocks inside its own, which may assign to it. */
type Scope = Map<string, { flow: Flow }>;

const MAX_STEPS = 500_000;
const MAX_DEPTH = 400;
const MAX_RECURSION = 2;

/** Told what each function is given, and where. What an action prints counts as given to `print`. */
export type Observer = (name: string, given: Flow, at: Operand) => void;

/** `snippets` is text that may be handed to `tpl`. */
export function traceReads(chart: TracedChart, snippets: readonly string[], observe?: Observer): Reads {
  const root: Reads = { keys: new Map() };
  const tracer = new Tracer(observe);
  const entries: [Template, Container][] = [];
  const contextOf = ({ templates, switches, subcharts }: TracedChart, reads: Reads): Container => {
    reads.isChart = true;
    for (const path of switches) path.reduce(readsBelow, reads);
    const inner = new Container();
    for (const [key, subchart] of subcharts) inner.add(key, [contextOf(subchart, readsBelow(reads, key))]);
    const context = new Container()
      .add('Values', [reads])
      .add('Subcharts', [inner])
      .add('Template', [new Container().add('BasePath', [BASE_PATH])]);
    entries.push(...templates.map((template): [Template, Container] => [template, context]));
    return context;
  };
  contextOf(chart, root);
  tracer.defines = groupBy(
    entries.flatMap(([{ defines }]) => defines),
    ({ name }) => name,
  );
  for (const [{ body }, context] of entries) tracer.enter(body, [context]);
  if (tracer.tplContext.length > 0)
    for (const snippet of [...snippets, ...tracer.tplLiterals])
      tracer.enter(parseTemplate(snippet).body, tracer.tplContext);
  if (tracer.gaveUp) consume(entries.map(([, context]) => context));
  return root;
}

const BASE_PATH = '\0templates';

class Tracer {
  defines = new Map<string, Template['defines'][number][]>();
  /** Everything that `tpl` gets as its dot, and the literals that it may get as its text. */
  tplContext: Flow = [];
  readonly tplLiterals = new Set<string>();
  gaveUp = false;

  private steps = 0;
  private depth = 0;
  private readonly calls: string[] = [];
  private readonly done = new Set<string>();
  private readonly ids = new Map<unknown, number>();

  constructor(private readonly observe?: Observer) {}

  enter(body: readonly Node[], dot: Flow): void {
    this.run(body, new Map([['$', { flow: dot }]]), dot);
  }

  private run(nodes: readonly Node[], outer: Scope, dot: Flow): void {
    this.gaveUp ||= this.steps > MAX_STEPS || this.depth > MAX_DEPTH;
    if (this.gaveUp) return;
    this.depth++;
    const scope = new Map(outer).set('.', { flow: dot });
    for (const node of nodes) {
      if (node.kind === 'template') this.call([node.name], this.pipeline(node.pipeline, scope));
      else if (node.kind === 'action') this.action(node.pipeline, scope);
      else {
        const inner = new Map(scope);
        const flow = this.pipeline(node.pipeline, inner);
        const item = node.kind === 'range' ? pick(flow, undefined) : flow;
        bind(node.pipeline, item, inner);
        this.run(node.body, inner, node.kind === 'if' ? dot : item);
        this.run(node.otherwise, inner, dot);
      }
    }
    this.depth--;
  }

  private action(pipeline: Pipeline, scope: Scope): void {
    const flow = this.pipeline(pipeline, scope);
    const head = pipeline.commands.at(-1)?.[0].term;
    // A merge whose result is thrown away is made for its effect on the first dict.
    const isMergeInPlace =
      pipeline.variables[0] === '$_' && head?.kind === 'function' && plainName(head.name).startsWith('merge');
    if (pipeline.variables.length === 0 || isMergeInPlace) consume(flow);
    if (pipeline.variables.length === 0 && head) this.observe?.('print', flow, pipeline.commands[0][0]);
    bind(pipeline, flow, scope);
  }

  private pipeline({ commands }: Pipeline, scope: Scope): Flow {
    return commands.reduce<Flow | undefined>((piped, command) => this.command(command, piped, scope), undefined) ?? [];
  }

  private command([head, ...operands]: Command, piped: Flow | undefined, scope: Scope): Flow {
    this.steps++;
    const args = [...operands.map((operand) => this.operand(operand, scope)), ...(piped ? [piped] : [])];
    if (head.term.kind !== 'function') return args.length === 0 ? this.operand(head, scope) : consume(args.flat());
    const { name } = head.term;
    this.observe?.(name, (name === 'tpl' ? args.slice(0, 1) : args).flat(), head);
    if (name === 'include') return this.call(args[0] ?? [], args[1] ?? []);
    if (name === 'tpl') {
      this.tplContext = union(this.tplContext, args[1] ?? []);
      return consume(args[0] ?? []);
    }
    if (name.startsWith('print') && args.flat().includes(BASE_PATH)) return [BASE_PATH];
    const result = applyFunction(name, args);
    const target = operands[0]?.term;
    if (plainName(name).startsWith('merge') && target?.kind === 'variable' && operands[0].fields.length === 0)
      widen(scope, target.name, result);
    return result;
  }

  private operand({ term, fields }: Operand, scope: Scope): Flow {
    let flow = COMPUTED;
    if (term.kind === 'group') flow = this.pipeline(term.pipeline, scope);
    else if (term.kind === 'variable') flow = scope.get(term.name)?.flow ?? [];
    else if (term.kind === 'function') flow = applyFunction(term.name, []);
    else if (term.kind === 'text') flow = [term.name];
    if (term.kind === 'text' && term.name.includes('{{')) this.tplLiterals.add(term.name);
    return fields.reduce((parent, field) => (field === 'AsMap' ? parent : pick(parent, field)), flow);
  }

  private call(names: Flow, dot: Flow): Flow {
    for (const name of namesIn(names)) {
      // A whole file, which is traced anyway with the chart as its dot.
      if (name === BASE_PATH && dot.every((item) => item instanceof Container && item.entries.has('Subcharts')))
        continue;
      const defines = name === undefined ? undefined : this.defines.get(name);
      if (name === undefined || !defines || this.calls.filter((other) => other === name).length >= MAX_RECURSION) {
        consume(dot);
        continue;
      }
      const key = `${name} ${this.keyOf(dot, 2)}`;
      if (this.done.has(key)) continue;
      this.done.add(key);
      this.calls.push(name);
      for (const { body } of defines) this.enter(body, dot);
      this.calls.pop();
    }
    return COMPUTED;
  }

  /** Equal for two flows that lead a template to the same values. */
  private keyOf(flow: Flow, depth: number): string {
    return flow
      .map((item) => {
        if (item instanceof Container && depth > 0)
          return `{${[...item.entries].map(([key, inner]) => `${key}:${this.keyOf(inner, depth - 1)}`)}}`;
        if (!this.ids.has(item)) this.ids.set(item, this.ids.size);
        return this.ids.get(item);
      })
      .join();
  }
}

/** In `range $key, $item`, the flow goes to the last variable. */
function bind({ variables, declares }: Pipeline, flow: Flow, scope: Scope): void {
  for (const [index, name] of variables.entries()) {
    const own = index === variables.length - 1 ? flow : COMPUTED;
    if (declares) scope.set(name, { flow: own });
    else widen(scope, name, own);
  }
}

function widen(scope: Scope, name: string, flow: Flow): void {
  const cell = scope.get(name);
  if (cell) cell.flow = union(cell.flow, flow);
}
