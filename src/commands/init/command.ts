import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { KUBERNETES_VERSION } from '../../model/versions';
import { withExamples } from '../help';
import type { InitFlags } from './init';

export function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('start a project; no file and no key is overwritten')
    .argument('[dir]', 'its folder', '.')
    .option('--hostname <name>', 'the host name of Argo CD (default: argocd.localhost)')
    .option('--repo <url>', 'the git URL that Argo CD follows, or none (default: the git remote)')
    .option('--ingress <controller>', 'traefik, gateway, cilium, nginx (retired) or none (default: traefik)')
    .option('--gateway-class <name>', 'the GatewayClass, with --ingress gateway')
    .option('--chart <version>', 'a version or path of the argo-cd Helm chart, or built-in (default: built-in)')
    .option(
      '--sealed-secrets <how>',
      "install, none, or the file with a running controller's certificate (default: install)",
    )
    .option('--kubernetes-version <version>', `the cluster's version (default: ${KUBERNETES_VERSION})`)
    .addOption(
      new Option('--ci <forge>', 'whose pipeline to write (default: by the git URL)').choices(['github', 'gitlab']),
    )
    .option('--renovate', "write Renovate's configuration, so that updates arrive as pull requests")
    .option('--upgrade', "replace the project's argosmith with the copy that runs")
    .option('-y, --yes', 'ask nothing, and take the defaults')
    .option('--no-install', 'do not install the packages')
    .action(async (dir: string, flags: InitFlags) => (await import('./init')).init(resolve(dir), flags));
  withExamples(command, {
    'argosmith init': 'answer a few questions',
    'argosmith init infra --yes': 'take the defaults, in the folder infra',
    'argosmith init -y --hostname cd.example.com --chart 10.1.1': 'use the Helm chart',
  });
}
