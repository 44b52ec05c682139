// Everything in a project besides main.ts. A file that exists is kept; package.json and .gitignore get what they lack.

import { spawnSync } from 'node:child_process';
import { rmSync, existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative, resolve } from 'node:path';
import { InputError, RunError, type Finding } from '../../base/errors/finding';
import { readTextFile, writeFileAtomically } from '../../base/files';
import { colorsFor } from '../../base/terminal';
import type { GitOpsAppProps } from '../../constructs/props/app';
import { CDK8S_STAND_IN } from '../../output/destination';
import { ageKeyFile } from '../../secrets/age';
import { ensureAgeKey } from './age-key';
import { pathWithin, repositoryAround, type Repository } from './git';
import { URL_SOURCE, VENDORED_SOURCE, argosmithSourceIn, vendorArchive } from './origin';
import { completed, readPackageFile, type PackageFile } from './package-file';
import { packageManagerOf, type PackageManager } from './package-manager';
import { forgeOf, workflowFor } from './workflow';

const CDK8S_YAML = `language: typescript
app: node -e "require('argosmith/start').start(['synth'])"
# cdk8s deletes its output before it runs the app, so it gets a link that stands in for the real folder.
output: ${CDK8S_STAND_IN}
`;

const TSCONFIG = `{
  "compilerOptions": {
    "target": "ES2022",
    "lib": ["ES2023"],
    "module": "preserve",
    "types": ["node"],
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  },
  "include": ["main.ts", "imports/values"]
}
`;

export class Scaffold {
  readonly repository: Repository | undefined;
  /** `dist`, unless that already holds something else, such as a build. */
  readonly outdir: string;
  readonly manager: PackageManager;
  readonly findings: Finding[] = [];
  private readonly packageFile: PackageFile;
  private readonly log: string[] = [];

  /** Reads what is there, so that a problem stops the command before anything is written. */
  constructor(
    readonly dir: string,
    private readonly isUpgrade = false,
  ) {
    if (existsSync(dir) && !statSync(dir).isDirectory())
      throw new InputError({ place: { file: dir }, message: 'this is a file', fix: 'name a folder' });
    this.repository = repositoryAround(dir);
    this.packageFile = readPackageFile(dir);
    this.manager = packageManagerOf(dir);
    const isFree = (folder: string): boolean =>
      !this.has(folder) || (statSync(this.path(folder)).isDirectory() && readdirSync(this.path(folder)).length === 0);
    const given = /\boutdir: '([\w/-]+)'/.exec(this.read('main.ts'))?.[1];
    this.outdir =
      given ?? (this.has('main.ts') ? undefined : ['dist', 'deploy', 'argosmith-dist'].find(isFree)) ?? 'dist';
  }

  has(path: string): boolean {
    return lstatSync(this.path(path), { throwIfNoEntry: false }) !== undefined;
  }

  /** Empty for a file that is not there. */
  read(path: string): string {
    return existsSync(this.path(path)) ? readTextFile(this.path(path)) : '';
  }

  /** The user's public age key. Makes a key if they have none. */
  ownRecipient(): string {
    const { recipient, isNew } = ensureAgeKey();
    if (isNew)
      this.findings.push({
        severity: 'note',
        message: `made an age key in ${ageKeyFile()}`,
        fix: 'back it up: nothing else opens the secret state',
      });
    return recipient;
  }

  /** The props of the GitOpsApp that follow from where the project is. */
  appProps(repoUrl: string | undefined, ageRecipients: string[]): GitOpsAppProps {
    const { outdir, repository } = this;
    const path = repository?.folder ? posix.join(repository.folder, outdir) : undefined;
    return {
      repo: repoUrl ? { url: repoUrl, path } : undefined,
      outdir: outdir === 'dist' ? undefined : outdir,
      ageRecipients,
    };
  }

  create(path: string, text: string): void {
    if (this.has(path)) this.log.push(`  = ${path} (kept)`);
    else this.write(path, text);
  }

  write(path: string, text: string): void {
    const file = this.path(path);
    const exists = existsSync(file);
    if (exists && this.read(path) === text) return;
    writeFileAtomically(exists ? realpathSync(file) : file, text, exists ? statSync(file).mode : undefined);
    const { green, yellow } = colorsFor(process.stdout);
    this.log.push(exists ? yellow(`  ~ ${path}`) : green(`  + ${path}`));
  }

