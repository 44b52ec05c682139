// The named templates of a chart. Each is traced once for each dot that it can get.

import { remember } from '../../../base/remember';
import type { Condition } from './condition';
import { Container, consume, namesIn, type Flow } from './flow';
import type { Node, Template } from './parse';

/** Stands for `.Template.BasePath`, and for the name of any file that is made from it. */
export const BASE_PATH = '\0templates';
const MAX_RECURSION = 2;

export class Helpers {
  private readonly calls: string[] = [];
  /** For each helper and dot that was traced, the conditions of its callers. */
  private readonly callers = new Map<string, Condition[]>();
  private readonly ids = new Map<unknown, number>();

  constructor(private readonly defines: ReadonlyMap<string, Template['defines']>) {}

  /** A helper that cannot be followed may print all of its dot. */
  call(names: Flow, dot: Flow, condition: Condition, trace: (body: readonly Node[], called: Condition) => void): void {
    for (const name of namesIn(names)) {
      // A whole file, which is traced anyway with the chart as its dot.
      if (name === BASE_PATH && dot.every(isChartContext)) continue;
      const defines = name === undefined ? undefined : this.defines.get(name);
      if (name === undefined || !defines || this.calls.filter((other) => other === name).length >= MAX_RECURSION) {
        consume(dot);
        continue;
      }
      const parts = remember(this.callers, `${name} ${this.keyOf(dot, 2)}`, (): Condition[] => []);
      parts.push(condition);
      if (parts.length > 1) continue;
      this.calls.push(name);
      for (const { body } of defines) trace(body, { kind: 'any', parts });
      this.calls.pop();
    }
  }

  /** Equal for two flows that lead a template to the same values. */
  private keyOf(flow: Flow, depth: number): string {
    return flow
      .map((item) => {
        if (item instanceof Container && depth > 0 && !isChartContext(item))
          return `{${[...item.entries].map(([key, inner]) => `${key}:${this.keyOf(inner, depth - 1)}`)}}`;
        const id = remember(this.ids, item, () => this.ids.size);
        return item instanceof Container ? `${id}/${item.size}` : id;
      })
      .join();
  }
}

function isChartContext(item: Flow[number]): boolean {
  return item instanceof Container && item.entries.has('Subcharts');
}
