import { join, resolve } from 'node:path';

/** The project on disk. Plain data, so that it can be handed to a task. */
export interface Workspace {
  /** The folder of main.ts. Paths in props are relative to it. */
  readonly rootDir: string;
  /** The git-ignored `.argosmith/`. Create it with `ensurePrivateFolder`. */
  readonly privateDir: string;
  /** Nothing in the project may be written: no cache, lock file or secret. */
  readonly readOnly: boolean;
}

export function workspaceAt(folder: string, readOnly = false): Workspace {
  const rootDir = resolve(folder);
  return { rootDir, privateDir: join(rootDir, '.argosmith'), readOnly };
}
