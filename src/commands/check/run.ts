// The work of `argosmith check`.

import { join, relative } from 'node:path';
import { throwOnErrors, type Finding, type Problem } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { plural, shellWord } from '../../base/terminal';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { isLocalPath } from '../../model/paths';
import { destinationOf } from '../../output/destination';
import { linkTargetOf } from '../../output/entries';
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
  const faults = rendering.secrets.faults();
  const isFault = ({ subject, message }: Finding): boolean =>
    faults.some((fault) => fault.subject === subject && fault.message === message);
  process.stderr.write(
    formatFindings(
      rendering.findings.filter((finding) => !isFault(finding)),
      process.stderr,
    ),
  );
  throwOnErrors([...faults, ...differences(folder, rendering, cluster)]);
  const count = rendering.files.filter(({ form }) => form !== 'local').length;
  process.stdout.write(
    `${relative('.', join(folder, rendering.scope))} is what main.ts gives: ${plural(count, 'file')}\n`,
  );
}

/**
 * Throws unless the files that are committed equal the rendering's. A manifest of someone else's counts, since it would
 * be applied too.
 */
export function mustBeCurrent(folder: string, rendering: Rendering, cluster: string | undefined): void {
  throwOnErrors(differences(folder, rendering, cluster));
}

function differences(folder: string, { files, scope, secrets }: Rendering, cluster: string | undefined): Finding[] {
  const snapshot = readFolder(folder, (path) => path.startsWith(scope) && !isLocalPath(path));
  const changes = changedFiles(
    snapshot,
    files.filter(({ form }) => form !== 'local'),
  );
  const links = files.filter(({ path, target }) => target && linkTargetOf(join(folder, path)) !== target);
  const problems = [
    ...changes.map((change) => ({
      place: { file: join(folder, change.path), line: firstDifference(change) },
      ...problemOf(change),
    })),
    ...[...links.map(({ path }) => join(folder, path)), ...secrets.unsaved].map((file) => ({
      place: { file },
      message: 'the Secret or the state behind this file is not what main.ts gives',
    })),
  ];
  if (problems.length === 0) return [];
  const synth = `argosmith synth${cluster === undefined ? '' : ` --cluster ${shellWord(cluster)}`}`;
  const state =
    snapshot.size === 0
      ? 'is empty or missing'
      : `differs from what main.ts gives in ${plural(problems.length, 'file')}`;
  return [
    ...problems.slice(0, snapshot.size === 0 ? 0 : MAX_LISTED),
    {
      message: `${relative('.', join(folder, scope))} ${state}`,
      fix: `run ${synth} and commit the result; argosmith diff shows the changes`,
    },
  ].map((problem) => ({ severity: 'error', ...problem }));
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
