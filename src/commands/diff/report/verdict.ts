import { TOPICS, type Report } from './model';

export type Verdict = 'unchanged' | 'routine' | 'risky' | 'blocked';

export function verdictOn({ entries }: Report): Verdict {
  const has = (rank: string): boolean => entries.some(({ topic }) => TOPICS[topic].rank === rank);
  if (entries.length === 0) return 'unchanged';
  return has('blocker') ? 'blocked' : has('risk') ? 'risky' : 'routine';
}
