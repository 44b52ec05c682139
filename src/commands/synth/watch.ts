// `synth --watch`: main.ts runs again in this process, where everything is loaded already.

import { readdirSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { inputFiles } from '../../base/files';
import { programOf } from '../../constructs/collect';
import { declarationOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { GitOpsChart } from '../../constructs/gitops-chart';
import { printSummary } from '../../synth/summary';
import { synthesize, type SynthOptions } from '../../synth/synthesize';
import { reportFailure } from '../failure';
import { findEntry, runApp, startDir, type ProjectOptions } from '../project';

/** An editor may save in several steps. */
const SETTLE_MS = 8;
/** Files that a folder, a glob or an import may come to include. */
const MAY_BE_INPUT = /\.([cm]?[jt]s|json|ya?ml|lock|age)$/;

export function watchProject(flags: ProjectOptions, options: SynthOptions): void {
  const root = dirname(findEntry(flags));
  const watchers = new Map<string, FSWatcher>();
  const chartPaths = new Set<string>();
  const outputs = new Set([options.output ?? join(root, 'dist')]);
  const isInside = (path: string, folders: Iterable<string>): boolean =>
    [...folders].some((folder) => (path + sep).startsWith(folder + sep));
  const isSkipped = (path: string): boolean => /^\.|^node_modules$/.test(basename(path)) || isInside(path, outputs);
  let timer: NodeJS.Timeout | undefined;

  const onChange = (path: string): void => {
    const isFolder = watchers.has(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory();
    // A folder that was replaced needs a new watcher.
    watchers.get(path)?.close();
    watchers.delete(path);
    if (
      !inputFiles.has(path) &&
      !isInside(path, chartPaths) &&
      (isSkipped(path) || !(isFolder || MAY_BE_INPUT.test(path)))
    )
      return;
    clearTimeout(timer);
    timer = setTimeout(run, SETTLE_MS);
  };

  const watchFolder = (folder: string, deep: boolean): void => {
    try {
      if (!watchers.has(folder))
        watchers.set(
          folder,
          watch(folder, (_event, name) => onChange(join(folder, name ?? ''))).on('error', () =>
            watchers.delete(folder),
          ),
        );
      for (const entry of deep ? readdirSync(folder, { withFileTypes: true }) : []) {
        if (entry.isDirectory() && !isSkipped(join(folder, entry.name))) watchFolder(join(folder, entry.name), true);
      }
    } catch {
      // It is gone again, or is an archive and not a folder.
    }
  };

  const watchInputs = (): void => {
    for (const folder of [root, ...chartPaths]) watchFolder(folder, true);
    for (const file of [...inputFiles, ...chartPaths]) watchFolder(dirname(file), false);
  };

  const synth = (app: GitOpsApp): void => {
    outputs.add(resolve(root, app.outdir));
    for (const chart of app.node.findAll()) {
      const source = chart instanceof GitOpsChart ? declarationOf(chart).release?.chart : undefined;
      if (source && 'path' in source) chartPaths.add(resolve(root, source.path));
    }
    printSummary(synthesize(programOf(app, flags.cluster), options), startDir);
  };

  const run = (): void => {
    for (const file of Object.keys(require.cache))
      if (!file.includes(`${sep}node_modules${sep}`) && file !== __filename) delete require.cache[file];
    void runApp(flags, synth).catch(reportFailure).finally(watchInputs);
  };

  // esbuild's worker thread pays off over many runs.
  process.env.ESBUILD_WORKER_THREADS = '1';
  process.removeAllListeners('uncaughtException').on('uncaughtException', reportFailure);
  watchInputs();
  console.log(`watching ${root}; press Ctrl-C to stop`);
  run();
}
