import type { Command } from 'commander';
import { withExamples } from '../help';
import { withProjectOptions } from '../project';
import type { UpdateOptions } from './run';

export function addUpdate(program: Command): void {
  const command = withProjectOptions(program.command('update'))
    .description('move the pins in argosmith.lock to the latest that main.ts allows, and show what changes')
    .argument('[names...]', 'charts, URLs or ids of constructs (default: all)')
    .option('--latest', 'also move exact versions, in the files where they are written')
    .option('--dry-run', 'write nothing, and exit 1 if anything would move')
    .option('--accept-digest', 'take an archive or URL whose content changed although its version did not')
    .action(async (names: string[], flags: UpdateOptions) => {
      const { update } = await import('./run');
      if ((await update(names, flags)) && flags.dryRun) process.exitCode = 1;
    });
  withExamples(command, {
    'argosmith update': 'move every pin within its version range',
    'argosmith update podinfo --dry-run': 'only show what a newer podinfo would change',
    'argosmith update --latest --cluster staging': "move staging's exact versions too",
  });
}
