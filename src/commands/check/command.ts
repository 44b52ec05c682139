import type { Command } from 'commander';
import { withExamples } from '../help';
import { runApp, withProjectOptions, type ProjectOptions } from '../project';

export function addCheck(program: Command): void {
  const command = withProjectOptions(program.command('check'))
    .description('exit 1 if dist/ is not what main.ts gives; writes nothing and needs no secret')
    .action(async (flags: ProjectOptions) => {
      const { check } = await import('./run');
      await runApp({ ...flags, readOnly: true, checksTypes: true }, (app, typeCheck) =>
        check(app, flags.cluster, typeCheck),
      );
    });
  withExamples(command, {
    'argosmith check': 'in CI, after npm ci',
    'argosmith check --cluster prod': 'dist/prod/ only',
  });
}
