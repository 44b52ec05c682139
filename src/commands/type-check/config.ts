// What the compiler is asked to check, and how strictly.

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { createPathsMatcher, type TsConfigResult } from 'get-tsconfig';
import { exports as entryPoints } from '../../../package.json';
import type { Data } from '../../base/data';
import { PACKAGE_DIR } from '../../base/package';
import { valuesFilesIn } from '../types/folders';

/**
 * The user's options that decide what counts as an error.
 * Those about style, such as `noUnusedLocals`, stop no synth.
 */
const TAKEN_OVER = /^(strict|noImplicit(Any|This)$|noUncheckedIndexed|exactOptional|useUnknown|experimentalDecorators)/;

/** These follow the loader, whatever the user's tsconfig says. Nothing is emitted. */
const FIXED = {
  target: 'esnext',
  module: 'preserve',
  moduleResolution: 'bundler',
  moduleDetection: 'force',
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  noUncheckedSideEffectImports: false,
  skipLibCheck: true,
  noEmit: true,
};

export interface CheckConfig {
  readonly compilerOptions: Data & { readonly types: readonly string[] };
  readonly files: readonly string[];
  readonly include: readonly string[];
}

/** A tsconfig with absolute paths, so that it can stand anywhere. */
export function checkConfig(entry: string, tsconfig: TsConfigResult | undefined): CheckConfig {
  const own = tsconfig?.config.compilerOptions ?? {};
  const folder = dirname(tsconfig?.path ?? entry);
  const packageFolders = createRequire(entry).resolve.paths('package') ?? [];
  const typeRoots = packageFolders.map((path) => join(path, '@types')).filter((path) => existsSync(path));
  const hasTypes = (name: string): boolean => typeRoots.some((root) => existsSync(join(root, name)));
  return {
    compilerOptions: {
      strict: false,
      ...Object.fromEntries(Object.entries(own).filter(([name]) => TAKEN_OVER.test(name))),
      ...FIXED,
      // The default has the browser's types too, which take as long to load as all the rest.
      lib: ['esnext', ...(own.lib ?? []).filter((name) => /^dom/i.test(name))],
      typeRoots,
      types: [...new Set(['node', ...(own.types ?? [])])].filter(hasTypes),
      paths: { ...aliasesIn(tsconfig), ...ownEntryPoints() },
    },
    files: [entry, ...valuesFilesIn(dirname(entry))],
    include: declarationsIn(tsconfig).map((pattern) => resolve(folder, pattern)),
  };
}

function aliasesIn(tsconfig: TsConfigResult | undefined): Record<string, string[]> {
  const { paths = {}, baseUrl } = tsconfig?.config.compilerOptions ?? {};
  const aliasesOf = tsconfig && createPathsMatcher(tsconfig);
  const patterns = [...(baseUrl ? ['*'] : []), ...Object.keys(paths)];
  return Object.fromEntries(patterns.map((pattern) => [pattern, aliasesOf?.(pattern) ?? []]));
}

/** As in the loader, the program gets the argosmith that runs it. */
function ownEntryPoints(): Record<string, string[]> {
  const typed = Object.entries(entryPoints).flatMap(([path, target]) =>
    typeof target === 'string' ? [] : [[`argosmith${path.slice(1)}`, [join(PACKAGE_DIR, target.types)]]],
  );
  return Object.fromEntries(typed);
}

/** Of the files that the tsconfig names, only declarations can bear on a program that does not import them. */
function declarationsIn(tsconfig: TsConfigResult | undefined): string[] {
  if (!tsconfig) return [];
  const { files, include = files ? [] : ['.'] } = tsconfig.config;
  return [...(files ?? []), ...include].flatMap((pattern) => {
    if (pattern.endsWith('.d.ts')) return [pattern];
    if (/\*(\.ts)?$/.test(pattern)) return [pattern.replace(/\*(\.ts)?$/, '*.d.ts')];
    return /\.([cm]?[jt]sx?|json)$/.test(pattern) ? [] : [`${pattern}/**/*.d.ts`];
  });
}
