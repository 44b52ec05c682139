import { coerce, lt } from 'semver';

/** What a reader could miss in the step between two versions or tags. */
export function noteOnStep(before: string, after: string): string | undefined {
  const [old, now] = [before, after].map((version) => (/^v?\d+\.\d/.test(version) ? coerce(version) : null));
  if (!old || !now) return undefined;
  return lt(now, old) ? 'DOWNGRADE' : now.major > old.major ? 'MAJOR' : undefined;
}
