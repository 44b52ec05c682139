import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { errorCode } from '../system/files';
import { addApply } from './commands/apply';
import { addCheck } from './commands/check';
import { addDiff } from './commands/diff';
import { addGraph } from './commands/graph';
import { addImport } from './commands/import';
import { addInit } from './commands/init';
import { addLint } from './commands/lint';
import { addSecret } from './commands/secret';
import { addSynth } from './commands/synth';
import { addUpdate } from './commands/update';
import { reportFailure } from './failure';
import { withExamples } from './help';

const COMMANDS = [addInit, addSynth, addCheck, addLint, addDiff, addApply, addGraph, addSecret, addUpdate, addImport];

/** A command sets `process.exitCode` to 1 for findings or differences, and throws when it cannot run. */
export async function main(args: readonly string[]): Promise<void> {
  const program = new Command('argosmith')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('(add --help for usage)');
  for (const add of COMMANDS) add(program);
  withExamples(program, {
    'argosmith init': 'start a project',
    'argosmith synth': 'write dist/ from main.ts',
    'argosmith help apply': 'more on one command',
  });
  program.addHelpText('after', '\nExit codes: 0 fine, 1 findings or differences, 2 could not run.');

  // A reader such as `head` may stop early.
  process.stdout.on('error', (error) =>
    process.exit(errorCode(error) === 'EPIPE' ? process.exitCode : reportFailure(error)),
  );
  process.on('uncaughtException', (error) => process.exit(reportFailure(error)));
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? (error.exitCode === 0 ? 0 : 2) : reportFailure(error);
  }
}
