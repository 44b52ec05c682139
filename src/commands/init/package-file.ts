import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dependencies, devDependencies as ours } from '../../../package.json';
import { getPath, isRecord, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { readTextFile } from '../../base/files';

const SCRIPTS = { synth: 'argosmith synth', check: 'argosmith check' };
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies'];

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
  // A package cannot depend on one of its own name, and yarn 1 passes over one without a version.
  if (!existsSync(file))
    return { manifest: { name: name && name !== 'argosmith' ? name : 'gitops', version: '0.0.0', private: true } };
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

/**
 * The file with the scripts and packages that it lacks, in its own style. What it has stays, but for argosmith's
 * source.
 */
export function completed({ manifest, text }: PackageFile, argosmith: string): string {
  const result = { ...manifest };
  const add = (field: string, entries: Record<string, string>, lookIn: readonly string[]): void => {
    const missing = Object.entries(entries).filter(([key]) =>
      lookIn.every((other) => getPath(manifest, [other, key]) === undefined),
    );
    if (missing.length > 0) result[field] = { ...(result[field] as Data), ...Object.fromEntries(missing) };
  };
  for (const field of DEPENDENCY_FIELDS) {
    if (getPath(manifest, [field, 'argosmith']) !== undefined)
      result[field] = { ...(manifest[field] as Data), argosmith };
  }
  add('scripts', SCRIPTS, ['scripts']);
  add(
    'dependencies',
    { argosmith, cdk8s: ours.cdk8s, 'cdk8s-plus-28': dependencies['cdk8s-plus-28'], constructs: ours.constructs },
    DEPENDENCY_FIELDS,
  );
  add(
    'devDependencies',
    { '@types/node': dependencies['@types/node'], 'cdk8s-cli': ours['cdk8s-cli'], typescript: dependencies.typescript },
    DEPENDENCY_FIELDS,
  );
  if (text !== undefined && JSON.stringify(result) === JSON.stringify(manifest)) return text;
  const indent = /^[ \t]+(?=")/m.exec(text ?? '')?.[0] ?? '  ';
  return `${JSON.stringify(result, null, indent)}\n`.replaceAll('\n', text?.includes('\r\n') ? '\r\n' : '\n');
}
