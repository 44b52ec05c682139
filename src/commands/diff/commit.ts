// A rendering against the output folder in a commit.

import { relative } from 'node:path';
import { RunError } from '../../base/errors/finding';
import type { Workspace } from '../../base/workspace';
import { identityOf } from '../../model/object';
import { BOOTSTRAP, clusterPrefixOf, isLocalPath, isSeedPath } from '../../model/paths';
import type { Pin } from '../../model/pins';
import type { Program } from '../../model/program';
import { destinationOf } from '../../output/destination';
import { LOCK_FILE, parsePins, readPins } from '../../sources/lock/lock-file';
import type { Rendering } from '../../synth/rendering';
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
  const revision = committed && (ref ?? 'HEAD');

  const local = localSecrets(rendering, revision);
  const wanted = [...rendering.files.filter(({ form }) => form !== 'local'), ...local.after];
  const files = changedFiles(new Map([...(committed ?? readFolder(realPath, isCommitted)), ...local.before]), wanted);

  const before = pinsAt(workspace, revision);
  const name = relative('.', folder);
  const where = revision ? `at ${revision.replace(/^([\da-f]{12})[\da-f]{28,}$/, '$1')}` : 'on disk';
  return [...changedObjects(files, rendering)].map(([prefix, changes]): Comparison => {
    const cluster = prefix.slice(0, -1) || undefined;
    const own = files.filter(({ path }) => clusterPrefixOf(path) === prefix);
    return comparisonOf({
      cluster,
      title: `main.ts against ${name}/${prefix} ${where}`,
      changes,
      model: rendering.clusters.find((model) => model.prefix === prefix),
      more: [
        ...versionEntries({ program, before, after: rendering.pins }, cluster, changes),
        ...unexplained(own, changes).map((file) => fileEntry(file, name)),
      ],
    });
  });
}

/** The pins in a commit or, without one, on disk. */
function pinsAt(workspace: Workspace, revision: string | undefined): Pin[] {
  if (revision === undefined) return [...readPins(workspace).values()];
  const text = readCommittedFile(workspace.rootDir, revision, LOCK_FILE);
  return text === undefined ? [] : parsePins(text, `${revision}:${LOCK_FILE}`);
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
