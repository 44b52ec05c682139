import { formatPath, getPath, mapLeaves } from '../../../base/data';
import type { Finding } from '../../../base/errors/finding';
import { describe, isCrd, isSecret, type Resource } from '../../../model/object';
import type { Outcome } from '../job';
import { UNSTABLE } from './compare';

/** The fields that are still unstable once the user's patches have run. */
export function unpinnedFields(
  { unstable }: Outcome,
  resources: readonly Resource[],
): Pick<Finding, 'message' | 'fix'>[] {
  return (Object.keys(unstable).length > 0 ? resources : []).flatMap(({ object }) => {
    const fields: string[] = [];
    // To look into a CRD's versions would parse their schemas.
    mapLeaves(
      isCrd(object) && !Object.keys(unstable).some((field) => field.startsWith('spec.versions'))
        ? { ...object, spec: { ...(object.spec as object), versions: [] } }
        : object,
      (leaf, path) => typeof leaf === 'string' && leaf.includes(UNSTABLE) && fields.push(formatPath(path)),
    );
    if (fields.length === 0) return [];
    const hasName = !object.metadata.name.includes(UNSTABLE);
    const selector = `{ kind: '${object.kind}'${hasName ? `, name: '${object.metadata.name}'` : ''} }`;
    const pins = [...new Set(fields.flatMap((field) => (getPath(unstable, [field]) ?? []) as string[]))];
    const generated = isSecret(object) ? '; SecretValue.generated() is random once and then remembered' : '';
    const byPatch = `set or delete it with .patch(${selector}, ...)${generated}`;
    const what = `${fields.join(', ')} of ${hasName ? describe(object) : `a ${object.kind}`}`;
    const differ = fields.length > 1 ? 'differ' : 'differs';
    return {
      message: `${what} ${differ} from run to run, since the chart uses chance or the clock`,
      fix: pins.length > 0 ? `pin it through the values (see ${pins.join(', ')}), or ${byPatch}` : byPatch,
    };
  });
}
