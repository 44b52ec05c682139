import { Option, type Command } from 'commander';
import { withExamples } from '../help';
import { runApp, withProjectOptions } from '../project';
import type { OutdatedOptions } from './run';

export function addOutdated(program: Command): void {
  const command = withProjectOptions(program.command('outdated'))
    .description("list newer charts, URLs whose content changed, and Argo CD's patches; exit 1 if there are any")
    .argument('[names...]', 'charts, URLs or ids of constructs (default: all)')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .action(async (names: string[], flags: OutdatedOptions) => {
      const { outdated } = await import('./run');
      if (await runApp(flags, (app) => outdated(app, names, flags))) process.exitCode = 1;
    });
  withExamples(command, {
    'argosmith outdated': 'all that has something newer',
    'argosmith outdated --cluster prod --format json': 'for a script',
  });
}
