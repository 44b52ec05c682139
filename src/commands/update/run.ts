// The work of `argosmith update`.

import { readFileSync, statSync } from 'node:fs';
import { InputError, RunError, formatPlace, isError, throwOnErrors } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { writeFileAtomically } from '../../base/files';
import { withProjectLock } from '../../base/lock';
import { shellWord } from '../../base/terminal';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { contentOf, describeRemote, isBase, isChart, pinKey, type Pin, type Pins } from '../../model/pins';
import { LOCK_FILE, pinsByKey, readPins, writePins } from '../../sources/lock/lock-file';
import { runApp, type ProjectOptions } from '../project';
import { hasTypes } from '../types/folders';
import { refreshTypes } from '../types/review';
import { chosen, dependenciesOf, type Dependency } from './dependencies';
import { editsFor, overlayOf, type Edit } from './edits';
import { Newest, isExact } from './newest';
import { rerun } from './rerun';
import { renderedBefore, tryOut } from './trial';

export interface UpdateOptions extends ProjectOptions {
  readonly dryRun?: boolean;
  readonly acceptDigest?: boolean;
  readonly latest?: boolean;
}

/** Moves these pins and versions, or all, and says whether any had to. It writes only if the app passes its checks. */
export async function update(names: readonly string[], options: UpdateOptions): Promise<boolean> {
  const app = await runApp(options, (loaded) => loaded);
  const workspace = workspaceOf(app);
  const pins = readPins(workspace);
  const all = dependenciesOf(app);
  const picked = chosen(app, all, names, options.cluster);
  const newest = new Newest(workspace);

  const edits = options.latest ? await latestEdits(options, all, picked, newest) : [];
  const edited = new Set(edits.flatMap(({ dependencies }) => dependencies));
  const kept = picked.filter((dependency) => dependency.source.isPinned && !edited.has(dependency));
  const moved = movedPins(kept, all, pins, newest, options);
  for (const { spot, text, dependencies } of edits)
    console.log(`${dependencies[0].name}: ${spot.text} -> ${text} in ${formatPlace(spot)}`);
  if (picked.length === 0) console.log('main.ts takes nothing from a repository or URL');
  if (moved.size === 0 && edits.length === 0) return false;

  const before = renderedBefore(app, pins, options.cluster);
  const tried = (next: GitOpsApp): ((earlier: Pins) => Pins) => {
    const used = dependenciesOf(next).filter(({ source }) => source.isPinned);
    const fresh = used.filter(
      (dependency) => !pins.has(keyOf(dependency)) && (!options.cluster || dependency.cluster === options.cluster),
    );
    const added = pinsByKey(pinsOf(fresh, newest));
    const left = new Set([...edited].map(keyOf).filter((key) => !used.some((dependency) => keyOf(dependency) === key)));
    const change = (earlier: Pins): Pins => new Map([...earlier, ...moved, ...added].filter(([key]) => !left.has(key)));
    tryOut(next, change(pins), options.cluster, before);
    return change;
  };
  const overlay = overlayOf(edits);
  const change = edits.length > 0 ? await rerun(options, overlay, tried) : tried(app);
  if (options.dryRun) return true;

  const files = [...new Set(edits.map(({ spot }) => spot.file))];
  const hasPins = change(pins).size > 0;
  withProjectLock(workspace, () => {
    for (const file of files) writeFileAtomically(file, overlay(file, readFileSync(file)), statSync(file).mode);
    if (hasPins) writePins(workspace, change(readPins(workspace)));
  });
  if (hasTypes(workspace.rootDir))
    await rerun(options, overlayOf([]), (next) => refreshTypes(next, (changed) => files.push(...changed)));
  const written = [...files.map((file) => formatPlace({ file })), ...(hasPins ? [LOCK_FILE] : [])];
  console.log(`\nwrote ${written.join(', ')}. Next: argosmith synth, then commit all`);
  return true;
}

