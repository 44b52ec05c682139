import { dirname } from 'node:path';
import { groupBy } from '../base/data';
import { formatPlace } from '../base/errors/finding';
import { groupKindOf } from '../model/object';
import { nameOf } from './inventory';
import type { Rule } from './rule';

/**
 * For `lint`; in a synth the layout refuses these. Copies in different folders may well be meant for different
 * clusters.
 */
export const duplicate: Rule = {
  name: 'duplicate',
  check(inventory, report) {
    if (inventory.input.app) return;
    const groups = groupBy(
      inventory.objects,
      (root) => `${groupKindOf(root.resource.object)} ${inventory.namespaceOf(root)}/${nameOf(root)}`,
    );
    for (const copies of groups.values()) {
      if (copies.length === 1) continue;
      const firstByFolder = new Map<string, string>();
      for (const copy of copies) {
        const place = copy.resource.locate() ?? { file: '' };
        const [first] = firstByFolder.values();
        const sibling = firstByFolder.get(dirname(place.file));
        if (sibling)
          report(
            copy,
            `is defined twice, here and at ${sibling}`,
            'rename one, move it to another namespace, or define it only once',
          );
        else if (first)
          report(
            copy,
            `is also defined at ${first}`,
            'define it only once, or lint the folder of each cluster on its own',
            'warning',
          );
        if (!sibling) firstByFolder.set(dirname(place.file), formatPlace(place));
      }
    }
  },
};
