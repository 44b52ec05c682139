// The `rules` of an app.

import { frozenCopy } from '../base/data';
import { userFrame } from '../base/errors/call-site';
import { InputError, messageOf } from '../base/errors/finding';
import { oncePerObject } from '../base/remember';
import { describe, type KubeObject } from '../model/object';
import type { Report, Rule } from '../model/rule';
import type { ClusterModel } from '../model/units';
import type { Field } from './field';
import type { Reporter } from './reporter';
import { RULE_NAMES } from './rules';

/** Clusters share their CRDs, which are large. */
const readOnly = oncePerObject((object: KubeObject) => frozenCopy(object));

export function ruleNamesOf(model: ClusterModel | undefined): string[] {
  return [...RULE_NAMES, ...(model?.settings.rules.map(({ name }) => name) ?? [])];
}

export function checkUserRules(model: ClusterModel, objects: readonly Field[], reporter: Reporter): void {
  const taken = ruleNamesOf(model).find((name, index, names) => names.indexOf(name) < index);
  if (taken)
    throw new InputError({
      place: model.locate(),
      message: `there are two rules named ${taken}`,
      fix: 'give yours another name, or list it once',
    });
  for (const rule of model.settings.rules) {
    const reportField = reporter.for(rule.name);
    for (const root of objects) {
      const report: Report = (message, fix, { path = [], severity } = {}) => {
        const field = path.reduce((parent: Field, key) => parent.entry(key), root);
        reportField(field, String(message), String(fix ?? ''), severity === 'warning' ? severity : 'error');
      };
      run(rule, root.resource.object, report, model);
    }
  }
}

function run({ name, check }: Rule, object: KubeObject, report: Report, model: ClusterModel): void {
  let result: unknown;
  try {
    result = check(readOnly(object), report);
  } catch (error) {
    throw new InputError({
      place: userFrame((error as Error | undefined)?.stack) ?? model.locate(),
      message: `the rule ${name} failed on ${describe(object)}: ${messageOf(error)}`,
      fix: 'check that the fields it reads exist; to change an object, use patch',
    });
  }
  if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') {
    const message = `the rule ${name} is asynchronous, so its findings would come too late`;
    throw new InputError({ place: model.locate(), message, fix: 'make check an ordinary function' });
  }
}
