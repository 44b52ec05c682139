// The work of `argosmith check`.

import { join, relative } from 'node:path';
import { InputError, type Problem } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { plural, shellWord } from '../../base/terminal';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { isLocalPath } from '../../model/paths';
import { destinationOf } from '../../output/destination';
import { render } from '../../synth/pipeline';
import type { Rendering } from '../../synth/rendering';
import { readFolder } from '../cluster/snapshot';
import { changedFiles, isStray, type FileChange } from '../diff/files';
import type { TypeCheck } from '../type-check/type-check';
import { typedProgramOf } from '../types/review';

const MAX_LISTED = 20;

export function check(app: GitOpsApp, cluster: string | undefined, typeCheck: TypeCheck): void {
  const rendering = render(typedProgramOf(app, cluster, typeCheck), { secrets: 'skip' });
  const { path: folder } = destinationOf(workspaceOf(app), app.outdir);
  process.stderr.write(formatFindings(rendering.findings, process.stderr));
  mustBeCurrent(folder, rendering, cluster);
  const count = rendering.files.filter(({ form }) => form !== 'local').length;
  process.stdout.write(
    `${relative('.', join(folder, rendering.scope))} is what main.ts gives: ${plural(count, 'file')}\n`,
  );
}

/** Throws unless the files that are committed equal the rendering's. A manifest of someone else's counts, since it would be applied too. */
export function mustBeCurrent(folder: string, { files, scope }: Rendering, cluster: string | undefined): void {
  const snapshot = readFolder(folder, (path) => path.startsWith(scope) && !isLocalPath(path));
  const changes = changedFiles(
    snapshot,
    files.filter(({ form }) => form !== 'local'),
  );
  if (changes.length === 0) return;
  const listed = snapshot.size === 0 ? [] : changes.slice(0, MAX_LISTED);
  const synth = `argosmith synth${cluster === undefined ? '' : ` --cluster ${shellWord(cluster)}`}`;
  const state =
    snapshot.size === 0
      ? 'is empty or missing'
      : `differs from what main.ts gives in ${plural(changes.length, 'file')}`;
  throw new InputError([
    ...listed.map((change) => ({
      place: { file: join(folder, change.path), line: firstDifference(change) },
      ...problemOf(change),
    })),
    {
      message: `${relative('.', join(folder, scope))} ${state}`,
      fix: `run ${synth} and commit the result; argosmith diff shows the changes`,
    },
  ]);
}

function problemOf(change: FileChange): Problem {
  if (isStray(change))
    return {
      message: 'main.ts does not give this file, but kubectl or Argo CD may read it',
      fix: 'move it out of the output folder, and add it with Manifests',
    };
  if (!change.after) return { message: 'main.ts no longer gives this file' };
  return { message: change.before === undefined ? 'the file is missing' : 'the file is not what main.ts gives' };
}

function firstDifference({ before, after }: FileChange): number | undefined {
  if (before === undefined || after?.content === undefined) return undefined;
  const [found, wanted] = [before, String(after.content)].map((text) => text.split(/\r?\n/));
  return found.findIndex((line, index) => line !== wanted[index]) + 1 || found.length;
}
