// A rename looks like one secret falling out of use and another being made. Only the user can tell the two apart.

import { groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { shellWord } from '../base/terminal';
import { clusterOf, headsOf, revisionsIn, stateName, type History } from './state/history';
import type { SecretState } from './state/state';
import type { Uses } from './uses';

const MAX_LISTED = 20;

/** `isSeen` says whether this run would know of every use of a cluster's names. */
export function likelyRenames(
  state: SecretState,
  uses: readonly Uses[],
  isSeen: (cluster: string | undefined) => boolean,
): Finding[] {
  const used = new Set(uses.flatMap(({ names }) => names));
  const live = new Map([...used].flatMap((name) => revisionsIn(historyInUse(state, name)).map((each) => [each, name])));
  const orphans = state.names
    .filter((name) => !used.has(name) && isSeen(clusterOf(name)))
    .flatMap((name) => headsOf(state.historyOf(name)).map((head) => ({ name, ...head })))
    .filter(({ revision, isRetired }) => !isRetired && !live.has(revision));
  const [inCluster, byOwnName] = [
    groupBy(orphans, ({ name, kind }) => sortOf(name, kind)),
    groupBy(orphans, ({ name, kind }) => `${kind} ${ownNameOf(name)}`),
  ];

  // One branch renamed it, and another gave it a new value.
  for (const { name } of orphans) {
    const heir = revisionsIn(state.historyOf(name))
      .map((revision) => live.get(revision))
      .find(Boolean);
    if (heir) return [overtaken(name, heir)];
  }

  // A name that something was moved to is not new, even where its file has been lost.
  const isNew = (name: string): boolean => state.historyOf(name).length + state.formerNamesOf(name).length === 0;
  return uses.flatMap((each) => {
    const missing = new Map<string, string>();
    for (const secret of each.remembered) {
      const names = each.namesOf(secret);
      if (secret.source.kind === 'made' && names.every(isNew)) missing.set(names[0], secret.source.recipe.kind);
    }
    const [moved] = [...missing].flatMap(([name, kind]) => byOwnName.get(`${kind} ${ownNameOf(name)}`) ?? []);
    if (moved) return [movedCluster(moved.name, each.cluster)];
    return [...groupBy(missing, ([name, kind]) => sortOf(name, kind))].flatMap(([sort, group]) => {
      const old = inCluster.get(sort)?.map(({ name }) => name);
      const fresh = group.map(([name]) => name);
      return old ? [renamed([...new Set(old)], fresh)] : [];
    });
  });
}

/** Where a name that something was moved to has lost its file, this clone's copy will take its place. */
function historyInUse(state: SecretState, name: string): History {
  const history = state.historyOf(name);
  return history.length === 0 && state.formerNamesOf(name).length > 0 ? state.copies.of(name) : history;
}

/** Equal for two secrets of which one could be the other. The name of a key or certificate ends with its purpose. */
function sortOf(name: string, kind: string): string {
  return `${clusterOf(name) ?? ''} ${kind} ${kind === 'generated' ? '' : name.slice(name.lastIndexOf('/'))}`;
}

function ownNameOf(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

function renamed(old: readonly string[], fresh: readonly string[]): Finding {
  const list = (names: readonly string[], separator: string): string =>
    names.slice(0, MAX_LISTED).map(shellWord).join(separator);
  const move = old.length === 1 && fresh.length === 1 ? list([...old, ...fresh], ' ') : 'OLD NEW';
  return {
    severity: 'error',
    message: `${list(old, ', ')} fell out of use, and a new value would be made for ${list(fresh, ', ')}`,
    fix: `after a rename: argosmith secret move ${move}; otherwise: argosmith secret retire ${list(old, ' ')}`,
  };
}

function overtaken(old: string, heir: string): Finding {
  const [from, to] = [old, heir].map(shellWord);
  return {
    severity: 'error',
    message: `${old} fell out of use, and has a value that ${heir} lacks though the two were once the same`,
    fix: `after a rename: argosmith secret move ${from} ${to}; otherwise: argosmith secret retire ${from}`,
  };
}

function movedCluster(old: string, cluster: string | undefined): Finding {
  const [from, to] = [clusterOf(old), cluster].map((each) => stateName(each ?? '', ''));
  const move = from === ':' ? `adopt --cluster ${cluster}` : `move ${from} ${to}`;
  return {
    severity: 'error',
    subject: cluster,
    message: `${old} fell out of use, and a new one here could lock you out of the live cluster`,
    fix: `if this is the same cluster: argosmith secret ${move}; otherwise: argosmith secret retire ${from}`,
  };
}
