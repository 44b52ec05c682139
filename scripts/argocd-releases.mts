// Reads Argo CD's releases from a git clone, which the first argument of the command names.

import { execFileSync } from 'node:child_process';

/** The oldest Argo CD that a supported chart installs. Versions are numbers, such as 211 for 2.11. */
export const OLDEST = 211;

/** The first and the last version that has something. */
export type Span = [first: number, last: number];

export interface Release {
  readonly version: number;
  /** The files at or below a path. */
  list(path: string): string[];
  read(file: string): string;
  /** The text of the lines of Go, outside tests, that match a pattern. */
  grep(pattern: string): string;
}

function git(...args: string[]): string {
  return execFileSync('git', ['-C', process.argv[2], ...args], { encoding: 'utf8', maxBuffer: Infinity });
}

/** The last patch release of each minor version, oldest first. */
export function releases(): Release[] {
  const tags = new Map<number, string>();
  for (const tag of git('tag', '--sort=version:refname').split('\n')) {
    const [, major, minor] = /^v(\d+)\.(\d+)\.\d+$/.exec(tag) ?? [];
    const version = Number(major) * 100 + Number(minor);
    if (version >= OLDEST) tags.set(version, tag);
  }
  return Array.from(tags, ([version, tag]) => ({
    version,
    list: (path) => git('ls-tree', '-r', '--name-only', tag, path).split('\n').filter(Boolean),
    grep: (pattern) => git('grep', '-hE', pattern, tag, '--', '*.go', ':!*_test.go', ':!test'),
    read: (file) => git('show', `${tag}:${file}`),
  }));
}

/** The first group of every match. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, capture]) => capture);
}

/** JSON with sorted keys, one to a line, so that a diff shows what a release changed. */
export function tableText(table: ReadonlyMap<string, unknown>): string {
  const lines = [...table.keys()].sort().map((key) => `${JSON.stringify(key)}:${JSON.stringify(table.get(key))}`);
  return `{\n${lines.join(',\n')}\n}`;
}
