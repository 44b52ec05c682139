// The git checkout that the import runs in, and which sources mean it.

import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy, mapLeaves, type Data } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { remember } from '../../../base/remember';
import type { KubeObject } from '../../../model/object';
import { parentsOf } from '../../../output/plan';
import { pathWithin, withoutCredentials, type Repository } from '../../init/git';
import { Unconvertible } from '../unconvertible';
import { mapAt, textAt } from './model';

/** Shorter text could stand in a file by chance. */
const MIN_TELLING_LENGTH = 8;

export class Checkout {
  /** As the Applications spell it, since Argo CD finds its credentials by that. */
  readonly url: string;
  readonly revision: string;
  /** What git tracks, from the top. Argo CD sees nothing else. */
  readonly files: readonly string[];
  private readonly byFolder = new Map<string, string[]>();
  private readonly root: string;
  private readonly folder: string;
  private readonly names: ReadonlySet<string>;
  private readonly revisions: ReadonlySet<string>;

  constructor(repository: Repository | undefined, objects: readonly KubeObject[], givenUrl: string | undefined) {
    if (!repository)
      throw new InputError({
        message: 'this folder is in no git repository',
        fix: 'run the import in a checkout of the one that Argo CD follows',
      });
    [this.root, this.folder] = [repository.root, repository.folder];
    const remotes = this.git(['remote', '-v'])
      .split('\n')
      .flatMap((line) => line.split(/\s/)[1] ?? []);
    this.names = new Set([...remotes, ...(givenUrl ? [givenUrl] : [])].map(nameOfRepository));
    const sources = objects.flatMap(gitSourcesIn);
    const own = sources.filter(({ url }) => this.names.has(nameOfRepository(url)));
    const url =
      givenUrl ?? commonest(own.map((source) => source.url)) ?? (sources.length > 0 ? undefined : repository.remote);
    if (!url) {
      const likely = withoutCredentials(commonest(sources.map((source) => source.url)) ?? 'URL');
      throw new InputError({
        message: "no Application follows any of this checkout's git remotes",
        fix: `run the import in a checkout of their repository, or say that this is one with: --repo ${likely}`,
      });
    }
    this.url = withoutCredentials(url);
    this.revision =
      commonest(own.map(({ revision }) => revision).filter((revision) => !revision.includes('{{'))) ?? 'HEAD';
    const usual = this.git(['symbolic-ref', '--short', '-q', 'refs/remotes/origin/HEAD']).replace(/^origin\//, '');
    const aliases = ['HEAD', usual || this.git(['branch', '--show-current'])];
    this.revisions = new Set(aliases.includes(this.revision) ? aliases : [this.revision]);
    this.files = this.git(['ls-files', '-z'])
      .split('\0')
      .filter((file) => file && existsSync(this.absolute(file)));
  }

  isRepository(url: string): boolean {
    return this.names.has(nameOfRepository(url));
  }

  /** Stops unless a source or generator reads what this checkout stands for. */
  mustHold(url: string, revision: string): void {
    if (!this.isRepository(url)) throw new Unconvertible(`it reads another repository, ${withoutCredentials(url)}`);
    if (!this.revisions.has(revisionOf(revision)))
      throw new Unconvertible(`it follows ${revisionOf(revision)}, where the others follow ${this.revision}`);
  }

  /** A path from the top, cleaned. */
  pathOf(...parts: string[]): string {
    const path = posix.join('.', ...parts).replace(/\/$/, '') || '.';
    if (/^\.\.(\/|$)/.test(path)) throw new Unconvertible(`${path} lies outside the repository`);
    return path;
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  /** As main.ts names it. */
  fromProject(path: string): string {
    return posix.relative(`/${this.folder}`, `/${path}`) || '.';
  }

  /** Those of `files` in a folder, at any depth. */
  filesIn(folder: string): readonly string[] {
    if (folder === '.') return this.files;
    if (this.byFolder.size === 0)
      for (const file of this.files)
        for (const parent of parentsOf(file)) remember(this.byFolder, parent, () => []).push(file);
    return this.byFolder.get(folder) ?? [];
  }

  tracks(file: string): boolean {
    return this.files.includes(pathWithin(this.root, realpathSync(file)) ?? '');
  }

  has(path: string): boolean {
    return existsSync(this.absolute(path));
  }

  /** Whether the last commit holds this text, and so it is no secret from git. */
  holdsText(text: string): boolean {
    const longest = text
      .split('\n')
      .reduce((a, b) => (b.length > a.length ? b : a))
      .trim();
    return longest.length >= MIN_TELLING_LENGTH && this.git(['grep', '-l', '-F', '-f', '-', 'HEAD'], longest) !== '';
  }

  private git(args: readonly string[], input = ''): string {
    const { stdout } = spawnSync('git', args, { cwd: this.root, input, encoding: 'utf8', maxBuffer: Infinity });
    return stdout?.trim() ?? '';
  }
}

/** Equal for the SSH and the HTTPS URL of a repository. */
function nameOfRepository(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\/|(\.git)?\/*$/g, '')
    .replace(/^[^/]*@/, '')
    .replace(/^([^/:]+)(?::\d+(?=\/))?[:/]+/, '$1/');
}

function revisionOf(revision: string): string {
  return revision.replace(/^refs\/heads\//, '') || 'HEAD';
}

/** Of sources and of git generators, at any depth. */
function gitSourcesIn({ spec }: KubeObject): { url: string; revision: string }[] {
  const found: Data[] = [];
  mapLeaves(spec, (_leaf, path) => {
    if (path.at(-1) === 'repoURL' && !path.includes('helm'))
      found.push(mapAt(spec, ...(path.slice(0, -1) as string[])));
  });
  return found
    .filter(({ chart }) => !chart)
    .map((source) => ({
      url: textAt(source, 'repoURL'),
      revision: revisionOf(textAt(source, 'targetRevision') || textAt(source, 'revision')),
    }));
}

export function commonest(texts: readonly string[]): string | undefined {
  return [...groupBy(texts, (text) => text).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
