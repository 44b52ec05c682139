// The folder in which all is measured: a project that `init` made and installed, with one below it for each subject.

import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute, remove, write, type Files, type Subject } from './measure.mts';

export const REPO = fileURLToPath(new URL('..', import.meta.url));
export const GIT_URL = 'https://git.example.com/me/platform.git';

export class Site {
  /** What `init` wrote, for Argo CD's chart. */
  readonly mainOfInit: string;
  /** Of the age key that `init` made. */
  readonly recipient: string;

  constructor(
    readonly folder: string,
    /** Holds the unpacked charts. */
    readonly charts: string,
    readonly runs: number,
  ) {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error(`${folder} is not empty`);
    // No run may read or change the settings, keys and caches of the user.
    for (const name of ['CONFIG', 'CACHE', 'DATA']) process.env[`XDG_${name}_HOME`] = join(folder, '.home', name);
    for (const name of ['CONFIG', 'CACHE', 'DATA'])
      process.env[`HELM_${name}_HOME`] = join(folder, '.home', 'helm', name);
    process.env.SOPS_AGE_KEY_FILE = join(folder, '.home', 'age.txt');
    const init = ['init', '--yes', `--repo=${GIT_URL}`, `--chart=${join(charts, 'argo-cd-10.1.1')}`];
    execute([process.execPath, join(REPO, 'bin/argosmith.js'), ...init], write(folder, {}));
    this.mainOfInit = this.read('main.ts').replace(/path: '.*?'/, `path: '${join(charts, 'argo-cd-10.1.1')}'`);
    this.recipient = String(/age1\w+/.exec(this.mainOfInit));
    // With it, every Node process first parses all the certificates, whatever it goes on to do.
    delete process.env.NODE_EXTRA_CA_CERTS;
  }

  bin(name: string): string {
    return join(this.folder, 'node_modules/.bin', name);
  }

  argosmith(cwd: string, ...args: readonly string[]): Subject {
    return { cwd, command: [this.bin('argosmith'), ...args] };
  }

  /** A git repository with these files. */
  repository(name: string, files: Files): string {
    const folder = write(join(this.folder, 'subjects', name), files);
    execute(['git', 'init', '--quiet'], folder);
    return folder;
  }

  /** The same with the settings that `init` writes, so that the type check is on. */
  project(name: string, files: Files): string {
    const settings = ['tsconfig.json', '.gitignore', 'package.json', 'cdk8s.yaml'].map((file) => [
      file,
      this.read(file),
    ]);
    return this.repository(name, { ...(Object.fromEntries(settings) as Files), ...files });
  }

  private read(file: string): string {
    return readFileSync(join(this.folder, file), 'utf8');
  }
}

export function commit(cwd: string): void {
  execute(['git', 'add', '--all'], cwd);
  execute(
    ['git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '--quiet', '-m', 'All'],
    cwd,
  );
}

export function emptyCache(cwd: string): void {
  remove(cwd, '.argosmith/cache');
}
