import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dependencies, devDependencies as ours } from '../../../package.json';
import { getPath, isRecord, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { readTextFile } from '../../base/files';

const SCRIPTS = { synth: 'argosmith synth', check: 'argosmith check' };
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies'];

export interface PackageManager {
  readonly install: readonly [string, ...string[]];
  /** Installs from the lock file, in CI. */
  readonly restore: string;
}

const NPM: PackageManager = {
  install: ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error'],
  restore: 'npm ci',
};
const BY_LOCK_FILE: Readonly<Record<string, PackageManager>> = {
  'pnpm-lock.yaml': {
    install: ['pnpm', 'install', '--no-frozen-lockfile'],
    restore: 'npm install -g pnpm && pnpm install --frozen-lockfile',
  },
  'yarn.lock': { install: ['yarn', 'install'], restore: 'npx --yes corepack yarn install --frozen-lockfile' },
};

export function packageManagerOf(dir: string): PackageManager {
  return Object.entries(BY_LOCK_FILE).find(([file]) => existsSync(join(dir, file)))?.[1] ?? NPM;
}

export interface PackageFile {
  readonly manifest: Data;
  /** Absent if there is no file yet. */
  readonly text?: string;
}

export function readPackageFile(dir: string): PackageFile {
  const file = join(dir, 'package.json');
  const name = basename(dir)
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');
  // A package cannot depend on one of its own name.
  if (!existsSync(file)) return { manifest: { name: name && name !== 'argosmith' ? name : 'gitops', private: true } };
  const text = readTextFile(file);
  try {
    const manifest: unknown = JSON.parse(text);
    if (isRecord(manifest) && ['scripts', ...DEPENDENCY_FIELDS].every((field) => isRecord(manifest[field] ?? {})))
      return { manifest, text };
  } catch {
    // The parser's message quotes the text, which may hold a token.
  }
  throw new InputError({
    place: { file },
    message: 'this is not a valid package.json, and nothing was written',
    fix: 'correct it; `npm pkg get name` says more',
  });
}

/** The file with the scripts and packages that it lacks, in its own style. What it has stays as it is. */
export function completed({ manifest, text }: PackageFile, argosmith: string): string {
  const result = { ...manifest };
  const add = (field: string, entries: Record<string, string>, lookIn: readonly string[]): void => {
    const missing = Object.entries(entries).filter(([key]) =>
      lookIn.every((other) => getPath(manifest, [other, key]) === undefined),
    );
    if (missing.length > 0) result[field] = { ...(manifest[field] as Data), ...Object.fromEntries(missing) };
  };
  add('scripts', SCRIPTS, ['scripts']);
  add('dependencies', { argosmith, cdk8s: ours.cdk8s, constructs: ours.constructs }, DEPENDENCY_FIELDS);
  add(
    'devDependencies',
    { '@types/node': ours['@types/node'], 'cdk8s-cli': ours['cdk8s-cli'], typescript: dependencies.typescript },
    DEPENDENCY_FIELDS,
  );
  if (text !== undefined && JSON.stringify(result) === JSON.stringify(manifest)) return text;
  const indent = /^[ \t]+(?=")/m.exec(text ?? '')?.[0] ?? '  ';
  return `${JSON.stringify(result, null, indent)}\n`.replaceAll('\n', text?.includes('\r\n') ? '\r\n' : '\n');
}
