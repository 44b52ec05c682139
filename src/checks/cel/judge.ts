// Runs the CEL rules of a CRD on a custom resource that has its defaults.

import type { FieldPath } from '../../base/data';
import type { KubeObject } from '../../model/object';
import type { CelRule, Part, Table } from '../../model/schemas';
import type { Bindings, Engine, Outcome } from './engine';
import { sitesIn, type Site } from './sites';

/** A rule that an object breaks, or that could not be run. */
export interface Verdict {
  readonly path: FieldPath;
  /** The rule on one line. */
  readonly rule: string;
  /** What the CRD says about it. Our bundled schemas hold no such text. */
  readonly explanation?: string;
  /** Why the rule gave no answer, which makes the API server refuse the object too. */
  readonly error?: string;
  /** Why we could not run it. */
  readonly skipped?: string;
}

const MAX_RULE_LENGTH = 400;

export class CelJudge {
  private loaded?: Engine;

  /** The rules that hold when the object is created. */
  onCreate(table: Table, part: Part, object: KubeObject): Verdict[] {
    return sitesIn(table, part, visibleOf(object)).flatMap((site) => {
      const rules = site.rules.filter(({ rule, optionalOldSelf }) => optionalOldSelf || !this.engine.usesOldSelf(rule));
      return this.run(rules, site, table, false);
    });
  }

  /** The rules that compare it with what it replaces. */
  onChange(table: Table, part: Part, object: KubeObject, old: KubeObject): Verdict[] {
    return sitesIn(table, part, visibleOf(object), visibleOf(old)).flatMap((site) => {
      const comparing = site.rules.filter(({ rule }) => site.old !== undefined && rule.includes('oldSelf'));
      const rules = comparing.filter(({ rule }) => this.engine.usesOldSelf(rule));
      return this.run(rules, site, table, true);
    });
  }

  private get engine(): Engine {
    return (this.loaded ??= new (require('./engine') as typeof import('./engine')).Engine());
  }

  private run(rules: readonly CelRule[], site: Site, table: Table, isCompared: boolean): Verdict[] {
    if (rules.length === 0) return [];
    const { engine } = this;
    const [self, old] = [site.value, site.old].map((value) => engine.valueOf(value, site.schema, table, isCompared));
    return rules.flatMap((rule) => {
      const bindings = { self, oldSelf: rule.optionalOldSelf ? engine.optional(old) : old };
      const outcome = engine.evaluate(rule.rule, bindings);
      return 'value' in outcome && outcome.value === true ? [] : this.verdictOf(rule, outcome, bindings, site.path);
    });
  }

  private verdictOf(rule: CelRule, outcome: Outcome, bindings: Bindings, path: FieldPath): Verdict {
    const text = oneLine(rule.rule);
    const base = { path, rule: text.length > MAX_RULE_LENGTH ? `${text.slice(0, MAX_RULE_LENGTH)} ...` : text };
    if ('unsupported' in outcome) return { ...base, skipped: outcome.unsupported };
    if ('refused' in outcome)
      return { ...base, explanation: oneLine(rule.message) || undefined, error: outcome.refused };
    const computed = rule.messageExpression && this.engine.evaluate(String(rule.messageExpression), bindings);
    const explanation = (computed && 'value' in computed && oneLine(computed.value)) || oneLine(rule.message);
    return { ...base, path: [...path, ...stepsOf(rule.fieldPath)], explanation: explanation || undefined };
  }
}

/** Of the metadata, rules see only the name. */
function visibleOf(object: KubeObject): KubeObject {
  return { ...object, metadata: { name: object.metadata.name } };
}

function oneLine(text: unknown): string {
  return typeof text === 'string' ? text.trim().replace(/\s+/g, ' ') : '';
}

/** `.a['b.c']` as steps. */
function stepsOf(fieldPath = ''): string[] {
  return [...String(fieldPath).matchAll(/\.([^.[]+)|\['(.*?)'\]/g)].map(([, name, quoted]) => name ?? quoted);
}
