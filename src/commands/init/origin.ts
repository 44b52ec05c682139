// Where a new project gets argosmith from. Never by name: whoever holds that name in a registry is not us.

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { files, version } from '../../../package.json';
import { getPath } from '../../base/data';
import { PACKAGE_DIR } from '../../base/package';
import { withoutCredentials } from './git';

export const VENDORED_ARCHIVE = `vendor/argosmith-${version}.tgz`;

/** A git or archive URL, or `owner/repo`, as npm writes them. */
const URL_SOURCE = /^(?:git(?:\+\w+)?|https?|ssh|github|gitlab|bitbucket):|^[\w-][\w.-]*\/[\w.-]+(?:#|$)|^git@/;

/** The URL that this copy was installed from, by npm or npx, if it was one. */
export function installedFromUrl(): string | undefined {
  const [owner] = PACKAGE_DIR.split(/[\\/]node_modules[\\/]/);
  const file = join(owner, 'package.json');
  const manifest: unknown =
    owner !== PACKAGE_DIR && existsSync(file)
      ? JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''))
      : undefined;
  const source = argosmithSourceIn(manifest);
  return source && URL_SOURCE.test(source) ? withoutCredentials(source) : undefined;
}

export function argosmithSourceIn(manifest: unknown): string | undefined {
  return ['dependencies', 'devDependencies']
    .map((field) => getPath(manifest, [field, 'argosmith']))
    .find((source) => typeof source === 'string');
}

/** Packs this copy as `npm pack` would, so that CI and other clones can install what was only on this machine. */
export function vendorArchive(dir: string): void {
  const { create } = require('tar') as typeof import('tar');
  const file = join(dir, VENDORED_ARCHIVE);
  const paths = ['package.json', 'README.md', 'LICENSE', ...files].filter((path) =>
    existsSync(join(PACKAGE_DIR, path)),
  );
  mkdirSync(dirname(file), { recursive: true });
  create({ file, cwd: PACKAGE_DIR, prefix: 'package', gzip: true, portable: true, noMtime: true, sync: true }, paths);
}
