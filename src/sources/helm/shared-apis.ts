// A chart may ask whether an API exists that another release of its cluster installs.

import { compareText } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import type { ChartSummary } from './charts';
import type { Job, Outcome } from './job';
import type { Order } from './outcomes';

/** A release whose job lacks the APIs of other releases. */
export interface Applicant extends Order {
  /** The same value for all releases of one cluster. */
  readonly cluster: unknown;
  readonly summary: ChartSummary;
  /** The APIs that can change its render. Undefined if any can. */
  readonly asks?: readonly string[];
}

interface State {
  readonly applicant: Applicant;
  job: Job;
  outcome: Outcome;
  /** The APIs that `outcome` installs. */
  installs: readonly string[];
}

type Retry = Order & { readonly state: State };

/**
 * Renders each release with the APIs that the others are likely to install, and again wherever that was wrong, until
 * all agree. A chart that could install an API itself starts without it, since it may do so only if no other does.
 */
export function renderTogether(
  applicants: readonly Applicant[],
  render: (orders: readonly Order[]) => Outcome[],
  installedBy: (outcome: Outcome) => string[],
): Outcome[] {
  const known = new Map<Applicant, State>();
  // A guess is hardly ever right about every API, so those that may ask for any go second.
  for (const isSecond of [false, true]) {
    const group = applicants.filter(({ asks }) => isSecond === (asks === undefined));
    const likely = offersIn(applicants.map((other) => [other, known.get(other)?.installs ?? other.summary.likelyApis]));
    const orders = group.map((applicant) => {
      const guessed = likely(applicant).filter((api) => !applicant.summary.likelyApis.includes(api));
      return { applicant, release: applicant.release, job: withApis(applicant.job, guessed) };
    });
    for (const [index, outcome] of render(orders).entries()) {
      const { applicant, job } = orders[index];
      known.set(applicant, { applicant, job, outcome, installs: installedBy(outcome) });
    }
  }
  const states = applicants.map((applicant) => known.get(applicant) as State);
  for (let round = 0; ; round++) {
    const retries = withOtherApis(states);
    if (retries.length === 0) return states.map(({ outcome }) => outcome);
    if (round > 2 * states.length) {
      const { subject, locate } = retries[0].release;
      const message = 'this chart and another each change their CRDs in answer to the other';
      throw new InputError({ subject, place: locate(), message, fix: 'turn the CRDs off in one' });
    }
    adopt(retries, render(retries), installedBy);
  }
}

export function withApis(job: Job, apis: readonly string[]): Job {
  return { ...job, apiVersions: [...new Set([...job.apiVersions, ...apis])].sort(compareText) };
}

export function askedAmong(apis: readonly string[], asks: Applicant['asks']): readonly string[] {
  return asks ? apis.filter((api) => asks.includes(api)) : apis;
}

/** Gives the APIs that a release asks for among those that the others of its cluster offer. */
function offersIn(offers: readonly (readonly [Applicant, readonly string[]])[]): (applicant: Applicant) => string[] {
  const installers = offers.filter(([, apis]) => apis.length > 0);
  return (applicant) =>
    installers.flatMap(([other, apis]) =>
      other !== applicant && other.cluster === applicant.cluster ? askedAmong(apis, applicant.asks) : [],
    );
}

/** The releases whose latest render saw other APIs than those that the others now install. */
function withOtherApis(states: readonly State[]): Retry[] {
  const installed = offersIn(states.map(({ applicant, installs }) => [applicant, installs]));
  return states.flatMap((state) => {
    const job = withApis(state.applicant.job, installed(state.applicant));
    return String(job.apiVersions) === String(state.job.apiVersions)
      ? []
      : [{ state, release: state.applicant.release, job }];
  });
}

/** Of two charts that each install a CRD unless it is there, only the later one may give way. */
function adopt(
  retries: readonly Retry[],
  results: readonly Outcome[],
  installedBy: (outcome: Outcome) => string[],
): void {
  const changedClusters = new Set<unknown>();
  for (const [index, { state, job }] of [...retries.entries()].reverse()) {
    const [outcome, { cluster }] = [results[index], state.applicant];
    const installs = installedBy(outcome);
    const changesCrds = String(installs) !== String(state.installs);
    if (changesCrds && changedClusters.has(cluster)) continue;
    if (changesCrds) changedClusters.add(cluster);
    Object.assign(state, { job, outcome, installs });
  }
}
