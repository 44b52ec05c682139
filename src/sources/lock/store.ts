// Downloads, by digest. Unlike the cache they outlast upgrades of argosmith, so that a project stays usable offline.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, writeFileAtomically } from '../../base/files';
import { sha256 } from '../../base/hash';
import type { Workspace } from '../../base/workspace';

const EXTENSIONS = { charts: 'tgz', files: 'download' };
type Shelf = keyof typeof EXTENSIONS;

/** One that is damaged counts as missing. */
export function readStored(workspace: Workspace, shelf: Shelf, digest: string): Buffer | undefined {
  try {
    const content = readFileSync(fileOf(workspace, shelf, digest));
    return `sha256:${sha256(content)}` === digest ? content : undefined;
  } catch {
    return undefined;
  }
}

export function store(workspace: Workspace, shelf: Shelf, digest: string, content: Uint8Array): void {
  if (workspace.readOnly) return;
  ensurePrivateFolder(workspace.privateDir);
  writeFileAtomically(fileOf(workspace, shelf, digest), content);
}

function fileOf({ privateDir }: Workspace, shelf: Shelf, digest: string): string {
  return join(privateDir, shelf, `${digest.replace(':', '-')}.${EXTENSIONS[shelf]}`);
}
