import { InvalidArgumentError, type Command } from 'commander';
import { withTargetOptions } from '../cluster/options';
import { withExamples } from '../help';
import { runApp, withProjectOptions, type ProjectOptions } from '../project';
import type { ApplyOptions } from './run';

const SECONDS_IN: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600 };

export function addApply(program: Command): void {
  const command = withTargetOptions(withProjectOptions(program.command('apply')))
    .description('apply dist/ in stages with kubectl, and wait until Argo CD is ready')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'show the target and the plan, and change nothing')
    .option('--replace-secrets', 'also replace live values that the secret state never had')
    .option('--timeout <time>', 'how long to wait in each cluster, in seconds or as 10m', parseSeconds, 600)
    .action(async (flags: ProjectOptions & ApplyOptions) => {
      const { apply } = await import('./run');
      await runApp(flags, (app) => apply(app, flags));
    });
  withExamples(command, {
    'argosmith apply': 'show the plan, ask, apply',
    'argosmith apply --cluster prod --context prod --yes': 'one cluster, without a question',
    'argosmith apply --replace-secrets': 'over a password that was changed by hand',
  });
}

function parseSeconds(text: string): number {
  const match = /^(\d+)([smh]?)$/.exec(text);
  if (!match) throw new InvalidArgumentError('Use a time such as 90s or 10m.');
  return Number(match[1]) * SECONDS_IN[match[2]];
}
