// A project gets argosmith as an archive that it commits. Never by name, as whoever holds that name in a registry is
// not us, and never from git, which npm 12 refuses and which would build the package again in every install.

import { existsSync, readFileSync, renameSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { version } from '../../../package.json';
import { getPath } from '../../base/data';
import { shortHash } from '../../base/hash';
import { PACKAGE_DIR } from '../../base/package';

/** A git or archive URL, or `owner/repo`, as npm writes them. */
export const URL_SOURCE = /^(?:git(?:\+\w+)?|https?|ssh|github|gitlab|bitbucket):|^[\w-][\w.-]*\/[\w.-]+(?:#|$)|^git@/;
/** The group is the archive's path. */
export const VENDORED_SOURCE = /^file:(vendor\/argosmith-[\w.-]+\.tgz)$/;

/** The package without its sources. */
const BUILT_FILES = [
  'package.json',
  'README.md',
  'CHANGELOG.md',
  'LICENSE',
  'bin',
  'lib',
  'imports/data',
  'presets',
  'docs',
];

export function argosmithSourceIn(manifest: unknown): string | undefined {
  return ['dependencies', 'devDependencies']
    .map((field) => getPath(manifest, [field, 'argosmith']))
    .find((source) => typeof source === 'string');
}

/** Packs this copy, and gives the path. A lock file holds the digest of a name, so that follows the content. */
export function vendorArchive(dir: string): string {
  const { create } = require('tar') as typeof import('tar');
  const draft = join(dir, `vendor/argosmith.${process.pid}.tmp`);
  const paths = BUILT_FILES.filter((path) => existsSync(join(PACKAGE_DIR, path)));
  mkdirSync(dirname(draft), { recursive: true });
  // pnpm installs files as hard links, which an archive would keep as links.
  const linkCache = Object.assign(new Map(), { get: () => undefined });
  create(
    {
      file: draft,
      cwd: PACKAGE_DIR,
      prefix: 'package',
      gzip: true,
      portable: true,
      noMtime: true,
      sync: true,
      linkCache,
    },
    paths,
  );
  const path = `vendor/argosmith-${version}-${shortHash(readFileSync(draft, 'latin1'))}.tgz`;
  renameSync(draft, join(dir, path));
  return path;
}
