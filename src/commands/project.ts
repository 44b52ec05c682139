import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { RunError } from '../base/errors/finding';
import { workspaceAt } from '../base/workspace';
import type { GitOpsApp } from '../constructs/gitops-app';
import { hosting } from '../constructs/host';
import { prepareState } from '../secrets/state';
import { registerTypeScript } from './loader/typescript';

/** Where the user typed the command. Paths on the command line start here; the process moves to the project's folder. */
export const startDir = process.cwd();

export interface ProjectOptions {
  readonly app?: string;
  readonly cluster?: string;
}

/** Adds the options of every command that runs main.ts. */
export function withProjectOptions(command: Command): Command {
  return command
    .option('-c, --cluster <name>', 'work on this Cluster only')
    .option('--app <file>', 'the program to run (default: the nearest main.ts, here or above)');
}

export function findEntry({ app }: ProjectOptions): string {
  if (app !== undefined) {
    if (existsSync(resolve(startDir, app))) return resolve(startDir, app);
    throw new RunError({ place: { file: app }, message: 'there is no such file', fix: 'check --app' });
  }
  for (let folder = startDir; ; folder = dirname(folder)) {
    if (existsSync(join(folder, 'main.ts'))) return join(folder, 'main.ts');
    if (folder === dirname(folder))
      throw new RunError({
        message: 'there is no main.ts here or in a folder above',
        fix: 'start a project with: argosmith init',
      });
  }
}

/**
 * Runs main.ts, and `action` in place of its `app.synth()`. Gives the action's result once main.ts has run.
 * With `readOnly`, nothing in the project is written, not even a cache.
 */
export async function runApp<T>(
  options: ProjectOptions & { readonly readOnly?: boolean },
  action: (app: GitOpsApp) => T,
): Promise<Awaited<T>> {
  const entry = findEntry(options);
  const { readOnly = false } = options;
  process.chdir(dirname(entry));
  registerTypeScript(workspaceAt('.', readOnly));
  if (!readOnly) await prepareState(process.cwd());

  const outcome = new Promise<T>((done, fail) => {
    hosting.current = { readOnly, synth: (app) => done(action(app)) };
    // main.ts may call synth later, from a promise.
    process.removeAllListeners('beforeExit').once('beforeExit', () => {
      fail(
        new RunError({
          place: { file: entry },
          message: 'the program ended without calling synth() on a GitOpsApp',
          fix: 'end it with app.synth()',
        }),
      );
    });
  });
  outcome.catch(() => undefined);
  require(entry);
  return await outcome;
}