  /** `privateFiles` are kept out of git, if they lie in the project. */
  addSupportingFiles(
    repoUrl: string | undefined,
    privateFiles: readonly string[] = [],
    patterns: readonly string[] = [],
    forge = forgeOf(repoUrl),
  ): void {
    this.addIgnoreRules([
      ...patterns,
      ...[ageKeyFile(), ...privateFiles]
        .flatMap((file) => pathWithin(this.dir, resolve(file)) || [])
        .map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`),
    ]);
    this.write('package.json', completed(this.packageFile, this.argosmithSource()));
    for (const [path, text] of Object.entries(this.manager.files ?? {})) this.write(path, text);
    this.create('tsconfig.json', TSCONFIG);
    this.create('cdk8s.yaml', CDK8S_YAML);
    if (!this.read('cdk8s.yaml').includes(CDK8S_STAND_IN)) {
      this.warn(
        'cdk8s.yaml',
        '`cdk8s synth` deletes its output folder before it runs the app',
        `set ${CDK8S_YAML.match(/^(app|output):.*/gm)
          ?.map((line) => `\`${line}\``)
          .join(' and ')}`,
      );
    }
    const workflow = workflowFor(forge, {
      folder: this.repository?.folder ?? '',
      outdir: this.outdir,
      manager: this.manager,
    });
    const path = posix.join(this.repository?.folder.replace(/[^/]+/g, '..') ?? '', workflow.path);
    this.create(path, workflow.text);
    if (!this.read(path).includes('argosmith check'))
      this.warn(
        path,
        'this file was kept, so CI does not check the output yet',
        'add a job that runs: npx --no-install argosmith check',
      );
  }

  /** What was written and kept, a line each. */
  get summary(): readonly string[] {
    return this.log;
  }

  install(): void {
    const [program, ...args] = this.manager.install;
    process.stderr.write(`running ${program} install\n`);
    const { status } = spawnSync(program, args, {
      cwd: this.dir,
      stdio: ['ignore', 2, 2],
      shell: process.platform === 'win32',
    });
    if (status !== 0)
      throw new RunError({
        message: `the project is written, but ${program} install failed`,
        fix: `run it again in ${relative('.', this.dir) || 'this folder'}`,
      });
  }

  private path(path: string): string {
    return join(this.dir, path);
  }

  private warn(path: string, message: string, fix: string): void {
    this.findings.push({ severity: 'warning', place: { file: this.path(path) }, message, fix });
  }

  private addIgnoreRules(more: readonly string[]): void {
    const text = this.read('.gitignore');
    const present = new Set(text.split(/\r?\n/));
    // Many a project, and many a user's own ignore file, leaves dist out. Here it is the part that Argo CD reads.
    const missing = ['node_modules/', '.argosmith/', `!/${this.outdir}/`, ...more].filter((rule) => !present.has(rule));
    if (missing.length > 0)
      this.write('.gitignore', `${text}${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`);
  }

  private argosmithSource(): string {
    const source = argosmithSourceIn(this.packageFile.manifest);
    if (source && !this.isUpgrade) return this.checked(source);
    const { green, red } = colorsFor(process.stdout);
    const [old, archive] = [VENDORED_SOURCE.exec(source ?? '')?.[1], vendorArchive(this.dir)];
    if (old !== archive) this.log.push(green(`  + ${archive}`));
    if (old && old !== archive) {
      rmSync(this.path(old), { force: true });
      this.log.push(red(`  - ${old}`));
    }
    return `file:${archive}`;
  }

  private checked(source: string): string {
    const fix = 'run init again with --upgrade, which puts an archive of this copy into the project';
    const local = /^file:(?:\/\/)?(.*)/.exec(source)?.[1];
    if (URL_SOURCE.test(source))
      this.warn('package.json', 'argosmith comes from a URL, which npm 12 refuses by default', fix);
    else if (local && pathWithin(this.repository?.root ?? this.dir, resolve(this.dir, local)) === undefined) {
      this.warn(
        'package.json',
        'argosmith comes from a path outside the repository, which CI and other clones lack',
        fix,
      );
    }
    return source;
  }
}
