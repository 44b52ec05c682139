import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { committedYaml, synthesizeAndReport } from '../../synth/synthesize';
import { withExamples } from '../help';
import { runApp, startDir, withProjectOptions, type ProjectOptions } from '../project';
import { typedProgramOf } from '../types/review';

interface SynthFlags extends ProjectOptions {
  readonly output?: string;
  readonly stdout?: boolean;
  readonly watch?: boolean;
}

export function addSynth(program: Command): void {
  const command = withProjectOptions(program.command('synth'))
    .description('run main.ts, check the result and bring dist/ up to date')
    .option('-o, --output <dir>', 'write here instead of dist/')
    .addOption(
      new Option('-p, --stdout', 'print the committed files instead; local Secrets are left out').conflicts([
        'output',
        'watch',
      ]),
    )
    .option('-w, --watch', 'keep running, and synth again whenever an input changes')
    .action((flags: SynthFlags) => synth(flags));
  withExamples(command, {
    'argosmith synth': 'write dist/',
    'argosmith synth --cluster prod': 'write dist/prod/ only',
    'argosmith synth --watch': 'again on every save',
  });
}

async function synth(flags: SynthFlags): Promise<void> {
  const output = flags.output === undefined ? undefined : resolve(startDir, flags.output);
  if (flags.watch) return (await import('./watch')).watchProject(flags, { output });
  return runApp({ ...flags, checksTypes: true }, (app, typeCheck) => {
    const program = typedProgramOf(app, flags.cluster, typeCheck);
    if (flags.stdout) process.stdout.write(committedYaml(program));
    else synthesizeAndReport(program, { output }, startDir);
  });
}
