import { groupBy } from '../../../base/data';
import { formatPlace } from '../../../base/errors/finding';
import { plural } from '../../../base/terminal';
import { visible } from '../../init/source';
import { fateOf, labelOf, nameOf, type Entry, type Fate } from './model';
import type { Settled } from './settle';

export function outcomeLines(entries: readonly Entry[], { allowed }: Settled, secretCount: number): string[] {
  const all = entries.filter(({ object }) => object.kind !== 'AppProject');
  const having = (fate: Fate): Entry[] => all.filter((entry) => fateOf(entry) === fate);
  const applications = all.filter(({ object }) => object.kind === 'Application');
  const taken = applications.filter((entry) => ['converted', 'dissolved'].includes(fateOf(entry)));
  const [children, own] = [true, false].map((isChild) =>
    having('left').filter((entry) => isUnderLasting(entry) === isChild),
  );
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${visible(line)}`)] : [];
  const withReason = (entry: Entry): string => `${labelOf(entry)}: ${entry.reason}`;
  return [
    `converted ${taken.length} of ${plural(applications.length, 'Application')}`,
    ...(secretCount > 0 ? [`${plural(secretCount, 'value')} went into the secret state`] : []),
    ...section('replaced by the Applications that they made:', having('dissolved').map(labelOf)),
    ...section('in main.ts as they are, for Argo CD to render:', having('kept').map(withReason)),
    ...section('not in main.ts, and running on as they are:', [
      ...own.map(withReason),
      ...[...groupBy(children, ({ parent }) => parent as Entry)].map(
        ([parent, group]) => `made by the ${labelOf(parent)}: ${group.map(nameOf).join(', ')}`,
      ),
    ]),
    ...section(
      'old faults, which main.ts allows by name:',
      [...allowed.keys()].map(({ place, subject, message, rule }) =>
        [place?.file.match(/\.(ya?ml|json)$/) && formatPlace(place), `${subject}: ${message}`, rule && `[${rule}]`]
          .filter(Boolean)
          .join('  '),
      ),
    ),
  ];
}

function isUnderLasting({ parent }: Entry): boolean {
  return parent !== undefined && ['kept', 'left'].includes(fateOf(parent));
}
