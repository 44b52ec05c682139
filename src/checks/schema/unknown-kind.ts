import { plural } from '../../base/terminal';
import { groupOf, type KubeObject } from '../../model/object';
import { minorOf } from '../../model/schemas';
import type { Inventory } from '../inventory';
import type { Rule } from '../rule';
import { apiVersionFault } from './api-version';
import { isSlipOf, isSlipOfGroup } from './slips';
import { builtInTable, bundledGroups, bundledTable, objectsByKind, tableOf, versionsIn } from './tables';

/**
 * A kind with no schema: an error if it is a known one mistyped, and else one finding that says what goes unchecked.
 */
export const unknownKind: Rule = {
  name: 'unknown-kind',
  check(inventory, report) {
    for (const [info, roots] of inventory.shared(objectsByKind)) {
      const { object } = roots[0].resource;
      if (info.isKnown || apiVersionFault(object, info, inventory.minor)) continue;
      const name = `${object.apiVersion} ${object.kind}`;
      const supply = `name its CRD ${inventory.input.app ? "in the app's `crds`" : 'with --crds'}`;
      const meant = mistyped(object, inventory);
      if (meant) {
        for (const root of roots)
          report(root, `${name} is not a known kind`, `did you mean ${meant}? If not, ${supply}`);
        continue;
      }

      const others = roots.length > 1 ? `, nor those of ${plural(roots.length - 1, 'other object')}` : '';
      const cause = `no schema is known for ${name}, so its fields are not checked${others}`;
      const served = info.source === 'bundled' ? versionsIn(info.table, object.kind) : [];
      if (inventory.minor > minorOf(info.table.version))
        report(
          roots[0],
          cause,
          `check that the cluster has it; ${info.table.version} is the newest known here`,
          'warning',
        );
      else if (served.length > 0)
        report(
          roots[0],
          cause,
          `use ${served.join(' or ')}; or, if the cluster serves this version, ${supply}`,
          'warning',
        );
      else report(roots[0], cause, supply, 'note');
    }
  },
};

/** The `apiVersion kind` that was meant. The groups of an app's own CRDs are no guide: some differ in one letter. */
function mistyped(object: KubeObject, inventory: Inventory): string | undefined {
  const group = groupOf(object);
  const isNear = (other: string): boolean => other === group || isSlipOfGroup(group, other);
  const tables = [
    inventory.shared(builtInTable),
    ...bundledGroups().filter(isNear).map(bundledTable),
    ...inventory.crds.filter((crd) => crd.object.metadata.name.endsWith(`.${group}`)).map((crd) => tableOf(crd.object)),
  ];
  const candidates = tables
    .flatMap(({ kinds }) => Object.keys(kinds))
    .filter((key) => {
      const [apiVersion, kind] = key.split(' ');
      const other = groupOf({ apiVersion });
      return other === group ? isSlipOf(object.kind, kind) : kind === object.kind && isSlipOfGroup(group, other);
    });
  const version = object.apiVersion.slice(group.length);
  return candidates.find((key) => key.includes(`${version} `)) ?? candidates[0];
}
