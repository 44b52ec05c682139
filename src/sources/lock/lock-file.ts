// argosmith.lock: what each remote chart, file and Kustomize base resolved to.

import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { compareText, getPath } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { decodeText, readIfPresent, writeFileAtomically } from '../../base/files';
import type { Workspace } from '../../base/workspace';
import { contentOf, isBase, isChart, isFile, pinKey, type Pin, type Pins } from '../../model/pins';
import { CHART_NAME, CHART_REPO, CHART_VERSION } from '../../model/release';
import { mergePins, sidesOf } from './merge';

export const LOCK_FILE = 'argosmith.lock';
/** Format 1 has only `charts`. */
const FORMAT = 2;

const matching = (pattern: RegExp): v.GenericSchema<string> => v.pipe(v.string(), v.regex(pattern));
const word = matching(/^\S+$/);
const version = matching(CHART_VERSION);
const digest = matching(/^sha256:[\da-f]{64}$/);
const chart = v.strictObject({
  repo: matching(CHART_REPO),
  name: matching(CHART_NAME),
  version,
  resolved: version,
  digest,
});
const file = v.strictObject({ url: word, digest });
const base = v.strictObject({ repo: word, ref: word, commit: matching(/^[\da-f]{40}([\da-f]{24})?$/) });
const lockFile = v.strictObject({
  format: v.picklist([1, FORMAT]),
  charts: v.array(chart),
  files: v.optional(v.array(file), []),
  bases: v.optional(v.array(base), []),
});

export interface LockFile {
  readonly pins: Pins;
  /** The file holds git's conflict markers, and `pins` those of both sides. */
  readonly hasConflict: boolean;
}

export function lockPath({ rootDir }: Workspace): string {
  return join(rootDir, LOCK_FILE);
}

export function readLockFile(workspace: Workspace): LockFile {
  const path = lockPath(workspace);
  const bytes = readIfPresent(path);
  if (!bytes) return { pins: new Map(), hasConflict: false };
  const text = decodeText(bytes, path);
  const sides = sidesOf(text);
  const hasConflict = sides.length > 1;
  // In format 1 a pin has several lines, and the sides of a conflict can mix those of two. git's own versions cannot.
  const [ancestor, ours, theirs] = hasConflict ? [1, 2, 3].map((stage) => stagedPins(workspace, stage)) : [];
  const pins =
    ours && theirs
      ? [...ours, ...theirs].filter((pin) => text.includes(contentOf(pin)))
      : sides.flatMap((side) => parsePins(side, path));
  return { pins: mergePins(pins, pinsByKey(ancestor ?? []), path), hasConflict };
}

export function readPins(workspace: Workspace): Pins {
  return readLockFile(workspace).pins;
}

/** Each pin has one line, so that git never makes one of the halves of two. */
export function writePins(workspace: Workspace, pins: Pins): void {
  const sorted = [...pins].sort(([a], [b]) => compareText(a, b)).map(([, pin]) => pin);
  const section = (name: string, members: readonly Pin[], { entries }: { entries: object }): string => {
    const lines = members.map((pin) => `\n    ${JSON.stringify(pin, Object.keys(entries))}`);
    return `  "${name}": [${lines.join(',')}\n  ]`;
  };
  const sections = [
    `  "format": ${FORMAT}`,
    section('charts', sorted.filter(isChart), chart),
    section('files', sorted.filter(isFile), file),
    section('bases', sorted.filter(isBase), base),
  ];
  writeFileAtomically(lockPath(workspace), `{\n${sections.join(',\n')}\n}\n`);
}

export function pinsByKey(pins: readonly Pin[]): Pins {
  return new Map(pins.map((pin) => [pinKey(pin), pin]));
}

export function parsePins(text: string, path: string): Pin[] {
  const place = { file: path };
  const content = parseJson(text);
  if (Number(getPath(content, ['format'])) > FORMAT)
    throw new InputError({ place, message: 'the lock file is of a newer format', fix: 'upgrade argosmith' });
  const result = v.safeParse(lockFile, content);
  if (result.success) return [...result.output.charts, ...result.output.files, ...result.output.bases];
  throw new InputError({
    place,
    message: 'the lock file is damaged',
    fix: `restore it with \`git checkout HEAD -- ${LOCK_FILE}\`, or delete it to pin everything anew`,
  });
}

/** Whoever deletes or joins lines in a merge leaves a comma too many or too few. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(
      text.replace(/},?(\s*\n\s*)([{\]])/g, (_all, gap, next) => `}${next === '{' ? ',' : ''}${gap}${next}`),
    );
  } catch {
    return undefined;
  }
}

/** Until a conflict is resolved, git holds the file of the common ancestor, ours and theirs, as stages 1 to 3. */
function stagedPins(workspace: Workspace, stage: number): Pin[] | undefined {
  const path = lockPath(workspace);
  const { status, stdout } = spawnSync('git', ['cat-file', 'blob', `:${stage}:./${LOCK_FILE}`], { cwd: dirname(path) });
  return status === 0 ? sidesOf(decodeText(stdout, path)).flatMap((side) => parsePins(side, path)) : undefined;
}
