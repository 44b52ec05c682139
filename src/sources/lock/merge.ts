// A lock file that git could not merge.

import { groupBy } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { contentOf, describeRemote, pinKey, type Pin, type Pins } from '../../model/pins';

const CONFLICT = /^<{7}(?: .*)?\r?\n([^]*?)(?:^\|{7}(?: .*)?\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;

/** The text as each side has it, or only itself if it holds no conflict. */
export function sidesOf(text: string): string[] {
  const ours = text.replace(CONFLICT, '$1');
  return ours === text ? [text] : [ours, text.replace(CONFLICT, '$2')];
}

/** Keeps every pin. Of two for one thing, it takes the one that was moved or, if both were, the later chart. */
export function mergePins(pins: readonly Pin[], ancestor: Pins, file: string): Pins {
  const settle = (a: Pin, b: Pin): Pin => {
    if (contentOf(a) === contentOf(b)) return a;
    const before = ancestor.get(pinKey(a));
    const moved = [a, b].filter((pin) => !before || contentOf(pin) !== contentOf(before));
    const winner = moved.length === 1 ? moved[0] : laterChart(a, b);
    if (winner) return winner;
    throw new InputError({
      place: { file },
      message: `${describeRemote(a)} is pinned both to ${contentOf(a)} and to ${contentOf(b)}`,
      fix: 'delete the entry that you do not want, and run again',
    });
  };
  return new Map([...groupBy(pins, pinKey)].map(([key, rivals]) => [key, rivals.reduce(settle)]));
}

function laterChart(a: Pin, b: Pin): Pin | undefined {
  if (!('resolved' in a && 'resolved' in b)) return undefined;
  const { compare, valid } = require('semver') as typeof import('semver');
  const order = valid(a.resolved) && valid(b.resolved) ? compare(a.resolved, b.resolved) : 0;
  return order > 0 ? a : order < 0 ? b : undefined;
}
