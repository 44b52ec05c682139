// What a program adds after its last `app.synth()` reaches no output.

import type { IConstruct } from 'constructs';
import type { Finding } from '../base/errors/finding';
import { placeOf } from './call-sites';
import { patchesOf } from './patches';

/** Notes what the app holds now. The result reports what has come since. */
export function watchForLateAdditions(app: IConstruct): () => Finding[] {
  const patchCounts = new Map(app.node.findAll().map((construct) => [construct, patchesOf(construct).length]));
  const lateIn = (construct: IConstruct): Pick<Finding, 'subject' | 'place' | 'message'>[] => {
    const patchCount = patchCounts.get(construct);
    if (patchCount === undefined)
      return [{ subject: construct.node.path, place: placeOf(construct), message: 'is made after app.synth()' }];
    const patches = patchesOf(construct)
      .slice(patchCount)
      .map(({ subject, locate }) => ({ subject, place: locate(), message: 'is changed after app.synth()' }));
    return [...patches, ...construct.node.children.flatMap(lateIn)];
  };
  return () =>
    lateIn(app).map(({ message, ...where }) => ({
      ...where,
      severity: 'error',
      message: `${message}, so the output lacks it`,
      fix: 'move app.synth() below it',
    }));
}
