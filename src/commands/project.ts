import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { ArgosmithError, RunError, isError, throwOnErrors, type Finding } from '../base/errors/finding';
import { workspaceAt } from '../base/workspace';
import type { GitOpsApp } from '../constructs/gitops-app';
import { runHosted } from '../constructs/host';
import { watchForLateAdditions } from '../constructs/late';
import { refuseBadProps, withBadProps } from './bad-props';
import { asFailure } from './failure';
import { observeReads } from './loader/reads';
import { tsconfigFor } from './loader/tsconfig';
import { runProgram, type Loading } from './loader/typescript';
import { TypeCheck } from './type-check/type-check';

/**
 * Where the user typed the command.
 * Paths on the command line start here; the process moves to the project's folder.
 */
export const startDir = process.cwd();

export interface ProjectOptions {
  readonly app?: string;
  readonly cluster?: string;
}

/** Adds the options of every command that runs main.ts. */
export function withProjectOptions(command: Command): Command {
  return withAppOption(command.option('-c, --cluster <name>', 'work on this Cluster only'));
}

export function withAppOption(command: Command): Command {
  return command.option('--app <file>', 'the program to run (default: the nearest main.ts, here or above)');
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

interface RunOptions extends ProjectOptions, Pick<Loading, 'standInFor'> {
  /** Nothing in the project is written, not even a cache. */
  readonly readOnly?: boolean;
  /** The type check starts at once, and runs beside the program. `action` asks for its result. */
  readonly checksTypes?: boolean;
}

/** Runs main.ts, and `action` in place of its `app.synth()`. Gives the action's result once main.ts has run. */
export async function runApp<T>(
  options: RunOptions,
  action: (app: GitOpsApp, typeCheck: TypeCheck) => T,
): Promise<Awaited<T>> {
  const entry = findEntry(options);
  process.chdir(dirname(entry));
  const workspace = workspaceAt('.', options.readOnly);
  const tsconfig = tsconfigFor(workspace.rootDir);
  const typeCheck = new TypeCheck(entry, workspace, tsconfig);
  try {
    if (options.checksTypes) typeCheck.start();
    return await hostProgram(entry, { workspace, tsconfig, standInFor: options.standInFor }, (app) =>
      action(app, typeCheck),
    );
  } catch (error) {
    throw options.checksTypes ? withTypeErrors(error, typeCheck) : error;
  } finally {
    typeCheck.stop();
  }
}

async function hostProgram<T>(entry: string, loading: Loading, action: (app: GitOpsApp) => T): Promise<T> {
  const lateAdditions = new Map<GitOpsApp, () => Finding[]>();
  const refuseLateAdditions = (): void => throwOnErrors([...lateAdditions.values()].flatMap((find) => find()));
  // main.ts may call synth later, from a promise, so only an idle process shows that it never will.
  const idle = new Promise<never>((_done, fail) => {
    const message = 'the program ended without calling synth() on a GitOpsApp';
    process
      .removeAllListeners('beforeExit')
      .once('beforeExit', () =>
        fail(new RunError({ place: { file: entry }, message, fix: 'end it with app.synth()' })),
      );
  });
  const badProps: Finding[] = [];
  const filesRead = new Set<string>();
  const stopObserving = observeReads((path, use) => use === 'read' && filesRead.add(path));
  let ran: Promise<void> | undefined;
  const synthesized = new Promise<T>((done) => {
    const synth = (app: GitOpsApp): void => {
      stopObserving();
      refuseBadProps(app, badProps);
      done(action(app));
      lateAdditions.set(app, watchForLateAdditions(app));
    };
    ran = runHosted({ readOnly: loading.workspace.readOnly, filesRead, badProps, synth }, () =>
      runProgram(entry, loading),
    );
  });
  const [result] = await Promise.race([Promise.all([synthesized, ran]), idle])
    .finally(stopObserving)
    .catch((error) => Promise.reject(withBadProps(error, badProps)));
  refuseLateAdditions();
  process.removeAllListeners('beforeExit').once('beforeExit', refuseLateAdditions);
  return result;
}

/** Where the program itself threw, the type checker often knows why. Our own errors need no second opinion. */
function withTypeErrors(error: unknown, typeCheck: TypeCheck): unknown {
  if (error instanceof ArgosmithError) return error;
  const findings = typeCheck.findings().filter(isError);
  if (findings.length === 0) return error;
  const isExplained = ({ place }: Finding): boolean =>
    findings.some((other) => other.place?.file === place?.file && other.place?.line === place?.line);
  return new RunError([...asFailure(error).findings.filter((thrown) => !isExplained(thrown)), ...findings]);
}
