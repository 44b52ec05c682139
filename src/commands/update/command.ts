import type { Command } from 'commander';
import { withExamples } from '../help';
import { runApp, withProjectOptions, type ProjectOptions } from '../project';
import type { UpdateOptions } from './run';

export function addUpdate(program: Command): void {
  const command = withProjectOptions(program.command('update'))
    .description(
      'move the pins in argosmith.lock to the latest charts that main.ts allows, and show which objects change',
    )
    .argument('[charts...]', 'the names of the charts (default: all)')
    .option('--dry-run', 'leave the lock file as it is, and exit 1 if a pin would move')
    .option('--accept-digest', 'take an archive that changed although its version did not')
    .action(async (names: string[], flags: ProjectOptions & UpdateOptions) => {
      const { update } = await import('./run');
      const hasMoved = await runApp(flags, (app) => update(app, names, flags));
      if (hasMoved && flags.dryRun) process.exitCode = 1;
    });
  withExamples(command, {
    'argosmith update': 'move every pin within its version range',
    'argosmith update podinfo --dry-run': 'only show what a newer podinfo would change',
  });
}
