import type { FieldPath } from '../../base/data';
import { isBuiltIn } from '../../model/kinds';
import type { KubeObject } from '../../model/object';
import { asChecked } from '../schema/defaults';
import { customKinds } from '../schema/tables';
import { CelJudge } from './judge';

export interface BrokenTransition {
  readonly path: FieldPath;
  /** The CRD's own words, or else the rule. */
  readonly message: string;
}

/**
 * Gives a function that says why the API server would refuse to change a custom resource: the rules of its CRD that
 * compare with `oldSelf`. A kind that `crds` lack has its bundled schema. A rule that cannot be run says nothing.
 */
export function transitionChecker(
  crds: readonly KubeObject[],
): (before: KubeObject, after: KubeObject) => BrokenTransition[] {
  const [infoOf, judge] = [customKinds(crds), new CelJudge()];
  return (before, after) => {
    // Between versions, only the operator's conversion knows which fields belong together.
    if (isBuiltIn(after) || before.apiVersion !== after.apiVersion) return [];
    const { table, schema } = infoOf(after);
    if (schema === undefined) return [];
    return judge
      .onChange(table, schema, asChecked(after, schema, table), asChecked(before, schema, table))
      .filter(({ skipped }) => !skipped)
      .map(({ path, explanation, rule }) => ({ path, message: explanation ?? `its CRD requires that ${rule}` }));
  };
}
