// The condition that a pipeline states.

import { apiAskedBy } from './apis';
import { UNKNOWN, all, any, not, type Condition } from './condition';
import { isReads, type Flow } from './flow';
import type { Operand, Pipeline } from './parse';

export interface Surroundings {
  flowOf(operand: Operand): Flow;
  /** What a variable was declared as, unless it was assigned to since. */
  conditionOf(variable: string): Condition | undefined;
  apisBehind(pipeline: Pipeline): string[];
  /** Takes each text that a condition compares a value with. */
  readonly compared: Set<string>;
}

/** What cannot be understood, but asks for an API on its way, is taken to need that API. */
export function readCondition(pipeline: Pipeline, around: Surroundings): Condition {
  const stated = statedBy(pipeline, around);
  const apis = stated === UNKNOWN ? around.apisBehind(pipeline) : [];
  return apis.length > 0 ? any(...apis.map((api): Condition => ({ kind: 'api', api }))) : stated;
}

function statedBy({ commands }: Pipeline, around: Surroundings): Condition {
  const api = apiAskedBy(commands, commands.length - 1);
  if (api !== undefined) return { kind: 'api', api };
  if (commands.length !== 1) return UNKNOWN;
  const [head, ...operands] = commands[0];
  if (head.term.kind !== 'function') return operands.length === 0 ? ofOperand(head, around) : UNKNOWN;

  const parts = (): Condition[] => operands.map((operand) => ofOperand(operand, around));
  switch (head.term.name) {
    case 'and':
      return all(...parts());
    case 'or':
      return any(...parts());
    case 'not':
    case 'empty':
      return not(all(...parts()));
    case 'eq':
      return equality(operands, around);
    case 'ne': {
      const isEqual = equality(operands, around);
      return isEqual === UNKNOWN ? UNKNOWN : not(isEqual);
    }
    default:
      return UNKNOWN;
  }
}

function ofOperand(operand: Operand, around: Surroundings): Condition {
  const { term, fields } = operand;
  if (term.kind === 'group' && fields.length === 0) return readCondition(term.pipeline, around);
  const declared = term.kind === 'variable' && fields.length === 0 ? around.conditionOf(term.name) : undefined;
  if (declared) return declared;
  const [only, other] = around.flowOf(operand);
  return isReads(only) && only.path && other === undefined ? { kind: 'value', path: only.path } : UNKNOWN;
}

function equality(operands: readonly Operand[], around: Surroundings): Condition {
  const isLiteral = ({ term }: Operand): boolean =>
    term.kind === 'text' || (term.kind === 'constant' && /^(true|false)$/.test(term.name));
  const [literal, subject] = [operands.find(isLiteral)?.term, operands.find((operand) => !isLiteral(operand))];
  if (operands.length !== 2 || !literal || literal.kind === 'group' || !subject) return UNKNOWN;
  const value = ofOperand(subject, around);
  if (value.kind !== 'value' || value.equals !== undefined) return UNKNOWN;
  if (literal.kind === 'constant') return literal.name === 'true' ? value : not(value);
  const [reads] = around.flowOf(subject);
  if (isReads(reads)) (reads.literals ??= new Set()).add(literal.name);
  around.compared.add(literal.name);
  return { ...value, equals: literal.name };
}
