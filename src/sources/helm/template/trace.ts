// Which values a chart's templates reach, and under which conditions.

import { groupBy } from '../../../base/data';
import { all, not, type Condition, UNKNOWN } from './condition';
import { Container, consume } from './flow';
import { BASE_PATH } from './helpers';
import { parseTemplate, type Template } from './parse';
import { readsBelow, type Reads } from './reads';
import { Tracer, type Observer, type VolatileCall } from './tracer';

/** A chart as far as tracing cares. */
export interface TracedChart {
  /** Each with its path in its own chart. */
  readonly templates: readonly (Template & { readonly name: string })[];
  /** Paths of values that helm itself reads, as conditions and tags of dependencies. */
  readonly switches: readonly (readonly string[])[];
  /** The value that turns each subchart off. */
  readonly conditions?: ReadonlyMap<string, readonly string[]>;
  /** By the key that holds each one's values. */
  readonly subcharts: ReadonlyMap<string, TracedChart>;
}

export interface Trace {
  readonly reads: Reads;
  readonly volatileCalls: readonly VolatileCall[];
  /** The `equals` of every condition. */
  readonly compared: ReadonlySet<string>;
}

/** What turns a subchart off. */
const OFF = 'false';

/** `snippets` is text that may be handed to `tpl`. */
export function traceChart(chart: TracedChart, snippets: readonly string[], observe?: Observer): Trace {
  const root: Reads = { keys: new Map(), path: [] };
  const entries: [Template, Container, Condition][] = [];
  const contextOf = (traced: TracedChart, reads: Reads, isOn: Condition): Container => {
    const { path = [] } = reads;
    reads.isChart = true;
    for (const keys of traced.switches) (keys.reduce(readsBelow, reads).uses ??= []).push(isOn);
    const inner = new Container();
    for (const [key, subchart] of traced.subcharts) {
      const keys = traced.conditions?.get(key);
      const isSubchartOn = keys ? all(isOn, not({ kind: 'value', path: [...path, ...keys], equals: OFF })) : isOn;
      inner.add(key, [contextOf(subchart, readsBelow(reads, key), isSubchartOn)]);
    }
    const context = new Container()
      .add('Values', [reads])
      .add('Subcharts', [inner])
      .add('Template', [new Container().add('BasePath', [BASE_PATH])]);
    const folder = path.map((key) => `charts/${key}/`).join('');
    for (const template of traced.templates)
      entries.push([template, context, all(isOn, { kind: 'file', file: folder + template.name })]);
    return context;
  };
  contextOf(chart, root, all());

  const defines = entries.flatMap(([template]) => template.defines);
  const tracer = new Tracer(
    groupBy(defines, ({ name }) => name),
    observe,
  );
  for (const [{ body }, context, condition] of entries) tracer.enter(body, [context], condition);
  if (tracer.tplContext.length > 0)
    for (const snippet of [...snippets, ...tracer.tplLiterals])
      tracer.enter(parseTemplate(snippet).body, tracer.tplContext, UNKNOWN);
  if (tracer.gaveUp || entries.some(([{ isUnderstood }]) => !isUnderstood))
    consume(entries.map(([, context]) => context));
  return { reads: root, volatileCalls: tracer.volatileCalls, compared: tracer.compared.add(OFF) };
}
