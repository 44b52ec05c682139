// Where the output goes, given how the app was started.

import { existsSync, lstatSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { RunError } from '../base/errors/finding';
import { ensurePrivateFolder } from '../base/files';
import type { Workspace } from '../base/workspace';

/**
 * The `output` of cdk8s.yaml. `cdk8s synth` deletes that path before it runs the app, so it is only a link to the real
 * folder.
 */
export const CDK8S_STAND_IN = '.argosmith/cdk8s-output';

export interface Destination {
  /** As the user knows it. */
  readonly path: string;
  /** With links resolved. */
  readonly realPath: string;
  readonly isBehindStandIn: boolean;
}

/** `cdk8s synth --stdout` has the app write to a temp folder, and prints the .yaml files that it finds there. */
export function cdk8sStdoutFolder(): string | undefined {
  const folder = process.env.CDK8S_OUTDIR;
  return folder && dirname(folder) === tmpdir() && /^cdk8s-[A-Za-z0-9]{6}$/.test(basename(folder)) ? folder : undefined;
}

export function destinationOf({ rootDir }: Workspace, appOutdir: string, override?: string): Destination {
  const fromCdk8s = process.env.CDK8S_OUTDIR ? resolve(process.env.CDK8S_OUTDIR) : undefined;
  const isBehindStandIn = fromCdk8s === join(rootDir, CDK8S_STAND_IN);
  const path = override ?? (isBehindStandIn ? undefined : fromCdk8s) ?? resolve(rootDir, appOutdir);
  const realPath = followLinks(path);
  if ((followLinks(rootDir) + sep).startsWith(join(realPath, sep))) {
    throw new RunError({
      place: { file: path },
      message: 'the output folder holds the project itself',
      fix: 'give the output a folder of its own, such as dist',
    });
  }
  return { path, realPath, isBehindStandIn };
}

export function linkStandIn(workspace: Workspace, { realPath }: Destination): void {
  const link = join(workspace.rootDir, CDK8S_STAND_IN);
  ensurePrivateFolder(workspace.privateDir);
  rmSync(link, { force: true });
  symlinkSync(realPath, link, 'junction');
}

/** Like realpath, for a path whose end need not exist. */
function followLinks(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync(path);
  const parent = followLinks(dirname(path), hops);
  const inParent = join(parent, basename(path));
  const isLink =
    hops < 40 &&
    existsSync(parent) &&
    lstatSync(parent).isDirectory() &&
    lstatSync(inParent, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(parent, readlinkSync(inParent)), hops + 1) : inParent;
}
