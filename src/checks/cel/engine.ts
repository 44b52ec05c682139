// Evaluates CEL as the API server does. Few runs need it, so it is loaded on demand.

import { Environment, EvaluationError, Optional, type ASTNode } from '@marcbachmann/cel-js';
import { remember } from '../../base/remember';
import type { Schema, Table } from '../../model/schemas';
import { addKubernetesFunctions } from './functions';
import { celValueOf } from './values';

/** `refused` is an error that the API server meets too. `unsupported` is a gap on our side, and says nothing. */
export type Outcome = { readonly value: unknown } | { readonly refused: string } | { readonly unsupported: string };

export interface Bindings {
  readonly self: unknown;
  readonly oldSelf?: unknown;
}

interface Expression {
  readonly usesOldSelf: boolean;
  run(bindings: Bindings): unknown;
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const SERVER_ERRORS =
  /^(?:no_such_key|index_out_of_\w+|\w+_by_zero|optional_value_missing|(?:int|bool)_conversion_error|evaluation_error)$/;

export class Engine {
  private readonly environment = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false });
  private readonly expressions = new Map<string, Expression>();

  constructor() {
    addKubernetesFunctions(this.environment.registerVariable('self', 'dyn').registerVariable('oldSelf', 'dyn'));
  }

  /** A value of an object, with the types that its schema gives it in CEL. */
  valueOf(value: unknown, schema: Schema, table: Table, isCompared: boolean): unknown {
    return celValueOf(value, schema, table, isCompared);
  }

  optional(value: unknown): unknown {
    return Optional.of(value);
  }

  usesOldSelf(source: string): boolean {
    return source.includes('oldSelf') && this.compiled(source).usesOldSelf;
  }

  evaluate(source: string, bindings: Bindings): Outcome {
    try {
      return { value: this.compiled(source).run(bindings) };
    } catch (error) {
      const { summary, message } = error as EvaluationError;
      const isServerError = error instanceof EvaluationError && SERVER_ERRORS.test(error.code);
      return isServerError ? { refused: summary } : { unsupported: summary ?? message };
    }
  }

  private compiled(source: string): Expression {
    return remember(this.expressions, source, () => {
      try {
        const nodes = nodesIn(this.environment.parse(source).ast);
        const run = this.environment.parse(withOurFunctions(source, nodes));
        const { error } = run.check();
        return {
          usesOldSelf: nodes.some(({ op, args }) => op === 'id' && args === 'oldSelf'),
          run: error ? () => raise(error) : run,
        };
      } catch (error) {
        return { usesOldSelf: source.includes('oldSelf'), run: () => raise(error) };
      }
    });
  }
}

function raise(error: unknown): never {
  throw error;
}

function nodesIn(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesIn);
  const isNode = typeof part === 'object' && part !== null && 'op' in part;
  return isNode ? [part as ASTNode, ...nodesIn((part as ASTNode).args)] : [];
}

/** Four of the library's functions differ from Go's, and cannot be replaced. So a rule calls ours by other names. */
function withOurFunctions(source: string, nodes: readonly ASTNode[]): string {
  const insert = (start: number, text: string): Edit => ({ start, end: start, text });
  const edits = nodes.flatMap((node): Edit[] => {
    if (node.op === 'rcall' && ['matches', 'value'].includes(node.args[0]))
      return [insert(source.indexOf(node.args[0], node.args[1].end), 'go_')];
    if (node.op !== 'call') return [];
    const [name, [first]] = node.args;
    if (name === 'matches' || name === 'duration') return [insert(node.start, 'go_')];
    if (name !== 'has' || first?.op !== '.') return [];
    const dot = source.lastIndexOf('.', first.end - 1);
    return [insert(node.start, 'go_'), { start: dot, end: first.end, text: `, '${first.args[1]}'` }];
  });
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);
}
