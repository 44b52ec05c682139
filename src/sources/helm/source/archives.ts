// Downloaded charts, by digest. Unlike the cache they outlast upgrades of argosmith, so that a project stays usable offline.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, writeFileAtomically } from '../../../base/files';
import type { Workspace } from '../../../base/workspace';
import { digestOf } from '../chart/files';
import type { Download } from './download';

function fileOf({ privateDir }: Workspace, digest: string): string {
  return join(privateDir, 'charts', `${digest.replace(':', '-')}.tgz`);
}

/** One that is damaged counts as missing. */
export function storedArchive(workspace: Workspace, digest: string): Uint8Array | undefined {
  try {
    const archive = readFileSync(fileOf(workspace, digest));
    return digestOf(archive) === digest ? archive : undefined;
  } catch {
    return undefined;
  }
}

export function storeArchive(workspace: Workspace, { digest, archive }: Download): void {
  if (workspace.readOnly) return;
  ensurePrivateFolder(workspace.privateDir);
  writeFileAtomically(fileOf(workspace, digest), archive);
}
