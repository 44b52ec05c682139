// Runs several helm commands side by side, which a synchronous process cannot.

import { availableParallelism } from 'node:os';
import { runHelm, type HelmCall, type HelmRun } from './program';

const PROGRESS_MS = 3000;

export async function helmTask(calls: readonly HelmCall[]): Promise<HelmRun[]> {
  const runs: HelmRun[] = [];
  const queue = calls.entries();
  const worker = async (): Promise<void> => {
    for (const [index, call] of queue) {
      const started = Date.now();
      const ticker =
        call.progress &&
        setInterval(
          () => process.stderr.write(`still ${call.progress} (${Math.round((Date.now() - started) / 1000)} s)\n`),
          PROGRESS_MS,
        );
      runs[index] = await runHelm(call).finally(() => clearInterval(ticker));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  return runs;
}
