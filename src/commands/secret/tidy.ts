// The `secret` commands that follow a change to main.ts, and replace no value.

import { join } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { plural } from '../../base/terminal';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { parseProps } from '../../constructs/props/parse';
import { secretName } from '../../constructs/secret-value';
import { parseRecord, readRecords, recordPathOf, recordedSecret, formatRecord } from '../../secrets/record';
import type { FileChanges } from '../../secrets/state/folder';
import { clusterOf, headsOf, revisionsIn, stateName } from '../../secrets/state/history';
import type { SecretState } from '../../secrets/state/state';
import { runApp, type ProjectOptions } from '../project';
import { change, findNames, isGroup, matchName, prefixOf, usesIn } from './names';
import { findVersions } from './read';
import { THEN_SYNTH } from './replace';

export function move(from: string, to: string, flags: ProjectOptions): Promise<void> {
  if (isGroup(from) !== isGroup(to))
    throw new RunError({
      message: 'one name is a group and the other is not',
      fix: 'end both with / or :, or neither',
    });
  return runApp(flags, (app) => change(app, flags, (state, more) => moveSecrets(app, state, [from, to], flags, more)));
}

export function moveSecrets(
  app: GitOpsApp,
  state: SecretState,
  [from, to]: readonly [string, string],
  flags: ProjectOptions,
  more: FileChanges,
): string {
  const names = findNames(state.names, from, flags);
  const [before, after] = isGroup(from)
    ? [from, to].map((group) => prefixOf(group, flags))
    : [names[0], targetOf(app, state, names[0], to, flags)];
  const hashes = isGroup(from) ? [] : state.names.filter((name) => name.startsWith(`${before}#bcrypt`));
  for (const name of [...names, ...hashes]) rename(state, name, after + name.slice(before.length));
  if (from.endsWith(':') && to.endsWith(':')) moveRecords(app, clusterOf(before), clusterOf(after), more);
  return `moved ${isGroup(from) ? plural(names.length, 'secret') : before} to ${after || ':'}${THEN_SYNTH}`;
}

export function adopt(flags: ProjectOptions): Promise<void> {
  if (flags.cluster === undefined) throw new RunError({ message: 'adopt needs a cluster', fix: 'add --cluster NAME' });
  return move(':', stateName(flags.cluster, ''), flags);
}

export function retire(given: readonly string[], flags: ProjectOptions): Promise<void> {
  return runApp(flags, (app) =>
    change(app, flags, (state) => {
      const used = new Set(usesIn(app, state)?.flatMap(({ names }) => names));
      const names = given.flatMap((name) => findNames(state.names, name, flags)).filter((name) => !used.has(name));
      if (names.length === 0)
        throw new RunError({ message: `main.ts still uses ${given.join(', ')}`, fix: 'take it out there first' });
      for (const name of names) {
        const history = state.historyOf(name);
        state.put(name, [...history, ...headsOf(history).map((head) => ({ ...head, isRetired: true as const }))]);
      }
      return `retired ${names.join(', ')}; a value is kept until you forget it${THEN_SYNTH}`;
    }),
  );
}

/** Drops the earlier values of a secret and, if main.ts does not use it, the last one too. */
export function forget(given: string, flags: ProjectOptions): Promise<void> {
  return runApp(flags, (app) =>
    change(app, flags, (state) => {
      const uses = usesIn(app, state);
      if (!uses)
        throw new RunError({ message: 'main.ts has errors, so it may still use this', fix: 'see argosmith synth' });
      const used = new Set(uses.flatMap(({ names }) => names));
      const names = isGroup(given) ? findNames(state.names, given, flags) : [findVersions(state, given, flags).name];
      for (const former of names.flatMap((name) => state.formerNamesOf(name))) state.put(former, []);
      for (const name of names) state.put(name, used.has(name) ? headsOf(state.historyOf(name)) : [], true);
      const forgotten = names.map((name) => (used.has(name) ? `the earlier values of ${name}` : name));
      return `forgot ${forgotten.join(', ')}; what was committed is still in the history of git`;
    }),
  );
}

/** A name that main.ts reads can be given by its end. Any other stays in the cluster of the old one. */
function targetOf(app: GitOpsApp, state: SecretState, old: string, to: string, flags: ProjectOptions): string {
  const read = usesIn(app, state)?.flatMap(({ names }) => names) ?? [];
  const cluster = clusterOf(to) ?? clusterOf(old);
  const found = matchName(read, to, { cluster }) ?? matchName(read, to, flags);
  return found ?? stateName(cluster, parseProps(secretName, to.slice(to.indexOf(':') + 1), 'secret move'));
}

function rename(state: SecretState, name: string, target: string): void {
  const [history, there] = [state.historyOf(name), state.historyOf(target)];
  const isRelated = revisionsIn(there).some((revision) => revisionsIn(history).includes(revision));
  if (name === target || (there.length > 0 && !isRelated)) {
    const fix = `if it is of no use, take it out of main.ts and run: argosmith secret forget ${target}`;
    throw new RunError({ message: `${target} exists already, and would be lost`, fix });
  }
  if (!state.recipientsOf(target))
    throw new RunError({ message: `main.ts has no cluster ${clusterOf(target)}`, fix: 'rename it there first' });
  state.put(target, [...there, ...state.readdressed(target, history)]);
  // A stored value without a cluster serves every cluster.
  const isShared = clusterOf(name) === undefined && clusterOf(target) && history.at(-1)?.kind === 'stored';
  if (!isShared) state.leave(name, target);
}

/** With its records, a cluster keeps its ciphertexts, and restarts no pod. */
function moveRecords(app: GitOpsApp, from: string | undefined, cluster: string | undefined, more: FileChanges): void {
  const workspace = workspaceOf(app);
  for (const [path, text] of readRecords(workspace)) {
    const record = parseRecord(text, path);
    if (record.head.cluster !== from) continue;
    const moved = formatRecord({ ...record, head: { ...record.head, cluster } });
    more.set(join(workspace.rootDir, recordPathOf(cluster, recordedSecret(text).object, record.head.source)), moved);
    more.set(join(workspace.rootDir, path), undefined);
  }
}
