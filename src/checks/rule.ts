import type { Finding } from '../base/errors/finding';
import type { Field } from './field';
import type { Inventory } from './inventory';

/** Raises a finding, an error unless stated otherwise. Its message is the field's path followed by `cause`. */
export type Report = (field: Field, cause: string, fix: string, severity?: Finding['severity']) => void;

/** A check that looks across objects. */
export interface Rule {
  readonly name: string;
  readonly check: (inventory: Inventory, report: Report) => void;
}

/** A check of one value, which reports to the rule that it is part of. */
export type Constraint = (field: Field, report: Report) => void;

/** A check of what the API server refuses. The walk along an object's schema runs it. */
export interface ApiRule {
  readonly name: string;
  /** For every object, of whatever kind. */
  readonly objects?: Constraint;
  /** By the name that a type has in Kubernetes' OpenAPI, wherever that type occurs. */
  readonly types: Readonly<Record<string, readonly Constraint[]>>;
}
