import { InputError } from '../../../base/errors/finding';
import { repositoryUrl } from '../../../constructs/props/common';
import { parseProps } from '../../../constructs/props/parse';
import { NONE } from '../../init/questions';
import { liveClusterOf } from '../live';
import { ImportedProject, readInput, type ImportFlags } from '../project';
import { clusterPropsOf } from './cluster-props';
import { Conversion, isCovered } from './convert';
import { programOf } from './program';
import { nextStepLines, outcomeLines } from './report';
import { parseTerraform, type Terraform } from './terraform-json';

/** In a folder that Terraform also works in, `git add -A` would pick these up, secrets and all. */
const TERRAFORM_FILES = ['*.tfstate', '*.tfstate.*', '.terraform/'];

/** Writes the project into the working directory. `file` is `-` for standard input. */
export function importTerraform(file: string, flags: ImportFlags): void {
  if (flags.repo !== undefined && flags.repo !== NONE) parseProps(repositoryUrl, flags.repo, '--repo');
  const terraform = readTerraform(file);
  const live = liveClusterOf(flags);
  const project = new ImportedProject(flags);
  const { scaffold, stash } = project;
  const conversion = new Conversion(terraform, stash);
  // Without Argo CD, nothing would follow the repository.
  const wanted = flags.repo ?? (conversion.argocd ? scaffold.repository?.remote : undefined);
  const repo = wanted === NONE ? undefined : wanted;
  const { text, files } = programOf(
    conversion,
    { ...scaffold.appProps(repo, project.recipients), ...clusterPropsOf(conversion, live) },
    (path, content) => !scaffold.has(path) || scaffold.read(path) === content,
  );

  project.write({
    mainTs: text,
    files,
    repo,
    privateFiles: file === '-' ? [] : [file],
    privatePatterns: TERRAFORM_FILES,
  });
  project.finish(outcomeLines(conversion, stash.entries.size), conversion.findings, () =>
    conversion.converted.size > 0 ? nextStepLines(conversion, terraform, scaffold.outdir, repo !== undefined) : [],
  );
}

function readTerraform(file: string): Terraform {
  const { name, text } = readInput(file);
  const terraform = parseTerraform(text, name);
  if (terraform.resources.some(isCovered)) return terraform;
  throw new InputError({
    place: { file: name },
    message:
      terraform.resources.length > 0
        ? 'it holds no Helm release and no Kubernetes object of a kind that can be imported'
        : 'it holds no resource',
    fix: 'run `terraform show -json` in the folder and workspace that manage the cluster',
  });
}
