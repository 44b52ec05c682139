// Runs main.ts again as if some of its files had other content, without touching them.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PACKAGE_DIR } from '../../base/package';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { LOCK_FILE } from '../../sources/lock/lock-file';
import { runApp, type ProjectOptions } from '../project';

/** Gives the content that a file of the user's is to have. */
export type Overlay = (file: string, content: Buffer) => Buffer;

type ReadOptions = BufferEncoding | { readonly encoding?: BufferEncoding | null } | null | undefined;

/** A program may read its versions in any way, so the overlay lies on the functions where those ways end. */
export async function rerun<T>(options: ProjectOptions, overlay: Overlay, action: (app: GitOpsApp) => T): Promise<T> {
  const { Yaml } = require('cdk8s') as typeof import('cdk8s');
  const [{ readFileSync }, { readFile }, { load }] = [fs, fs.promises, Yaml];
  const scratch = fs.mkdtempSync(join(tmpdir(), 'argosmith-'));
  const contentOf = (path: unknown, given?: ReadOptions): Buffer | string | undefined => {
    const file = path instanceof URL ? fileURLToPath(path) : typeof path === 'string' ? resolve(path) : undefined;
    if (file === undefined || !isUsers(file) || !fs.existsSync(file)) return undefined;
    const content = overlay(fs.realpathSync(file), readFileSync(file));
    const encoding = typeof given === 'string' ? given : given?.encoding;
    return encoding ? content.toString(encoding) : content;
  };
  const copyOf = (path: string): string => {
    const [content, copy] = [contentOf(path), join(scratch, 'copy.yaml')];
    if (content !== undefined) fs.writeFileSync(copy, content);
    return content === undefined ? path : copy;
  };

  for (const file of Object.keys(require.cache).filter(isUsers)) delete require.cache[file];
  try {
    Object.assign(fs, {
      readFileSync: (path: string, given: ReadOptions) => contentOf(path, given) ?? readFileSync(path, given),
    });
    Object.assign(fs.promises, {
      readFile: async (path: string, given: ReadOptions) => contentOf(path, given) ?? readFile(path, given),
    });
    // cdk8s reads in another process.
    Yaml.load = (path) => load(copyOf(path));
    return await runApp(options, action);
  } finally {
    Object.assign(fs, { readFileSync });
    Object.assign(fs.promises, { readFile });
    Yaml.load = load;
    fs.rmSync(scratch, { recursive: true });
  }
}

function isUsers(file: string): boolean {
  const isOurs = ['lib', 'bin', 'imports'].some((folder) => file.startsWith(resolve(PACKAGE_DIR, folder) + sep));
  return !isOurs && !file.split(sep).some((part) => ['node_modules', '.argosmith', LOCK_FILE].includes(part));
}
