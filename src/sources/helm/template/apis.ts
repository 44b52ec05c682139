// Where a template asks whether the cluster has an API.

import type { Command, Node, Operand, Pipeline, Template } from './parse';

const API = /^[a-z\d.-]+\/v\d\w*(\/\w+)?$/;

/**
 * What the command at `index` of a pipeline asks for: by `Has`, which only APIVersions has, by whatever way it is
 * reached, or by `has` on that list. Undefined if it asks nothing.
 */
export function askedIn(commands: readonly Command[], index: number): readonly Operand[] | undefined {
  const [head, argument, list] = commands[index] ?? [];
  if (head?.term.kind === 'function' && head.term.name === 'has')
    return list?.fields.at(-1) === 'APIVersions' ? [argument] : undefined;
  if (head?.fields.at(-1) !== 'Has') return undefined;
  return argument ? [argument] : index > 0 ? commands.slice(0, index).flat() : undefined;
}

/** The API that this command asks for, if that is literal text. */
export function apiAskedBy(commands: readonly Command[], index: number): string | undefined {
  const [only, other] = askedIn(commands, index) ?? [];
  return only?.term.kind === 'text' && !other ? only.term.name : undefined;
}

/** All that these templates ask for. Undefined if that may be any API. */
export function apisAskedIn(templates: readonly (Template & { readonly source: string })[]): string[] | undefined {
  const asks = new Set<string>();
  const asking = templates.filter(({ source }) => /Capabilities|APIVersions|\.Has\b/.test(source));
  for (const { commands } of asking.flatMap(({ pipelines }) => pipelines)) {
    for (const [index, command] of commands.entries()) {
      const api = apiAskedBy(commands, index);
      const passesOn = command.some(({ fields }) => fields.includes('APIVersions') || fields.at(-1) === 'Capabilities');
      if (api !== undefined) asks.add(api);
      else if (passesOn || askedIn(commands, index)) return undefined;
    }
  }
  return [...asks];
}

/** Finds the APIs that a pipeline seems to ask for by way of helpers and variables. It is a guess. */
export class ApiFinder {
  private readonly helpers = new Map<string, Clues>();

  constructor(private readonly defines: ReadonlyMap<string, Template['defines']>) {}

  behind(pipeline: Pipeline, declarationOf: (variable: string) => Pipeline | undefined): string[] {
    const clues = { asks: false, apis: new Set<string>() };
    this.inPipeline(pipeline, clues, declarationOf);
    return clues.asks ? [...clues.apis] : [];
  }

  /** Declarations are followed one step, since a name may have stood for something else there. */
  private inPipeline(
    { commands }: Pipeline,
    clues: Clues,
    declarationOf?: (name: string) => Pipeline | undefined,
  ): void {
    clues.asks ||= commands.some((_command, index) => askedIn(commands, index));
    for (const { term } of commands.flat()) {
      const declaration = term.kind === 'variable' && declarationOf?.(term.name);
      if (term.kind === 'group') this.inPipeline(term.pipeline, clues, declarationOf);
      else if (declaration) this.inPipeline(declaration, clues);
      else if (term.kind === 'text') this.inText(term.name, clues);
    }
  }

  private inText(text: string, clues: Clues): void {
    if (API.test(text)) clues.apis.add(text);
    const defines = this.defines.get(text);
    if (!defines) return;
    let found = this.helpers.get(text);
    if (!found) {
      this.helpers.set(text, (found = { asks: false, apis: new Set() }));
      for (const { body } of defines) this.inNodes(body, found);
    }
    clues.asks ||= found.asks;
    for (const api of found.apis) clues.apis.add(api);
  }

  private inNodes(nodes: readonly Node[], clues: Clues): void {
    for (const node of nodes) {
      if (node.kind === 'text') this.inText(node.text.trim(), clues);
      else this.inPipeline(node.pipeline, clues);
      if ('body' in node) this.inNodes([...node.body, ...node.otherwise], clues);
    }
  }
}

interface Clues {
  asks: boolean;
  readonly apis: Set<string>;
}
