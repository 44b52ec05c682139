import { resolve } from 'node:path';
import type { Command } from 'commander';
import { withExamples } from '../help';
import type { ImportFlags } from './project';

const ARGOCD_EXAMPLES = {
  'kubectl get applications,applicationsets,appprojects -A -o yaml | argosmith import argocd - --context prod':
    'from a running Argo CD, with a comparison',
  'argosmith import argocd bootstrap/root.yaml': 'from the file of an app of apps',
};

const TERRAFORM_EXAMPLES = {
  'terraform show -json | argosmith import terraform - --context prod': 'from the state, with no copy of it on disk',
  'argosmith import terraform plan.json --repo none': 'from a plan, for kubectl alone to apply',
};

export function addImport(program: Command): void {
  const group = program.command('import').description('start a project from what another tool manages');
  withExamples(group, { ...ARGOCD_EXAMPLES, ...TERRAFORM_EXAMPLES });

  const argocd = group
    .command('argocd')
    .description("write a project in this checkout that takes over Argo CD's Applications in place")
    .argument('<file...>', 'files or folders of Applications, ApplicationSets and AppProjects; - is standard input')
    .option('--repo <url>', 'the URL by which Argo CD knows this repository (default: that of a git remote)')
    .option('--in-cluster <name>', 'a name or server, besides the usual, by which Argo CD knows its own cluster')
    .action(async (files: string[], flags: ImportFlags) =>
      (await import('./argocd/import')).importArgoCd(files, flags),
    );
  withExamples(withImportOptions(argocd), ARGOCD_EXAMPLES);

  const terraform = group
    .command('terraform')
    .description("write a project in this folder that adopts Terraform's Helm releases and Kubernetes objects in place")
    .argument('<file>', 'the output of `terraform show -json` or `tofu show -json`, state or plan; - is standard input')
    .option(
      '--repo <url>',
      'the git URL that Argo CD follows, or none (default: the git remote, if Argo CD is imported)',
    )
    .action(async (file: string, flags: ImportFlags) =>
      (await import('./terraform/import')).importTerraform(file, flags),
    );
  withExamples(withImportOptions(terraform), TERRAFORM_EXAMPLES);
}

function withImportOptions(command: Command): Command {
  return command
    .option('--context <name>', 'the running cluster, which is only read (default: none)')
    .option('--kubeconfig <file>', 'the same, by its kubeconfig', (file) => resolve(file))
    .option('--force', 'replace main.ts, and keep the old one as main.ts.bak')
    .option('--no-install', 'do not install the packages');
}
