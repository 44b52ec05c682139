// A waiver that has no effect is an error, like any other setting that would be silently ignored.

import { groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { suggest } from '../base/errors/suggest';
import type { PlannedFile } from '../model/files';
import { describeSelector, matches } from '../model/object';
import type { Waiver } from '../model/settings';
import type { ClusterModel } from '../model/units';
import type { Inventory } from './inventory';
import { WAIVE_ANNOTATION, rulesWaivedBy } from './reporter';
import type { Report } from './rule';
import { ruleNamesOf } from './user-rules';

export const WAIVER_RULE = 'waiver';

export function checkWaiverAnnotations(inventory: Inventory, report: Report): void {
  const names = ruleNamesOf(inventory.input.app?.model);
  for (const root of inventory.objects) {
    const { object } = root.resource;
    if (object.metadata.annotations?.[WAIVE_ANNOTATION] === undefined) continue;
    const field = root.get('metadata.annotations').entry(WAIVE_ANNOTATION);
    const rules = rulesWaivedBy(object);
    if (rules.length === 0) report(field, 'names no rule', 'list the rules to waive, separated by commas');
    for (const rule of rules)
      if (!names.includes(rule)) report(field, `names ${rule}, which is not a rule`, suggest(rule, names));
  }
}

/** The `waive` props of a whole app. One of the app's own needs to match in only one of its clusters. */
export function checkWaivers(
  clusters: readonly { readonly model: ClusterModel; readonly files: readonly PlannedFile[] }[],
): Finding[] {
  const used = new Set<Waiver>();
  const models = new Map<Waiver, ClusterModel>();
  for (const { model, files } of clusters.filter(({ model: { settings } }) => settings.waive.length > 0)) {
    const objects = files.flatMap(({ resources }) => resources.map(({ object }) => object));
    const byName = groupBy(objects, ({ metadata }) => metadata.name);
    for (const waiver of model.settings.waive) {
      models.set(waiver, model);
      if ((waiver.name === undefined ? objects : byName.get(waiver.name))?.some((object) => matches(object, waiver)))
        used.add(waiver);
    }
  }
  const names = clusters.flatMap(({ model }) => ruleNamesOf(model));
  return [...models].flatMap(([waiver, model]) => {
    const error = (message: string, fix: string): Finding[] => [
      { severity: 'error', rule: WAIVER_RULE, place: model.locate(), message, fix },
    ];
    if (!names.includes(waiver.rule))
      return error(`waive names ${waiver.rule}, which is not a rule`, suggest(waiver.rule, names));
    return used.has(waiver)
      ? []
      : error(`the waiver of ${waiver.rule} for ${describeSelector(waiver)} matches no object`, 'correct or remove it');
  });
}
