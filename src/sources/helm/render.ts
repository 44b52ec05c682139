// The objects of every Helm release of an app.

import { compareText, formatPath } from '../../base/data';
import { InputError, type Finding } from '../../base/errors/finding';
import { isCrd, type KubeObject, type Resource } from '../../model/object';
import type { ReleaseRequest } from '../../model/release';
import type { Lock } from '../lock/lock';
import { apisOf } from './capabilities';
import { unpinnedFields } from './checks/repeatable';
import type { Job, Outcome } from './job';
import { Outcomes, type Order } from './outcomes';
import { mask, type Masked } from './placeholders';
import { ChartSources } from './source/sources';
import { idleAllowances } from './values';

/** The releases of one cluster, and what that cluster has besides them. */
export interface HelmTarget {
  readonly kubernetesVersion: string;
  readonly apiVersions: readonly string[];
  readonly crds: readonly KubeObject[];
  readonly releases: readonly ReleaseRequest[];
}

export interface HelmResult {
  readonly resources: ReadonlyMap<ReleaseRequest, Resource[]>;
  readonly findings: readonly Finding[];
  /** The fields of a release that differ from run to run, and that no patch has given a value. Takes its objects after all patches. */
  unpinned(release: ReleaseRequest, patched: readonly Resource[]): Finding[];
}

/** A release and its latest render. */
interface State {
  readonly release: ReleaseRequest;
  readonly target: HelmTarget;
  readonly masked: Masked;
  job: Job;
  outcome: Outcome;
}

export function renderReleases(targets: readonly HelmTarget[], lock: Lock): HelmResult {
  const sources = new ChartSources(
    lock,
    targets.flatMap(({ releases }) => releases),
  );
  const outcomes = new Outcomes(lock.workspace, sources);
  const orders = targets.flatMap((target) => {
    const apiVersions =
      target.releases.length > 0 ? sorted([...target.apiVersions, ...target.crds.flatMap(apisOf)]) : [];
    return target.releases.map((release) => {
      const masked = mask(release);
      const {
        name,
        namespace,
        user: { integers = [], allowUnused = [] },
      } = release;
      const { values, ownValues, placeholders } = masked;
      const job = {
        digest: sources.digestOf(release),
        name,
        namespace,
        kubernetesVersion: target.kubernetesVersion,
        apiVersions,
        values,
        ownValues,
        integers,
        allowUnused,
        placeholders,
      };
      return { release, target, masked, job };
    });
  });
  const states = outcomes.of(orders).map((outcome, index): State => ({ ...orders[index], outcome }));
  shareCrds(states, outcomes);

  const findings = states.flatMap(findingsOf);
  if (!states.some(({ outcome }) => outcome.failed)) outcomes.rememberFailures();
  const byRelease = new Map(states.map((state) => [state.release, state.outcome]));
  return {
    findings,
    resources: new Map(
      states.map(({ release, masked, outcome }) => [
        release,
        masked.unmask(outcome.objects, outcome.alphabets).map((object) => ({ object, locate: release.locate })),
      ]),
    ),
    unpinned: (release, patched) =>
      unpinnedFields(byRelease.get(release) as Outcome, patched).map((problem) => ({
        ...problem,
        severity: 'error',
        subject: release.subject,
        place: release.locate(),
      })),
  };
}

/** Renders a chart again if it asks for an API that another release of its cluster installs, until all agree. */
function shareCrds(states: readonly State[], outcomes: Outcomes): void {
  const given = new Map(states.map((state) => [state, state.job.apiVersions]));
  for (let round = 0; ; round++) {
    const retries = withOtherApis(states, given);
    if (retries.length === 0) return;
    if (round > 2 * states.length) {
      const { subject, locate } = retries[0].release;
      const message = 'this chart and another each change their CRDs in answer to the other';
      throw new InputError({ subject, place: locate(), message, fix: 'turn the CRDs off in one' });
    }
    adopt(retries, outcomes.of(retries));
  }
}

/** A release to render again, with other API versions. */
interface Retry extends Order {
  readonly state: State;
}

/** The releases whose latest render saw other APIs than those that they were given and that the others now install. */
function withOtherApis(states: readonly State[], given: ReadonlyMap<State, readonly string[]>): Retry[] {
  const installers = states
    .map((state) => ({ state, apis: installedBy(state.outcome) }))
    .filter(({ apis }) => apis.length > 0);
  return states.flatMap((state) => {
    const neighbours = installers.filter((other) => other.state !== state && other.state.target === state.target);
    const asked = neighbours.flatMap(({ apis }) => apis).filter((api) => state.outcome.asks?.includes(api) ?? true);
    const apiVersions = sorted([...(given.get(state) ?? []), ...asked]);
    if (String(apiVersions) === String(state.job.apiVersions)) return [];
    return [{ state, release: state.release, job: { ...state.job, apiVersions } }];
  });
}

/** Of two charts that each install a CRD unless it is there, only the later one may give way. */
function adopt(retries: readonly Retry[], results: readonly Outcome[]): void {
  const changedTargets = new Set<HelmTarget>();
  for (const [index, { state, job }] of [...retries.entries()].reverse()) {
    const outcome = results[index];
    const changesCrds = String(installedBy(outcome)) !== String(installedBy(state.outcome));
    if (changesCrds && changedTargets.has(state.target)) continue;
    if (changesCrds) changedTargets.add(state.target);
    Object.assign(state, { job, outcome });
  }
}

function installedBy({ objects }: Outcome): string[] {
  return objects.filter(isCrd).flatMap(apisOf);
}

function sorted(texts: readonly string[]): string[] {
  return [...new Set(texts)].sort(compareText);
}

function findingsOf({ release, outcome }: State): Finding[] {
  const { subject, user } = release;
  const specific = release.valueChecks?.get(outcome.chart)?.(user, subject) ?? [];
  const general = outcome.problems.flatMap(({ path, message, fix }): Finding[] => {
    const name = path ? `${formatPath(['values', ...path])} ` : '';
    if (name && specific.some((finding) => finding.message.startsWith(name))) return [];
    return [
      { severity: 'error', subject, place: path ? user.locate(path) : release.locate(), message: name + message, fix },
    ];
  });
  const idle = idleAllowances(user).map((name): Finding => ({
    severity: 'error',
    subject,
    place: release.locate(),
    message: `allowUnusedValues names ${name}, which is not among the values`,
    fix: 'correct or remove it',
  }));
  return [...general, ...specific, ...idle];
}
