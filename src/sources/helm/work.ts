// `app.synth()` is synchronous, yet helm should run on every core. So code that needs helm is a generator:
// it yields the commands that it waits for, and those of all releases and probes run together.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withContext } from '../../base/errors/finding';
import { writeFailure } from '../../base/files';
import { runTask } from '../../base/tasks';
import type { ReleaseRequest } from '../../model/release';
import { runHelmNow, type HelmCall, type HelmRun } from './program';
import type { helmTask } from './task';

export type Work<T> = Generator<readonly HelmCall[], T, readonly HelmRun[]>;

/** Starting the process that runs commands side by side takes as long as one of them. */
const MIN_PARALLEL_CALLS = 3;

let scratch: string | undefined;

export function* helm(call: HelmCall): Work<HelmRun> {
  return (yield [call])[0];
}

/** As `Promise.all`. */
export function* together<T>(works: readonly Work<T>[]): Work<T[]> {
  let steps = works.map((work) => work.next());
  while (steps.some(({ done }) => !done)) {
    const runs = [...(yield steps.flatMap((step) => (step.done ? [] : step.value)))];
    steps = steps.map((step, index) => (step.done ? step : works[index].next(runs.splice(0, step.value.length))));
  }
  return steps.map(({ value }) => value as T);
}

/** Does some work for each release. An error gets the place of its release, or of the first if it is helm's own. */
export function runForEach<O extends { readonly release: ReleaseRequest }, T>(
  orders: readonly O[],
  workOf: (order: O) => Work<T>,
): T[] {
  if (orders.length === 0) return [];
  const all = together(orders.map((order) => placed(order.release, workOf(order))));
  try {
    return withContext(orders[0].release.subject, orders[0].release.locate, () => {
      let step = all.next();
      while (!step.done) step = all.next(runAll(step.value));
      return step.value;
    });
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
    scratch = undefined;
  }
}

/** A new private folder, which goes when the work ends. It is for charts; values never touch the disk. */
export function scratchFolder(): string {
  try {
    scratch ??= mkdtempSync(join(tmpdir(), 'argosmith-'));
    return mkdtempSync(join(scratch, 'helm-'));
  } catch (error) {
    throw writeFailure(tmpdir(), error);
  }
}

function* placed<T>({ subject, locate }: ReleaseRequest, work: Work<T>): Work<T> {
  for (let runs: readonly HelmRun[] = []; ;) {
    const step = withContext(subject, locate, () => work.next(runs));
    if (step.done) return step.value;
    runs = yield step.value;
  }
}

function runAll(calls: readonly HelmCall[]): HelmRun[] {
  return calls.length < MIN_PARALLEL_CALLS && !calls.some(({ progress }) => progress)
    ? calls.map(runHelmNow)
    : runTask<typeof helmTask>('helm', calls);
}
