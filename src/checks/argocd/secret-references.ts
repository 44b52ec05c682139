// In some settings, `$key` stands for a key of argocd-secret, and `$name:key` for one of another Secret.
// Argo CD only logs a reference to nothing, and then sends its text to the provider as the secret.

import { mapLeaves, type Data } from '../../base/data';
import { closest } from '../../base/errors/suggest';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import { podsOf } from '../references/pods';
import { resolve } from '../references/resolve';
import { RunTime } from '../references/run-time';
import type { Report } from '../rule';

const REFERENCE = /^\$(?:([\w.-]+):)?([\w.-]+)$/;
const OWN_SECRET = 'argocd-secret';
const NOTIFICATIONS_SECRET = 'argocd-notifications-secret';
const PART_OF = 'app.kubernetes.io/part-of';

export function checkSecretReferences(inventory: Inventory, entry: Field, config: Data, report: Report): void {
  mapLeaves(config, (leaf) => {
    const [reference, name, key] = REFERENCE.exec(String(leaf)) ?? [];
    if (!reference || (!name && entry.key === 'dex.config' && isVariableOfDex(inventory, key))) return;
    checkReference(inventory, entry, name ?? OWN_SECRET, key, report);
  });
}

/** In a notification service, `$key` stands for a key of the controller's Secret wherever it is in a value. */
export function checkNotifiers(inventory: Inventory, data: Field, report: Report): void {
  // The controller may have been told another name.
  if (inventory.find('Secret', inventory.namespaceOf(data), NOTIFICATIONS_SECRET).length === 0) return;
  for (const entry of data.values.filter(({ key }) => String(key).startsWith('service.'))) {
    for (const [, key] of entry.text.replace(/(^|\s)#.*/g, '').matchAll(/\$([\w-]+)/g))
      checkReference(inventory, entry, NOTIFICATIONS_SECRET, key, report);
  }
}

function checkReference(inventory: Inventory, entry: Field, name: string, key: string, report: Report): void {
  const namespace = inventory.namespaceOf(entry);
  // Something else may add keys to a Secret that the app makes too, as is common for argocd-secret.
  const isFilledElsewhere =
    inventory.isDeclared('Secret', namespace, name) || inventory.shared(RunTime.of).provides('Secret', namespace, name);
  if (isFilledElsewhere) return;

  const severity = inventory.input.app ? 'error' : 'warning';
  for (const secret of resolve(inventory, report, { from: entry, groupKind: 'Secret', name })) {
    const keys = [...secret.get('data').keys, ...secret.get('stringData').keys];
    if (!keys.includes(key)) {
      const likely = closest(key, keys);
      const add =
        name === OWN_SECRET
          ? "give a SecretValue in ArgoCd's sso or under values.configs.secret.extra"
          : 'add the key to the Secret';
      const fix = likely ? `did you mean ${likely}?` : `${add}; if it is set by hand, waive this check`;
      report(entry, `refers to the key ${key}, which Secret ${name} does not have`, fix, severity);
    } else if (
      name !== OWN_SECRET &&
      name !== NOTIFICATIONS_SECRET &&
      secret.get('metadata.labels').entry(PART_OF).text !== 'argocd'
    ) {
      const fix = `give the Secret the label ${PART_OF}: argocd`;
      report(entry, `refers to Secret ${name}, which Argo CD does not see`, fix, severity);
    }
  }
}

/** Dex fills in what Argo CD leaves, from its own environment. */
function isVariableOfDex(inventory: Inventory, name: string): boolean {
  return inventory
    .shared(podsOf)
    .flatMap((pod) => pod.select('spec.containers[]'))
    .filter((container) => [...container.texts('command[]'), ...container.texts('args[]')].includes('rundex'))
    .some((dex) => !dex.get('envFrom').isBlank || dex.texts('env[].name').includes(name));
}
