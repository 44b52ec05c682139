// The tables of docs/benchmarks.md, on stdout. Goals go to stderr.

import type { Timing } from './measure.mts';

export function table(title: string, ...columns: readonly string[]): void {
  console.log(`\n## ${title}\n`);
  row(...columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
}

export function row(...cells: readonly string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function seconds({ ms, cpuMs }: Timing): string {
  return `${(ms / 1000).toFixed(2)} (${(cpuMs / 1000).toFixed(2)})`;
}

export function times(ratio: number): string {
  return `${ratio.toFixed(ratio < 10 ? 1 : 0)}x`;
}

/** A row of our time and memory, the peers' times, and how many times as fast as the faster peer we are. */
export function comparison(title: string, ours: Timing, peers: readonly (Timing | undefined)[], goal?: number): void {
  const ratio = Math.min(...peers.map((peer) => peer?.ms ?? Infinity)) / ours.ms;
  row(
    title,
    seconds(ours),
    ours.megabytes.toFixed(0),
    ...peers.map((peer) => (peer ? seconds(peer) : '')),
    times(ratio),
  );
  if (goal) judge(`at least ${goal}x`, ratio >= goal);
}

export function judge(goal: string, isMet: boolean): void {
  console.error(`    goal ${goal}: ${isMet ? 'met' : 'MISSED'}`);
}
