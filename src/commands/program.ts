import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { errorCode } from '../base/files';
import { addApply } from './apply/command';
import { addCheck } from './check/command';
import { addDiff } from './diff/command';
import { reportFailure } from './failure';
import { addGraph } from './graph/command';
import { withExamples } from './help';
import { addImport } from './import/command';
import { addInit } from './init/command';
import { addLint } from './lint/command';
import { addOutdated } from './outdated/command';
import { addSecret } from './secret/command';
import { addSynth } from './synth/command';
import { addTypes } from './types/command';
import { addUpdate } from './update/command';

const COMMANDS = [
  addInit,
  addSynth,
  addCheck,
  addLint,
  addDiff,
  addApply,
  addGraph,
  addSecret,
  addOutdated,
  addUpdate,
  addTypes,
  addImport,
];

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
