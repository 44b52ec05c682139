import { readFileSync } from 'node:fs';
import { InputError, RunError } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { decodeText, readTextFile } from '../../base/files';
import { withProjectLock } from '../../base/lock';
import { workspaceAt } from '../../base/workspace';
import { repositoryUrl } from '../../constructs/props/common';
import { parseProps } from '../../constructs/props/parse';
import { SecretUnavailable } from '../../model/secret';
import { ENCRYPTED_STATE, SecretState } from '../../secrets/state';
import { NONE } from '../init/questions';
import { Scaffold } from '../init/scaffold';
import { Conversion, isCovered } from './convert';
import { Names } from './names';
import { programOf } from './program';
import { nextStepLines, outcomeLines } from './report';
import { Stash } from './stash';
import { parseTerraform, type Terraform } from './terraform-json';

export interface ImportFlags {
  readonly repo?: string;
  readonly force?: boolean;
  readonly install: boolean;
}

/** In a folder that Terraform also works in, `git add -A` would pick these up, secrets and all. */
const TERRAFORM_FILES = ['*.tfstate', '*.tfstate.*', '.terraform/'];

/** Writes the project into the working directory. `file` is `-` for standard input. */
export function importTerraform(file: string, flags: ImportFlags): void {
  if (flags.repo !== undefined && flags.repo !== NONE) parseProps(repositoryUrl, flags.repo, '--repo');
  const terraform = readTerraform(file);
  const scaffold = new Scaffold(process.cwd());
  const earlier = scaffold.read('main.ts');
  if (scaffold.has('main.ts') && !flags.force) {
    throw new InputError({
      place: { file: 'main.ts' },
      message: 'this file exists, and nothing was written',
      fix: 'add --force to replace it and keep a copy, or import into another folder',
    });
  }
  const recipients = recipientsFor(earlier, scaffold);
  const workspace = workspaceAt('.');

  const { conversion, stash, repo } = withProjectLock(workspace, () => {
    const state = new SecretState(workspace, recipients);
    const entries = entriesOf(state);
    const stash = new Stash((name, value) => !entries.has(name) || entries.get(name)?.fields.value === value);
    const conversion = new Conversion(terraform, stash);
    // Without Argo CD, nothing would follow the repository.
    const wanted = flags.repo ?? (conversion.argocd ? scaffold.repository?.remote : undefined);
    const repo = wanted === NONE ? undefined : wanted;
    const program = programOf(
      conversion,
      scaffold.appProps(repo, recipients),
      (path, text) => !scaffold.has(path) || scaffold.read(path) === text,
    );

    scaffold.addSupportingFiles(repo, file === '-' ? [] : [file], TERRAFORM_FILES);
    for (const [name, value] of stash.entries) if (!entries.has(name)) state.set(name, { fields: { value } });
    state.save();
    if (earlier && earlier !== program.text)
      scaffold.write(
        new Names().claim('main.ts.bak', (path) => !scaffold.has(path)),
        earlier,
      );
    for (const [path, text] of [...program.files, ['main.ts', program.text]]) scaffold.write(path, text);
    return { conversion, stash, repo };
  });

  const print = (lines: readonly string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);
  print([...scaffold.summary, ...outcomeLines(conversion, stash.entries.size)]);
  process.stderr.write(formatFindings([...conversion.findings, ...scaffold.findings], process.stderr));
  try {
    if (flags.install) scaffold.install();
  } finally {
    if (conversion.converted.size > 0) print(nextStepLines(conversion, terraform, scaffold.outdir, repo !== undefined));
  }
}

function readTerraform(file: string): Terraform {
  const name = file === '-' ? 'standard input' : file;
  const terraform = parseTerraform(file === '-' ? decodeText(readFileSync(0), name) : readTextFile(file), name);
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

/** Whoever could open the secret state still can afterwards. */
function recipientsFor(earlierProgram: string, scaffold: Scaffold): string[] {
  const list = /ageRecipients:\s*\[([^\]]*)\]/.exec(earlierProgram.replace(/^\s*\/\/.*/gm, ''))?.[1] ?? '';
  const recipients = list.match(/age1[a-z\d]{58}/g);
  if (recipients) return recipients;
  if (!scaffold.has(ENCRYPTED_STATE)) return [scaffold.ownRecipient()];
  throw new InputError({
    place: { file: ENCRYPTED_STATE },
    message: 'there is a secret state here, and no main.ts lists whom it is encrypted to',
    fix: 'import into another folder',
  });
}

function entriesOf(state: SecretState): SecretState['entries'] {
  try {
    return state.entries;
  } catch (error) {
    throw error instanceof SecretUnavailable
      ? new RunError({ message: `${error.message}, and nothing was written`, fix: error.fix })
      : error;
  }
}
