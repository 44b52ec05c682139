// The project that an import writes into the working directory.

import { readFileSync } from 'node:fs';
import { InputError, RunError, type Finding } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { decodeText, readTextFile } from '../../base/files';
import { withProjectLock } from '../../base/lock';
import { workspaceAt } from '../../base/workspace';
import { SecretUnavailable } from '../../model/secret';
import { STATE_PATHS } from '../../secrets/state/format-1';
import { SecretState } from '../../secrets/state/state';
import type { TargetOptions } from '../cluster/target';
import { Scaffold } from '../init/scaffold';
import { Names } from './names';
import { Stash } from './stash';

export interface ImportFlags extends TargetOptions {
  readonly repo?: string;
  readonly force?: boolean;
  readonly install: boolean;
}

export interface Written {
  readonly mainTs: string;
  /** YAML files that main.ts reads, by path. */
  readonly files?: ReadonlyMap<string, string>;
  readonly repo: string | undefined;
  /** To be kept out of git, since they hold secrets. */
  readonly privateFiles: readonly string[];
  readonly privatePatterns?: readonly string[];
}

export class ImportedProject {
  readonly scaffold = new Scaffold(process.cwd());
  readonly recipients: string[];
  /** What is put here goes into the secret state. */
  readonly stash: Stash;
  private readonly workspace = workspaceAt('.');
  private readonly earlier = this.scaffold.read('main.ts');

  /** Stops before anything is written if there is a main.ts, or a secret state that cannot be opened. */
  constructor(private readonly flags: ImportFlags) {
    if (this.scaffold.has('main.ts') && !flags.force) {
      throw new InputError({
        place: { file: 'main.ts' },
        message: 'this file exists, and nothing was written',
        fix: 'add --force to replace it and keep a copy, or import into another folder',
      });
    }
    this.recipients = recipientsFor(this.earlier, this.scaffold);
    const entries = entriesOf(new SecretState(this.workspace, this.recipients));
    this.stash = new Stash((name, value) => !entries.has(name) || entries.get(name) === value);
  }

  write({ mainTs, files = new Map(), repo, privateFiles, privatePatterns }: Written): void {
    const { scaffold, earlier } = this;
    withProjectLock(this.workspace, () => {
      scaffold.addSupportingFiles(repo, privateFiles, privatePatterns);
      const state = new SecretState(this.workspace, this.recipients);
      for (const [name, value] of this.stash.entries)
        if (!state.current(name)) state.add(name, { kind: 'stored', cause: 'set', fields: { value } });
      state.save();
      const backup = new Names().claim('main.ts.bak', (path) => !scaffold.has(path));
      if (earlier && earlier !== mainTs) scaffold.write(backup, earlier);
      for (const [path, text] of [...files, ['main.ts', mainTs]]) scaffold.write(path, text);
    });
  }

  /** Says what was done, installs the packages, and then prints `ending` even if that failed. */
  finish(outcome: readonly string[], findings: readonly Finding[], ending: () => readonly string[]): void {
    print([...this.scaffold.summary, ...outcome]);
    process.stderr.write(formatFindings([...findings, ...this.scaffold.findings], process.stderr));
    try {
      if (this.flags.install) this.scaffold.install();
    } finally {
      print(ending());
    }
  }
}

/** `-` is standard input. */
export function readInput(file: string): { name: string; text: string } {
  const name = file === '-' ? 'standard input' : file;
  return { name, text: file === '-' ? decodeText(readFileSync(0), name) : readTextFile(file) };
}

function print(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

/** Whoever could open the secret state still can afterwards. */
function recipientsFor(earlierProgram: string, scaffold: Scaffold): string[] {
  const list = /ageRecipients:\s*\[([^\]]*)\]/.exec(earlierProgram.replace(/^\s*\/\/.*/gm, ''))?.[1] ?? '';
  const recipients = list.match(/age1[a-z\d]{58}/g);
  if (recipients) return recipients;
  const file = STATE_PATHS.find((path) => scaffold.has(path));
  if (!file) return [scaffold.ownRecipient()];
  throw new InputError({
    place: { file },
    message: 'there is a secret state here, and no main.ts lists whom it is encrypted to',
    fix: 'import into another folder',
  });
}

function entriesOf(state: SecretState): Map<string, string | undefined> {
  try {
    return state.readValues();
  } catch (error) {
    throw error instanceof SecretUnavailable
      ? new RunError({ message: `${error.message}, and nothing was written`, fix: error.fix })
      : error;
  }
}
