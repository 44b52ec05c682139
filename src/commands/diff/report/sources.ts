// Applications that have Argo CD render something of others, whose objects no report can show.

import { isApplication } from '../../../layout/applications';
import { describe } from '../../../model/object';
import type { ObjectChange } from '../objects';
import type { Entry } from './model';
import { select, text } from './select';
import { noteOnStep } from './steps';

export function chartVersionEntries({ before, object }: ObjectChange): Entry[] {
  return sourcesOf(object).flatMap((source): Entry[] => {
    const chart = text(source, 'chart');
    const earlier = before && sourcesOf(before).find((other) => text(other, 'chart') === chart);
    const [old, now] = [earlier, source].map((side) => text(side, 'targetRevision'));
    if (!chart || !old || !now || old === now) return [];
    return [{ topic: 'version', type: 'changed', subject: chart, before: old, after: now, note: noteOnStep(old, now) }];
  });
}

/** A change to a chart's version or values, or to the revision of a repository. */
export function unseenEntries({ object, fields }: ObjectChange): Entry[] {
  const hasChart = sourcesOf(object).some((source) => text(source, 'chart'));
  const inSources = fields.filter(({ path }) => path[1] === 'source' || path[1] === 'sources');
  const isUnseen = isApplication(object) && inSources.some(({ path }) => hasChart || path.at(-1) === 'targetRevision');
  return isUnseen ? [{ topic: 'unseen', type: 'changed', subject: describe(object) }] : [];
}

/** Of an Application. Any other object has none. */
export function sourcesOf(object: ObjectChange['object']): unknown[] {
  return isApplication(object) ? [...select(object, 'spec.source'), ...select(object, 'spec.sources')] : [];
}
