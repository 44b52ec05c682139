import { Option, type Command } from 'commander';
import { withTargetOptions } from '../cluster/options';
import { withExamples } from '../help';
import { runApp, withProjectOptions, type ProjectOptions } from '../project';
import type { DiffOptions } from './run';

export function addDiff(program: Command): void {
  const command = withTargetOptions(withProjectOptions(program.command('diff')))
    .description('show what main.ts changes, object by object; exit 1 if anything')
    .option('--live', 'compare with the cluster instead of the committed dist/')
    .addOption(new Option('--ref <commit>', 'compare with dist/ at this commit (default: HEAD)').conflicts('live'))
    .option('--markdown', 'print Markdown, for a pull request')
    .action(async (flags: ProjectOptions & DiffOptions) => {
      if (!flags.live && (flags.kubeconfig ?? flags.context) !== undefined)
        command.error('error: --kubeconfig and --context have no effect without --live');
      const { diff } = await import('./run');
      if (await runApp(flags, (app) => diff(app, flags))) process.exitCode = 1;
    });
  withExamples(command, {
    'argosmith diff': 'against the last commit',
    'argosmith diff --ref origin/main --markdown': 'for a pull request',
    'argosmith diff --live --context homelab': 'against the cluster',
  });
}
