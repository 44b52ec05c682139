// The steps from the old Applications to the new ones. None lets Argo CD delete anything.

import { shellWord } from '../../../base/terminal';
import { hasApplication } from './draft';
import { TRACKING_ANNOTATION, TRACKING_LABELS } from './metadata';
import { fateOf, nameOf, type Entry } from './model';

export interface Handover {
  readonly entries: readonly Entry[];
  readonly namespace: string;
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
 * Without its finalizer, deleting an Application leaves its objects. Without automatic sync it puts nothing back, and it
 * does not prune a Namespace or Secret before kubectl has protected that. The new root turns both on again.
 */
const PAUSED = {
  metadata: { ...UNTRACKED, finalizers: null },
  operation: null,
  spec: { syncPolicy: { automated: null } },
};

/** With a strategy, the controller may delete a set's Applications itself, whatever kubectl was told. */
const DISARMED = { metadata: { ...UNTRACKED, finalizers: null }, spec: { strategy: null } };

export function handoverLines(handover: Handover): string[] {
  const { namespace, outdir, flags, hasSecretFiles } = handover;
  const kubectl = (...args: string[]): string => `       ${['kubectl', ...flags, ...args].map(shellWord).join(' ')}`;
  const inArgo = (...args: string[]): string => kubectl('-n', namespace, ...args);
  const stops = generationsOf(handover.entries).flatMap((generation) => {
    const each = (isWanted: (entry: Entry) => boolean, verb: string, ...rest: string[]): string[] => {
      const names = generation
        .filter(isWanted)
        .map((entry) => `${entry.object.kind.toLowerCase()}.argoproj.io/${nameOf(entry)}`);
      return names.length > 0 ? [inArgo(verb, ...rest, ...names)] : [];
    };
    const patch = (isWanted: (entry: Entry) => boolean, body: object): string[] =>
      each(isWanted, 'patch', '--type=merge', `--patch=${JSON.stringify(body)}`);
    const isPaused = (entry: Entry): boolean => entry.object.kind === 'Application' && fateOf(entry) !== 'left';
    return [
      ...patch(isPaused, PAUSED),
      ...patch((entry) => isRetired(entry) && !isPaused(entry), DISARMED),
      ...patch((entry) => Boolean(entry.parent) && !isRetired(entry) && !isPaused(entry), { metadata: UNTRACKED }),
      ...each(isRetired, 'delete', '--cascade=orphan'),
    ];
  });
  return [
    'next:',
    '  1. Read main.ts, and write the output. Do not push yet.',
    '       npx argosmith synth',
    '  2. Stop whatever else makes these Applications, such as Terraform or a pipeline.',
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
export function isRetired(entry: Entry): boolean {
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
