// The import's own render against the running cluster.

import type { Finding } from '../../../base/errors/finding';
import { plural } from '../../../base/terminal';
import { COMPARE_OPTIONS, IGNORE_HEALTH, SYNC_OPTIONS, SYNC_WAVE } from '../../../model/annotations';
import type { ClusterRendering } from '../../../model/files';
import { identityOf, isNamespace } from '../../../model/object';
import type { Kubectl } from '../../cluster/kubectl';
import { formatChanges, summarizeChanges } from '../../diff/format';
import { liveChanges } from '../../diff/live';
import type { ObjectChange } from '../../diff/objects';
import { TRACKING_ANNOTATION, TRACKING_LABELS, makerOf } from './metadata';
import { fateOf, isArgoObject, labelOf, nameOf, type Entry } from './model';

/** They tell Argo CD how to sync an object, and change nothing in it. */
const FOR_ARGO_CD = [SYNC_OPTIONS, COMPARE_OPTIONS, SYNC_WAVE, IGNORE_HEALTH, TRACKING_ANNOTATION, ...TRACKING_LABELS];

export function comparisonLines(cluster: ClusterRendering, entries: readonly Entry[], kubectl: Kubectl): string[] {
  const objects = entries.filter((entry) => fateOf(entry) === 'converted').flatMap((entry) => entry.objects);
  const own = new Set(objects.map(identityOf));
  const changes = liveChanges(cluster, kubectl)
    .filter(
      ({ type, object }) =>
        !isArgoObject(object) && (own.has(identityOf(object)) || (type === 'removed' && !isNamespace(object))),
    )
    .map((change) => ({ ...change, fields: change.fields.filter((field) => !isForArgoCd(field)) }))
    .filter(({ type, fields }) => type !== 'changed' || fields.length > 0);
  if (changes.length === 0) return [`all ${plural(own.size, 'object')} are as they run in context ${kubectl.context}`];
  return [
    `the handover would change context ${kubectl.context}: ${summarizeChanges(changes)}`,
    formatChanges(changes, process.stdout).trimEnd(),
    'Unless you want that, bring the checkout or main.ts in line first: `npx argosmith diff --live` compares again.',
  ];
}

function isForArgoCd({ path, before, after }: ObjectChange['fields'][number]): boolean {
  if (path[0] !== 'metadata' || !['annotations', 'labels'].includes(String(path[1]))) return false;
  const keys = path.length > 2 ? [String(path[2])] : Object.keys({ ...(before as object), ...(after as object) });
  return keys.every((key) => FOR_ARGO_CD.includes(key));
}

/** Files may lack the root above them, or an Application that runs. The steps would then miss it. */
export function unknownRelatives(entries: readonly Entry[], kubectl: Kubectl): Finding[] {
  const known = new Map(entries.map((entry) => [`${entry.object.kind} ${nameOf(entry)}`, entry]));
  const served = kubectl.servedKinds();
  const live = ['Application', 'ApplicationSet']
    .filter((kind) => served.has(`${kind}.argoproj.io`))
    .flatMap((kind) => kubectl.list(`${kind.toLowerCase()}s.argoproj.io`));
  const running = new Set(live.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
  const fix = 'import again, from: kubectl get applications,applicationsets,appprojects -A -o yaml';
  return live.flatMap((object): Finding[] => {
    const maker = makerOf(object);
    const [label, makerLabel] = [`${object.kind} ${object.metadata.name}`, `${maker?.kind} ${maker?.name}`];
    const [entry, parent] = [known.get(label), known.get(makerLabel)];
    if (entry && fateOf(entry) !== 'left' && !parent && running.has(makerLabel))
      return [
        { severity: 'error', subject: label, message: `the ${makerLabel} makes it, and would undo the handover`, fix },
      ];
    if (!entry && parent && ['converted', 'dissolved'].includes(fateOf(parent)))
      return [
        {
          severity: 'error',
          subject: label,
          message: `the ${labelOf(parent)} made it, but the checkout does not`,
          fix,
        },
      ];
    return [];
  });
}