async function latestEdits(
  options: UpdateOptions,
  all: readonly Dependency[],
  picked: readonly Dependency[],
  newest: Newest,
): Promise<Edit[]> {
  const exact = picked.filter(({ version }) => isExact(version));
  await newest.fetchVersions(exact);
  if (newest.findings.some(isError)) throw new RunError(newest.findings);
  const targets = new Map(
    exact.flatMap((dependency) => {
      const target = newest.newerThan(dependency, dependency.version as string);
      return target === undefined ? [] : [[dependency, target] as const];
    }),
  );
  const { edits, findings } = targets.size > 0 ? await editsFor(options, all, targets) : { edits: [], findings: [] };
  throwOnErrors(findings);
  process.stderr.write(formatFindings([...newest.findings, ...findings], process.stderr));
  return edits;
}

/** The new pins of those whose content is another now. It says for each what becomes of it. */
function movedPins(
  dependencies: readonly Dependency[],
  all: readonly Dependency[],
  pins: Pins,
  newest: Newest,
  { cluster, acceptDigest, latest }: UpdateOptions,
): Pins {
  const fresh = pinsByKey(pinsOf(dependencies, newest));
  const moved = new Map(
    [...fresh].filter(([key, pin]) => !pins.has(key) || contentOf(pins.get(key) as Pin) !== contentOf(pin)),
  );
  const problems = dependencies.flatMap((dependency) => {
    const { name, subject, locate } = dependency;
    const [old, pin] = [pins, moved].map((map) => map.get(keyOf(dependency)));
    if (!old || !pin) return [];
    const other = all.find((user) => cluster !== undefined && user.cluster !== cluster && keyOf(user) === pinKey(pin));
    if (other) {
      const message = `the pin of ${describeRemote(pin)} is shared with ${other.subject}`;
      return {
        subject,
        place: locate(),
        message,
        fix: 'leave out --cluster, or write an exact version for each cluster',
      };
    }
    if (acceptDigest || isBase(pin) || versionOf(old) !== versionOf(pin)) return [];
    const served = isChart(pin) ? `${pin.repo} serves ${name} ${pin.resolved}` : `${name} is served`;
    const command = `argosmith update ${shellWord(subject)} --accept-digest`;
    const message = `${served} with another digest than ${LOCK_FILE} pins`;
    const fix = `see what it changes with --accept-digest --dry-run, and take it with: ${command}`;
    return { subject, place: locate(), message, fix };
  });
  if (problems.length > 0) throw new InputError(problems);
  for (const [key, pin] of fresh) console.log(describeMove(pins.get(key), pin, Boolean(latest)));
  return moved;
}

function pinsOf(dependencies: readonly Dependency[], newest: Newest): Pin[] {
  newest.fetchPins(dependencies);
  if (newest.findings.some(isError)) throw new RunError(newest.findings);
  return dependencies.map((dependency) => newest.pinOf(dependency) as Pin);
}

function keyOf({ source }: Dependency): string {
  return source.remote && source.isPinned ? pinKey(source.remote) : '';
}

function versionOf(pin: Pin): string | undefined {
  return isChart(pin) ? pin.resolved : undefined;
}

function describeMove(old: Pin | undefined, pin: Pin, isLatest: boolean): string {
  const name = describeRemote(pin);
  if (!old) return `${name}: pinned at ${versionOf(pin) ?? contentOf(pin)}`;
  if (versionOf(old) !== versionOf(pin)) return `${name}: ${versionOf(old)} -> ${versionOf(pin)}`;
  if (contentOf(old) !== contentOf(pin)) return `${name}: ${contentOf(old)} -> ${contentOf(pin)}`;
  if (!isChart(pin)) return `${name}: unchanged`;
  if (!isExact(pin.version)) return `${name}: ${pin.resolved} is the latest that fits`;
  return `${name}: ${isLatest ? 'unchanged' : 'main.ts asks for exactly this version; --latest moves it'}`;
}
