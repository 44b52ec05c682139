// From the changes in one cluster to what a reader is told.

import { describe, isCrd } from '../../../model/object';
import { fateOf } from '../format';
import type { ObjectChange } from '../objects';
import { crdEntries } from './crds';
import { newExposure } from './exposure';
import { imageEntries, isImageChange } from './images';
import type { Entry, Topic } from './model';
import { newPrivileges } from './privileges';
import { repeatsIn } from './repeats';
import { restartEntries } from './restarts';
import { chartVersionEntries, unseenEntries } from './sources';

/** What differs, and what follows from it once it is applied. */
export function entriesOf(changes: readonly ObjectChange[]): Entry[] {
  const allowed = changes.map((change) => ({ ...change, fields: change.fields.filter(({ immutable }) => !immutable) }));
  return [
    ...changes.flatMap(({ object, fields }): Entry[] => {
      const refused = fields.filter(({ immutable }) => immutable);
      const note = [...new Set(refused.flatMap(({ reason }) => reason ?? []))].join('; ') || undefined;
      return refused.length > 0
        ? [{ topic: 'immutable', type: 'changed', subject: describe(object), note, fields: refused }]
        : [];
    }),
    ...changes
      .filter(({ object, isReplaced }) => isReplaced && object.kind !== 'Job')
      .map(({ object }): Entry => ({
        topic: 'deleted',
        type: 'changed',
        subject: describe(object),
        note: 'and made anew (Force=true)',
      })),
    ...restartEntries(changes),
    ...gains('privilege', changes, ({ type, before, object }) =>
      type === 'removed' ? [] : newPrivileges(before, object),
    ),
    ...gains('exposure', changes, newExposure),
    ...changes.flatMap(unseenEntries),
    ...differencesOf(allowed),
  ];
}

/** What differs, and no more. Each changed field is in one entry. */
export function differencesOf(changes: readonly ObjectChange[]): Entry[] {
  const withoutImages = changes.map((change) => ({
    ...change,
    fields: isCrd(change.object) ? change.fields : change.fields.filter((field) => !isImageChange(field)),
  }));
  // The same edit in the schemas of several CRDs concerns the users of each.
  const repeats = repeatsIn(
    withoutImages.map((change) => ({
      ...change,
      fields: change.fields.filter(({ path }) => !isCrd(change.object) || path[0] !== 'spec'),
    })),
  );
  const rest = withoutImages.flatMap((change): Entry[] => {
    const { type, object, pruned } = change;
    const subject = describe(object);
    if (type !== 'changed')
      return [
        {
          topic: pruned ? 'deleted' : 'object',
          type,
          subject,
          note: pruned === undefined ? undefined : fateOf(pruned),
        },
      ];
    const fields = change.fields.filter((field) => !repeats.covered.has(field));
    if (isCrd(object)) return crdEntries({ ...change, fields });
    return fields.length > 0 ? [{ topic: 'object', type, subject, fields }] : [];
  });
  return [...changes.flatMap(chartVersionEntries), ...imageEntries(changes), ...repeats.entries, ...rest];
}

function gains(topic: Topic, changes: readonly ObjectChange[], linesOf: (change: ObjectChange) => string[]): Entry[] {
  return changes.flatMap((change) => {
    const details = linesOf(change).map((line) => `+ ${line}`);
    return details.length > 0 ? [{ topic, type: change.type, subject: describe(change.object), details }] : [];
  });
}
