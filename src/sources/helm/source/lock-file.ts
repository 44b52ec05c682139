// argosmith.lock: the version and digest that each remote chart resolved to.

import { join } from 'node:path';
import * as v from 'valibot';
import { compareText, getPath } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { decodeText, readIfPresent, writeFileAtomically } from '../../../base/files';
import type { Workspace } from '../../../base/workspace';
import { CHART_NAME, CHART_REPO, CHART_VERSION, type RemoteChart } from '../../../model/release';

export const LOCK_FILE = 'argosmith.lock';
const FORMAT = 1;

const version = v.pipe(v.string(), v.regex(CHART_VERSION));
const pin = v.strictObject({
  repo: v.pipe(v.string(), v.regex(CHART_REPO)),
  name: v.pipe(v.string(), v.regex(CHART_NAME)),
  version,
  resolved: version,
  digest: v.pipe(v.string(), v.regex(/^sha256:[\da-f]{64}$/)),
});
const lockFile = v.strictObject({ format: v.literal(FORMAT), charts: v.array(pin) });

/** `version` is as main.ts has it, and `resolved` is exact. */
export type Pin = v.InferOutput<typeof pin>;
/** By `pinKey`. */
export type Pins = ReadonlyMap<string, Pin>;

export function pinKey({ repo, name, version }: RemoteChart): string {
  return `${name} ${version} ${repo.replace(/\/+$/, '')}`;
}

export function lockPath({ rootDir }: Workspace): string {
  return join(rootDir, LOCK_FILE);
}

export function readPins(workspace: Workspace): Pins {
  const file = lockPath(workspace);
  const bytes = readIfPresent(file);
  if (!bytes) return new Map();
  const text = decodeText(bytes, file);
  const content = parseJson(text);
  if (Number(getPath(content, ['format'])) > FORMAT)
    throw new InputError({ place: { file }, message: 'the lock file is of a newer format', fix: 'upgrade argosmith' });
  const result = v.safeParse(lockFile, content);
  const pins = new Map(result.success ? result.output.charts.map((entry) => [pinKey(entry), entry]) : []);
  if (result.success && pins.size === result.output.charts.length) return pins;
  const message = /^<{7} /m.test(text)
    ? 'the lock file holds an unresolved merge conflict'
    : 'the lock file is damaged';
  throw new InputError({
    place: { file },
    message,
    fix: `restore it with \`git checkout HEAD -- ${LOCK_FILE}\`, or delete it to pin every chart anew`,
  });
}

export function writePins(workspace: Workspace, pins: Pins): void {
  const charts = [...pins]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { repo, name, version, resolved, digest }]) => ({ repo, name, version, resolved, digest }));
  writeFileAtomically(lockPath(workspace), `${JSON.stringify({ format: FORMAT, charts }, undefined, 2)}\n`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
