// The constructs that an import is about to write, tried out before there is a main.ts.

import type { Construct } from 'constructs';
import { HelmRelease } from '../../../charts/helm-release';
import { Kustomization } from '../../../charts/kustomization';
import { Manifests } from '../../../charts/manifests';
import { mapLeaves, type Data } from '../../base/data';
import { InputError, isError, type Finding } from '../../base/errors/finding';
import { remember } from '../../base/remember';
import type { Workspace } from '../../base/workspace';
import { programOf } from '../../constructs/collect';
import { appAround, declaredApps } from '../../constructs/declarations';
import { GitOpsApp } from '../../constructs/gitops-app';
import type { GitOpsChart } from '../../constructs/gitops-chart';
import { SecretValue } from '../../constructs/secret-value';
import type { KubeObject, ObjectSelector } from '../../model/object';
import { gatherSources } from '../../synth/sources';
import { Stored } from './stash';

const SOURCES = { HelmRelease, Kustomization, Manifests };
const workspaces = new WeakMap<Data, Workspace>();

/** One construct that makes objects. */
export interface Piece {
  readonly className: keyof typeof SOURCES;
  readonly props: Data;
  readonly removed: ObjectSelector[];
}

/** Data in which a stored secret is what main.ts will have there. */
export function withSecretValues<T>(props: Data): T {
  return mapLeaves(props, (leaf) => (leaf instanceof Stored ? SecretValue.stored(leaf.name) : leaf)) as T;
}

export function create(scope: Construct, id: string, { className, props, removed }: Piece): GitOpsChart {
  const chart = new SOURCES[className](scope, id, withSecretValues<never>(props));
  for (const selector of removed) chart.remove(selector);
  return chart;
}

/**
 * The objects of a piece on its own. Values without effect do not stop it. `missed` gets the APIs that they wait for.
 */
export function objectsOf(id: string, piece: Piece, appProps: Data, missed?: Set<string>): KubeObject[] {
  const trial = { ...piece, props: { ...piece.props } };
  for (;;) {
    try {
      const app = trialApp(appProps);
      create(app, id, trial);
      const [{ units }] = gatherSources({ ...programOf(app), isTrial: true }).clusters;
      return units.flatMap(({ resources }) => resources.map(({ object }) => object));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const api of error.findings.flatMap(awaitedApis)) missed?.add(api);
      const left = error.findings.filter((finding) => isError(finding) && !allowValue(trial, finding));
      if (left.length === error.findings.filter(isError).length) throw new InputError(left);
    }
  }
}

/** git is asked once for each workspace, so the trials of an import share the first one's. */
function trialApp(props: Data): GitOpsApp {
  const app = new GitOpsApp(props);
  const declared = appAround(app);
  declaredApps.set(app, { ...declared, workspace: remember(workspaces, props, () => declared.workspace) });
  return app;
}

function awaitedApis({ fix = '' }: Finding): string[] {
  return /apiVersions: \[(.*?)\]/.exec(fix)?.[1].match(/[^', ]+/g) ?? [];
}

/** Lists the value that a finding is about in `allowUnusedValues`. False if it is about none, or that did not help. */
export function allowValue({ className, props }: Piece, { message, rule }: Finding): boolean {
  const key = /^values\.((?:"(?:[^"\\]|\\.)*"|\S)+) /.exec(message)?.[1];
  const allowed = (props.allowUnusedValues ?? []) as string[];
  if (!key || rule?.startsWith('leak-') || className === 'Manifests' || allowed.includes(key)) return false;
  props.allowUnusedValues = [...allowed, key];
  return true;
}
