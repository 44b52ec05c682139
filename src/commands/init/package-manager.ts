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
  /** Files to write first, by their path from the project's folder. */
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

/** Without these, yarn would install the workspace around the folder, and nothing for the folder itself. */
const YARN_ALONE = { 'yarn.lock': '', '.yarnrc.yml': 'nodeLinker: node-modules\n' };

export function packageManagerOf(dir: string): PackageManager {
  for (let folder = dir; ; folder = dirname(folder)) {
    const manager = managerIn(folder);
    const standsAlone = manager !== undefined && folder !== dir && !isMember(dir, folder);
    if (manager === PNPM) return { ...PNPM, files: pnpmSettings(dir, standsAlone ? dir : folder) };
    if (manager === YARN && standsAlone && !existsSync(join(dir, '.yarnrc.yml'))) return { ...YARN, files: YARN_ALONE };
    if (manager === YARN && !standsAlone && folder !== dir) return yarnFrom(relative(dir, folder).replaceAll(sep, '/'));
    if (manager) return manager;
    if (existsSync(join(folder, '.git')) || folder === dirname(folder)) return NPM;
  }
}

/** yarn 1 finds a member's archive only from the top of the workspace. */
function yarnFrom(top: string): PackageManager {
  return {
    ...YARN,
    install: ['yarn', '--cwd', top, 'install'],
    restore: YARN.restore.replace('yarn', `yarn --cwd ${top}`),
  };
}

/** pnpm fails on an install script that its settings say nothing of. esbuild works without its own. */
function pnpmSettings(dir: string, workspace: string): Record<string, string> {
  const file = join(workspace, 'pnpm-workspace.yaml');
  const text = existsSync(file) ? readTextFile(file) : 'packages: []\n';
  if (/\besbuild\b|^allowBuilds: *\{/m.test(text)) return {};
  const [heading, indent = '  '] = /^allowBuilds:.*\r?\n(?=( +)|)/m.exec(text) ?? [];
  const decided = heading
    ? text.replace(heading, () => `${heading}${indent}esbuild: false\n`)
    : `${text.trimEnd()}\nallowBuilds:\n  esbuild: false\n`;
  return { [relative(dir, file)]: decided };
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
