import type { Command } from 'commander';
import { withExamples } from '../help';
import type { ImportFlags } from './import';

const EXAMPLES = {
  'terraform show -json | argosmith import terraform -': 'from the state, with no copy of it on disk',
  'argosmith import terraform plan.json --repo none': 'from a plan, for kubectl alone to apply',
};

export function addImport(program: Command): void {
  const group = withExamples(
    program.command('import').description('start a project from what another tool manages'),
    EXAMPLES,
  );
  const terraform = group
    .command('terraform')
    .description("write a project in this folder that adopts Terraform's Helm releases and Kubernetes objects in place")
    .argument('<file>', 'the output of `terraform show -json` or `tofu show -json`, state or plan; - is standard input')
    .option(
      '--repo <url>',
      'the git URL that Argo CD follows, or none (default: the git remote, if Argo CD is imported)',
    )
    .option('--force', 'replace main.ts, and keep the old one as main.ts.bak')
    .option('--no-install', 'do not install the packages')
    .action(async (file: string, flags: ImportFlags) => (await import('./import')).importTerraform(file, flags));
  withExamples(terraform, EXAMPLES);
}
