import { closest } from '../../base/errors/suggest';
import { minorName, minorOf } from '../../model/versions';
import type { Field } from '../field';
import { commandLineOf, podsOf } from '../references/pods';
import type { Report, Rule } from '../rule';
import { programOf } from './applications';
import { imageOf } from './version';

/** What scripts/argocd-flags.mts writes. Versions are numbers, such as 211 for 2.11. */
interface FlagTable {
  readonly oldest: number;
  readonly newest: number;
  /** For each program, the first and the last version that has each flag. */
  readonly programs: Readonly<Record<string, Readonly<Record<string, readonly [number, number]>>>>;
}

/** Argo CD's programs exit at once on a flag that they do not know. */
export const argocdFlags: Rule = {
  name: 'argocd-flags',
  check(inventory, report) {
    for (const container of inventory.shared(podsOf).flatMap((pod) => pod.select('spec.containers[]'))) {
      const program = programOf(container);
      if (!program) continue;
      const version = minorOf(imageOf(container).tag);
      for (const word of commandLineOf(container)) checkFlag(word, program, version, report);
    }
  },
};

function checkFlag(word: Field, program: string, version: number, report: Report): void {
  const flag = /^--([^=\s]+)/.exec(word.text)?.[1];
  if (!flag) return;
  const { oldest, newest, programs } = require('#data/argocd-flags.json') as FlagTable;
  const flags = programs[program];
  if (Object.hasOwn(flags, flag)) {
    const [first, last] = flags[flag];
    if (version >= oldest && version < first)
      report(
        word,
        `is --${flag}, which ${program} has only from version ${minorName(first)} on`,
        'remove it, or upgrade Argo CD',
      );
    // A flag that upstream no longer lists may still be taken, and ignored.
    else if (version > last && last < newest)
      report(word, `is --${flag}, which ${program} dropped after version ${minorName(last)}`, 'remove it', 'warning');
    return;
  }
  const likely = closest(flag, Object.keys(flags));
  const fix = /^tls-(?:cert|key)/.test(flag)
    ? 'remove it; the server reads its certificate from the Secret argocd-server-tls'
    : likely
      ? `did you mean --${likely}?`
      : `remove it; \`${program} --help\` lists the flags`;
  report(
    word,
    `is --${flag}, which ${program} does not have`,
    fix,
    version >= oldest && version <= newest ? 'error' : 'warning',
  );
}
