import type { Command } from 'commander';
import { withExamples } from '../help';
import { withAppOption, type ProjectOptions } from '../project';

export function addTypes(program: Command): void {
  const command = withAppOption(program.command('types'))
    .description("write types for the charts' values and constructs for the CRDs, under imports/")
    .action(async (flags: ProjectOptions) => (await import('./run')).writeTypes(flags));
  withExamples(command, { 'argosmith types': 'once; synth and update then keep them up to date' });
}
