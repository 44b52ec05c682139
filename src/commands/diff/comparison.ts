import type { FieldPath } from '../../base/data';
import { plural } from '../../base/terminal';
import { transitionChecker } from '../../checks/cel/transition';
import { isHook } from '../../model/annotations';
import { isCrd } from '../../model/object';
import type { ClusterModel } from '../../model/units';
import type { Step } from './fields';
import { summarizeChanges } from './format';
import type { ObjectChange } from './objects';
import { entriesOf } from './report/entries';
import type { Comparison, Entry } from './report/model';
import { withSuccessors } from './successors';

interface Compared {
  readonly cluster: string | undefined;
  readonly title: string;
  readonly changes: readonly ObjectChange[];
  /** Undefined for a cluster that main.ts no longer has. */
  readonly model: ClusterModel | undefined;
  /** What differs besides objects. */
  readonly more?: readonly Entry[];
}

/** The part of a report on changes that are to be applied to one cluster. */
export function comparisonOf({ cluster, title, changes: found, model, more = [] }: Compared): Comparison {
  const changes = withSuccessors(model ? withRefusals(found, model) : found);
  const summary =
    changes.length === 0 && more.length > 0
      ? `no object changes, but ${plural(more.length, 'other difference')}`
      : summarizeChanges(changes);
  return { cluster, total: { title, summary }, entries: [...more, ...entriesOf(changes)] };
}

/** Marks the fields whose change breaks a rule of their CRD that looks at the old object. */
function withRefusals(changes: readonly ObjectChange[], { knownCrds, units }: ClusterModel): ObjectChange[] {
  const objects = [...knownCrds, ...units.flatMap(({ resources }) => resources)].map(({ object }) => object);
  const brokenBy = transitionChecker(objects.filter(isCrd));
  return changes.map((change) => {
    const { before, object, fields } = change;
    const broken = before && !isHook(object) ? brokenBy(before, object) : [];
    if (broken.length === 0) return change;
    const marked = fields.map((field) => {
      const rule = broken.find(({ path }) => overlaps(path, field.path));
      return rule ? { ...field, immutable: true, reason: rule.message } : field;
    });
    return { ...change, fields: marked };
  });
}

/** One of the paths leads into the other. A rule names an item of a list by its index, and a change may by its name. */
function overlaps(rule: FieldPath, change: readonly Step[]): boolean {
  return rule.slice(0, change.length).every((step, index) => typeof step === 'number' || step === change[index]);
}
