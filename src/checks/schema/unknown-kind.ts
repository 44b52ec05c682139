import { closest } from '../../base/errors/suggest';
import { plural } from '../../base/terminal';
import { kubernetesTable } from '../../model/schemas';
import type { Rule } from '../rule';
import { apiVersionFault } from './api-version';
import { objectsByKind } from './tables';

/** One note for each kind whose fields go unchecked. */
export const unknownKind: Rule = {
  name: 'unknown-kind',
  check(inventory, report) {
    for (const [info, [first, ...others]] of inventory.shared(objectsByKind)) {
      const { object } = first.resource;
      if (info.schema !== undefined || apiVersionFault(object, info, inventory.minor)) continue;
      const name = `${object.apiVersion} ${object.kind}`;
      const known = Object.keys({ ...kubernetesTable().kinds, ...info.table.kinds }).filter(
        (key) => Math.abs(key.length - name.length) <= 3,
      );
      const likely = closest(
        name,
        known.filter((key) => key.endsWith(` ${object.kind}`) || closest(object.kind, [key.split(' ')[1]])),
      );
      const supply = `name its CRD ${inventory.input.app ? "in the app's `crds`" : 'with --crds'}`;
      const cause = `no schema is known for ${name}, so its fields are not checked${others.length > 0 ? `, nor those of ${plural(others.length, 'other object')}` : ''}`;
      report(first, cause, likely ? `did you mean ${likely}? If not, ${supply}` : supply, 'note');
    }
  },
};
