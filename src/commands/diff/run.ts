// The work of `argosmith diff`.

import { relative } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { programOf } from '../../constructs/collect';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { clusterPrefixOf, isLocalPath } from '../../model/paths';
import { destinationOf } from '../../output/destination';
import { render } from '../../synth/pipeline';
import type { Rendering } from '../../synth/rendering';
import { readCommit, readFolder } from '../cluster/snapshot';
import { targetsOf, type TargetOptions } from '../cluster/target';
import { changedFiles, changedObjects } from './files';
import { toMarkdown, toText, type Comparison } from './format';
import { liveChanges } from './live';

export interface DiffOptions extends TargetOptions {
  readonly cluster?: string;
  readonly live?: boolean;
  readonly ref?: string;
  readonly markdown?: boolean;
}

/** Prints the differences, and says whether there are any. */
export function diff(app: GitOpsApp, options: DiffOptions): boolean {
  const rendering = render(programOf(app, options.cluster), { secrets: 'read' });
  process.stderr.write(formatFindings(rendering.findings, process.stderr));
  const comparisons = options.live ? withCluster(app, rendering, options) : withCommit(app, rendering, options.ref);
  process.stdout.write(options.markdown ? toMarkdown(comparisons) : toText(comparisons, process.stdout));
  return comparisons.some(({ changes }) => changes.length > 0);
}

function withCluster(app: GitOpsApp, { clusters }: Rendering, options: TargetOptions): Comparison[] {
  return targetsOf(app, clusters, options).map(({ cluster, kubectl }) => ({
    title: `${cluster.settings.name ?? 'main.ts'} against context ${kubectl.context}`,
    changes: liveChanges(cluster, kubectl),
  }));
}

/** Before the first commit of the output folder, the files on disk stand in for it. Local Secret files are only ever there. */
function withCommit(app: GitOpsApp, rendering: Rendering, ref: string | undefined): Comparison[] {
  const { path: folder, realPath } = destinationOf(workspaceOf(app), app.outdir);
  const isCommitted = (path: string): boolean => path.startsWith(rendering.scope) && !isLocalPath(path);
  const commit = readCommit(realPath, ref ?? 'HEAD', isCommitted);
  if (ref !== undefined && !commit)
    throw new RunError({
      message: `git knows no commit ${ref} here`,
      fix: 'check --ref; in CI, fetch the base branch first',
    });
  const committed = ref !== undefined || commit?.size ? commit : undefined;

  const local = readFolder(realPath, (path) => path.startsWith(rendering.scope) && isLocalPath(path));
  // A fresh clone has no local file, and that is no change.
  const withLocal = new Set([...local.keys()].map(clusterPrefixOf));
  const files = rendering.files.filter(({ form, path }) => form !== 'local' || withLocal.has(clusterPrefixOf(path)));
  const changes = changedObjects(
    changedFiles(new Map([...(committed ?? readFolder(realPath, isCommitted)), ...local]), files),
    rendering,
  );
  const name = relative('.', folder);
  return [...changes].map(([prefix, own]) => ({
    title: `main.ts against ${name}/${prefix} ${committed ? `at ${ref ?? 'HEAD'}` : 'on disk'}`,
    changes: own,
  }));
}
