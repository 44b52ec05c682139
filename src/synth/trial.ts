// `app.render()`

import { mapLeaves } from '../base/data';
import type { Finding } from '../base/errors/finding';
import type { AnyObject } from '../model/object';
import type { Program } from '../model/program';
import { readPins } from '../sources/lock/lock-file';
import { render } from './pipeline';

export interface Rendered {
  /** Every object, in the order of the files. */
  readonly objects: AnyObject[];
  /** The same objects, by the path of their file in the output folder. */
  readonly files: Record<string, AnyObject[]>;
  /** Warnings and notes. */
  readonly findings: Finding[];
}

/** The program's workspace is read-only. */
export function renderForTest(program: Program): Rendered {
  // What the lock file lacks is resolved in memory.
  const trialPins = readPins(program.workspace);
  const { files, findings } = render({ ...program, isTrial: true, trialPins }, { secrets: 'skip' });
  const entries = files
    .filter(({ resources }) => resources.length > 0)
    .map(
      ({ path, resources }) =>
        [path, resources.map(({ object }) => mapLeaves(object, (leaf) => leaf) as AnyObject)] as const,
    );
  return {
    objects: entries.flatMap(([, objects]) => objects),
    files: Object.fromEntries(entries),
    findings: [...findings],
  };
}
