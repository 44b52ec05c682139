// The steps from the old Applications to the new ones. None lets Argo CD delete anything.

import { groupBy } from '../../../base/data';
import { shellWord } from '../../../base/terminal';
import { hasApplication } from './draft';
import { TRACKING_ANNOTATION, TRACKING_LABELS } from './metadata';
import { fateOf, nameOf, type Entry } from './model';

export interface Handover {
  readonly entries: readonly Entry[];
  readonly outdir: string;
  /** kubectl's flags for the cluster. */
  readonly flags: readonly string[];
  readonly hasSecretFiles: boolean;
}

/** An object that names no Application as its owner is pruned by none. */
const UNTRACKED = {
  annotations: { [TRACKING_ANNOTATION]: null },
  labels: Object.fromEntries(TRACKING_LABELS.map((label) => [label, null])),
};

/**
 * Without its finalizer, deleting an Application leaves its objects. Without automatic sync it puts nothing back, and
 * it does not prune a Namespace or Secret before kubectl has protected that. The new root turns both on again.
 */
const PAUSED = {
  metadata: { ...UNTRACKED, finalizers: null },
  operation: null,
  spec: { syncPolicy: { automated: null } },
};

/** With a strategy, the controller may delete a set's Applications itself, whatever kubectl was told. */
const DISARMED = { metadata: { ...UNTRACKED, finalizers: null }, spec: { strategy: null } };

export function handoverLines(handover: Handover): string[] {
  const { outdir, flags, hasSecretFiles } = handover;
  const kubectl = (...args: string[]): string => `       ${['kubectl', ...flags, ...args].map(shellWord).join(' ')}`;
  const each = (entries: readonly Entry[], ...args: string[]): string[] =>
    [...groupBy(entries, ({ object }) => object.metadata.namespace as string)].map(([namespace, group]) =>
      kubectl(
        '-n',
        namespace,
        ...args,
        ...group.map((entry) => `${entry.object.kind.toLowerCase()}.argoproj.io/${nameOf(entry)}`),
      ),
    );
  const patch = (entries: readonly Entry[], body: object): string[] =>
    each(entries, 'patch', '--type=merge', `--patch=${JSON.stringify(body)}`);
  const isPaused = (entry: Entry): boolean => entry.object.kind === 'Application' && fateOf(entry) !== 'left';
  const generations = generationsOf(handover.entries);
  const stops = [
    // A set cannot be paused, so it goes before its Applications are.
    ...generations.flatMap((generation) => {
      const sets = generation.filter((entry) => isRetired(entry) && !isPaused(entry));
      return [
        ...patch(generation.filter(isPaused), PAUSED),
        ...patch(
          generation.filter((entry) => entry.parent && !isRetired(entry) && !isPaused(entry)),
          { metadata: UNTRACKED },
        ),
        ...patch(sets, DISARMED),
        ...each(sets, 'delete', '--cascade=orphan'),
      ];
    }),
    // By now a parent owns nothing, so it could delete nothing even if it had its finalizer back.
    ...each(
      generations.flat().filter((entry) => isRetired(entry) && isPaused(entry)),
      'delete',
      '--cascade=orphan',
    ),
  ];
  return [
    'next:',
    '  1. Read main.ts, and write the output. Do not push yet.',
    '       npx argosmith synth',
    '  2. Stop whatever else makes these Applications, such as Terraform or a pipeline, and let every sync end.',
    '     Then pause them, and retire the old parents. In this order, nothing that runs is deleted:',
    ...stops,
    '  3. Push the output:',
    '       git add -A && git commit -m "Render the manifests with argosmith" && git push',
    `  4. Start the new root${hasSecretFiles ? ', from this checkout, which has the Secrets' : ''}. It points each Application at its folder, and resumes it:`,
    kubectl('apply', '-f', outdir),
    '  5. Once all are Synced, delete the files of the old Applications. Keep the charts, values and kustomizations.',
  ];
}

/** main.ts has no object of its name. */
function isRetired(entry: Entry): boolean {
  return fateOf(entry) === 'dissolved' || (fateOf(entry) === 'converted' && !hasApplication(entry));
}

/** Parents first, since a parent would undo a change to its children. What a lasting parent makes is not touched. */
function generationsOf(entries: readonly Entry[]): Entry[][] {
  const generations: Entry[][] = [];
  let current = entries.filter(({ parent }) => !parent);
  while (current.length > 0) {
    generations.push(current);
    const replaced = new Set(current.filter((entry) => ['converted', 'dissolved'].includes(fateOf(entry))));
    current = entries.filter(({ parent }) => parent && replaced.has(parent));
  }
  return generations;
}
