// A rendering against the output folder in a commit.

import { relative } from 'node:path';
import { InputError, RunError } from '../../base/errors/finding';
import { identityOf } from '../../model/object';
import { BOOTSTRAP, clusterPrefixOf, isLocalPath, isSeedPath } from '../../model/paths';
import { pinKey } from '../../model/pins';
import type { Program } from '../../model/program';
import { destinationOf } from '../../output/destination';
import { LOCK_FILE, parsePins, readLockFile, type LockFile } from '../../sources/lock/lock-file';
import type { Rendering } from '../../synth/rendering';
import { mustBeCurrent } from '../check/run';
import { readCommit, readCommittedFile, readFolder } from '../cluster/snapshot';
import { comparisonOf } from './comparison';
import { changedFiles, changedObjects, isStray, type FileChange } from './files';
import { lineDiff } from './lines';
import { localSecrets } from './local-secrets';
import type { ObjectChange } from './objects';
import type { Comparison, Entry } from './report/model';
import { versionEntries } from './versions';

/** Before the first commit of the output folder, the files on disk stand in for it. */
export function withCommit(program: Program, rendering: Rendering, ref: string | undefined): Comparison[] {
  const { workspace } = program;
  const { path: folder, realPath } = destinationOf(workspace, program.outdir);
  const isCommitted = (path: string): boolean => path.startsWith(rendering.scope) && !isLocalPath(path);
  const commit = readCommit(realPath, ref ?? 'HEAD', isCommitted);
  if (ref !== undefined && !commit)
    throw new RunError({
      message: `git knows no commit ${ref} here`,
      fix: 'check --ref; in CI, fetch the base branch first',
    });
  const committed = ref !== undefined || commit?.size ? commit : undefined;

  const local = localSecrets(rendering, committed && (ref ?? 'HEAD'));
  const wanted = [...rendering.files.filter(({ form }) => form !== 'local'), ...local.after];
  const files = changedFiles(new Map([...(committed ?? readFolder(realPath, isCommitted)), ...local.before]), wanted);

  const lock = readLockFile(workspace);
  const oldLock = committed && readCommittedFile(workspace.rootDir, ref ?? 'HEAD', LOCK_FILE);
  const before = committed
    ? oldLock
      ? parsePins(oldLock, `${ref ?? 'HEAD'}:${LOCK_FILE}`)
      : []
    : [...lock.pins.values()];
  const name = relative('.', folder);
  const comparisons = [...changedObjects(files, rendering)].map(([prefix, changes]): Comparison => {
    const cluster = prefix.slice(0, -1) || undefined;
    const own = files.filter(({ path }) => clusterPrefixOf(path) === prefix);
    return comparisonOf({
      cluster,
      title: `main.ts against ${name}/${prefix} ${committed ? `at ${ref ?? 'HEAD'}` : 'on disk'}`,
      changes,
      model: rendering.clusters.find((model) => model.prefix === prefix),
      more: [
        ...versionEntries({ program, before, after: rendering.pins }, cluster, changes),
        ...unexplained(own, changes).map((file) => fileEntry(file, name)),
      ],
    });
  });

  // Without --ref, the differences are what the next synth will write, and so say that themselves.
  const mayMislead = ref !== undefined || comparisons.every(({ entries }) => entries.length === 0);
  if (!mayMislead) return comparisons;
  const stale = [
    ...(isCurrent(folder, rendering) ? [] : [`${name}/${rendering.scope}`]),
    ...(isLockCurrent(lock, rendering, program.isWhole) ? [] : [LOCK_FILE]),
  ];
  const note = 'is not what main.ts gives, so check fails: run argosmith synth';
  return [...comparisons, { entries: stale.map((subject) => ({ topic: 'stale', type: 'changed', subject, note })) }];
}

function isLockCurrent({ pins, hasConflict }: LockFile, rendering: Rendering, isWhole: boolean): boolean {
  const used = new Set(rendering.pins.map(({ pin }) => pinKey(pin)));
  return !hasConflict && [...used].every((key) => pins.has(key)) && (!isWhole || used.size === pins.size);
}

function isCurrent(folder: string, rendering: Rendering): boolean {
  try {
    mustBeCurrent(folder, rendering, undefined);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** That the files of changed objects differ is no news, and neither is the seed Job's copy of bootstrap/. */
function unexplained(files: readonly FileChange[], changes: readonly ObjectChange[]): FileChange[] {
  const changed = new Set(changes.map(({ object }) => identityOf(object)));
  const inner = ({ path }: FileChange): string => path.slice(clusterPrefixOf(path).length);
  const hasNewSeed = files.some((file) => inner(file).startsWith(BOOTSTRAP));
  return files.filter((file) => {
    if (isStray(file) || changes.length === 0) return true;
    if (isSeedPath(file.path)) return !hasNewSeed;
    const objects = file.after?.resources.map(({ object }) => identityOf(object)) ?? [];
    return objects.length > 0 && !objects.some((identity) => changed.has(identity));
  });
}

/** Only the text of a plain file of ours is known to hold no secret. */
function fileEntry(file: FileChange, folder: string): Entry {
  const { path, before, after } = file;
  const common = { topic: 'file', subject: `${folder}/${path}` } as const;
  if (!after)
    return { ...common, type: 'removed', note: isStray(file) ? 'main.ts does not give this file' : undefined };
  if (before === undefined) return { ...common, type: 'added' };
  const isShown = after.form === 'plain';
  return {
    ...common,
    type: 'changed',
    details: isShown ? lineDiff(before.split('\n'), String(after.content).split('\n')) : [],
  };
}
