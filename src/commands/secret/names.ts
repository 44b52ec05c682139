// The secret state of an app, and what the user means by a name.

import { ArgosmithError, RunError } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { withProjectLock } from '../../base/lock';
import { clusterRecipientsOf, pickCluster, programOf } from '../../constructs/collect';
import { appAround } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import type { FileChanges } from '../../secrets/state/folder';
import { clusterOf, stateName } from '../../secrets/state/history';
import { SecretState } from '../../secrets/state/state';
import type { Uses } from '../../secrets/uses';
import { prepare } from '../../synth/pipeline';
import { usesOf } from '../../synth/secrets';
import type { ProjectOptions } from '../project';

export function stateOf(app: GitOpsApp, { cluster }: ProjectOptions): SecretState {
  if (cluster !== undefined) pickCluster(app, cluster);
  const { workspace, props } = appAround(app);
  const state = new SecretState(workspace, props.ageRecipients, clusterRecipientsOf(app));
  state.mustBeVisible();
  return state;
}

/** `edit` gives what to say, and may add other files of the state to `more`. */
export function change(
  app: GitOpsApp,
  flags: ProjectOptions,
  edit: (state: SecretState, more: FileChanges) => string,
): void {
  withProjectLock(appAround(app).workspace, () => {
    const [state, more] = [stateOf(app, flags), new Map()];
    const report = edit(state, more);
    state.save(more);
    console.log(report);
  });
}

/** Undefined for an app with errors, whose secrets must stay within reach. */
export function usesIn(app: GitOpsApp, state: SecretState): Uses[] | undefined {
  try {
    return usesOf(state, prepare({ ...programOf(app), isWhole: false }));
  } catch (error) {
    if (error instanceof ArgosmithError) return undefined;
    throw error;
  }
}

/** The end of a name is enough where only one of them has it. */
export function matchName(all: readonly string[], name: string, { cluster }: ProjectOptions): string | undefined {
  const names = [...new Set(all)].filter((each) => cluster === undefined || clusterOf(each) === cluster);
  const exact = names.filter((each) => each === name || each === stateName(cluster, name));
  const found =
    exact.length > 0 ? exact : names.filter((each) => each.endsWith(`/${name}`) || each.endsWith(`:${name}`));
  if (found.length <= 1) return found[0];
  throw new RunError({ message: `${name} may mean ${found.join(' or ')}`, fix: 'give the whole name' });
}

export function findName(names: readonly string[], name: string, flags: ProjectOptions): string {
  const found = matchName(names, name, flags);
  if (found !== undefined) return found;
  const fix = names.length > 0 ? suggest(name, names) : 'run argosmith synth, which makes the secrets';
  throw new RunError({ message: `no secret is named ${name}`, fix });
}

/** `shop/` stands for all names in a namespace, `prod:` for those of a Cluster, and `:` for those outside any. */
export function isGroup(name: string): boolean {
  return /[/:]$/.test(name);
}

export function prefixOf(group: string, { cluster }: ProjectOptions): string {
  return group.includes(':') ? group.replace(/^:/, '') : stateName(cluster, group);
}

export function findNames(names: readonly string[], name: string, flags: ProjectOptions): string[] {
  if (!isGroup(name)) return [findName(names, name, flags)];
  const prefix = prefixOf(name, flags);
  const found = names.filter((each) => each.startsWith(prefix) && clusterOf(each) === clusterOf(prefix));
  if (found.length > 0) return found;
  throw new RunError({ message: `no secret's name starts with ${name}`, fix: 'argosmith secret list shows them' });
}
