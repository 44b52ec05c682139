// Which program installs a project's packages: the one that the folders around it use.

import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { getPath } from '../../base/data';
import { readTextFile } from '../../base/files';
import { parseYaml } from '../../base/yaml/read';
import { readPackageFile } from './package-file';

export interface PackageManager {
  readonly install: readonly [string, ...string[]];
  /** Installs from the lock file, in CI. */
  readonly restore: string;
  /** Put before the name of an installed program, it runs it. */
  readonly run: string;
  /** What the project's folder needs first, by path. */
  readonly files?: Readonly<Record<string, string>>;
}

const NPM: PackageManager = {
  install: ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error'],
  restore: 'npm ci',
  run: 'npx',
};
const PNPM: PackageManager = {
  install: ['pnpm', 'install', '--no-frozen-lockfile'],
  restore: 'npm install -g pnpm && pnpm install --frozen-lockfile',
  run: 'pnpm exec',
};
const YARN: PackageManager = {
  install: ['yarn', 'install'],
  restore: 'npx --yes corepack yarn install --frozen-lockfile',
  run: 'yarn',
};

/** Without these, the program would install the workspace around the folder, and nothing for the folder itself. */
const STANDING_ALONE = new Map([
  [PNPM, { 'pnpm-workspace.yaml': 'packages: []\n' }],
  [YARN, { 'yarn.lock': '', '.yarnrc.yml': 'nodeLinker: node-modules\n' }],
] as [PackageManager, Record<string, string>][]);

export function packageManagerOf(dir: string): PackageManager {
  for (let folder = dir; ; folder = dirname(folder)) {
    const manager = managerIn(folder);
    if (manager)
      return folder === dir || isMember(dir, folder) ? manager : { ...manager, files: STANDING_ALONE.get(manager) };
    if (existsSync(join(folder, '.git')) || folder === dirname(folder)) return NPM;
  }
}

function managerIn(folder: string): PackageManager | undefined {
  const has = (file: string): boolean => existsSync(join(folder, file));
  const named = String(readPackageFile(folder).manifest.packageManager);
  if (has('pnpm-lock.yaml') || has('pnpm-workspace.yaml') || named.startsWith('pnpm@')) return PNPM;
  if (has('yarn.lock') || named.startsWith('yarn@')) return YARN;
  return has('package-lock.json') ? NPM : undefined;
}

function isMember(dir: string, workspace: string): boolean {
  const file = join(workspace, 'pnpm-workspace.yaml');
  const listed = existsSync(file)
    ? parseYaml(readTextFile(file), file)[0]?.value
    : readPackageFile(workspace).manifest.workspaces;
  const patterns = [getPath(listed, ['packages']) ?? listed].flat().filter((pattern) => typeof pattern === 'string');
  const { isMatch } = require('picomatch') as typeof import('picomatch');
  const path = relative(workspace, dir).replaceAll(sep, '/');
  const matches = (pattern: string): boolean => isMatch(path, pattern.replace(/^!|\/$/g, ''));
  const matching = patterns.filter(matches);
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}
