import { Option, type Command } from 'commander';
import { withTargetOptions } from '../cluster/options';
import { withExamples } from '../help';
import { runApp, withProjectOptions, type ProjectOptions } from '../project';
import type { DiffOptions } from './run';

export function addDiff(program: Command): void {
  const notWithPromotion = ['live', 'ref', 'cluster'];
  const command = withTargetOptions(withProjectOptions(program.command('diff')))
    .description('show what main.ts changes, what matters most first; exit 1 if anything')
    .option('--live', 'compare with the cluster instead of the committed dist/')
    .addOption(new Option('--ref <commit>', 'compare with dist/ at this commit (default: HEAD)').conflicts('live'))
    .addOption(
      new Option('--from <cluster>', 'compare two Clusters: this one is the model').conflicts(notWithPromotion),
    )
    .addOption(new Option('--to <cluster>', 'the Cluster that would change').conflicts(notWithPromotion))
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'markdown', 'json']).default('text'))
    .addOption(new Option('--markdown', 'short for --format markdown').implies({ format: 'markdown' }))
    .action(async (flags: ProjectOptions & DiffOptions & { readonly markdown?: boolean }) => {
      if (!flags.live && (flags.kubeconfig ?? flags.context) !== undefined)
        command.error('error: --kubeconfig and --context have no effect without --live');
      if (
        (flags.from === undefined) !== (flags.to === undefined) ||
        (flags.from !== undefined && flags.from === flags.to)
      )
        command.error('error: --from and --to go together, and name two different clusters');
      if (flags.markdown && flags.format !== 'markdown') command.error('error: give either --markdown or --format');
      const checksTypes = !flags.live && flags.from === undefined;
      const { diff } = await import('./run');
      if (await runApp({ ...flags, checksTypes }, (app, typeCheck) => diff(app, flags, typeCheck)))
        process.exitCode = 1;
    });
  withExamples(command, {
    'argosmith diff': 'against the last commit',
    'argosmith diff --ref origin/main --markdown': 'for a pull request',
    'argosmith diff --live --context homelab': 'against the cluster',
    'argosmith diff --from staging --to prod': 'what a promotion would change',
  });
}
