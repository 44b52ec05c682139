import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ObjectSelector } from '../../model/object';
import { KUBERNETES_VERSION } from '../../model/versions';
import { withExamples } from '../help';
import { withProjectOptions } from '../project';
import type { LintFlags } from './run';

export function addLint(program: Command): void {
  const command = withProjectOptions(program.command('lint'))
    .description('check YAML for what a cluster or Argo CD would refuse or get wrong; exit 1 on errors')
    .argument('[path...]', 'files, folders, globs, or - for standard input; with none, the objects of main.ts')
    .addOption(
      new Option('--format <format>', 'how to print findings').choices(['text', 'json', 'github']).default('text'),
    )
    .option('--kubernetes-version <version>', `the version to check for (default: ${KUBERNETES_VERSION})`, parseVersion)
    .option('-n, --namespace <name>', 'where objects that name no namespace go (default: default)')
    .option('--crds <path>', 'CRDs that give schemas; can be repeated', (path, paths: string[] = []) => [
      ...paths,
      path,
    ])
    .option(
      '--existing <object>',
      'KIND, KIND/NAME or KIND/NAMESPACE/NAME that the cluster has; can be repeated',
      addSelector,
    )
    .action(async (paths: string[], flags: LintFlags) => (await import('./run')).lint(paths, flags));
  withExamples(command, {
    'argosmith lint manifests/': 'every YAML and JSON file in a folder, and what its kustomizations build',
    'helm template web ./chart | argosmith lint -': 'a rendered chart',
    'argosmith lint app.yaml --existing Secret/shop/db': 'with a Secret that is made elsewhere',
    'argosmith lint --format json': 'the findings for main.ts, for a program to read',
  });
}

function parseVersion(text: string): string {
  if (!/^v?1\.\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('Use a version such as 1.34.');
  return text;
}

function addSelector(text: string, selectors: ObjectSelector[] = []): ObjectSelector[] {
  const [, kind, namespace, name] = /^([A-Z]\w*)(?:(?:\/([^/]+))?\/([^/]+))?$/.exec(text) ?? [];
  if (!kind) throw new InvalidArgumentError('Use a form such as Secret/shop/db or ClusterRole/reader.');
  return [...selectors, { kind, namespace, name }];
}
