// Files that git does not have. They may feed a Secret, and nothing else.

import { relative } from 'node:path';
import { deepMerge, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { gitStatusOf, isInRepository } from '../../base/git';
import type { Workspace } from '../../base/workspace';
import type { Spot } from './spots';

/** Marks a generated object that holds text of such a file. The mark never reaches the output. */
export const PRIVATE_MARK = 'argosmith/private';

/** The hash in a generated name would be committed wherever the name is used, and lets a guess be tested. */
export function markGenerator(generator: Data, makesSecret: boolean, file: Spot, workspace: Workspace): void {
  const status = file.isLocal ? gitStatusOf(workspace, file.name) : 'taken';
  if (status === 'ignored' || (makesSecret && status === 'outside' && isInRepository(workspace))) {
    const options = { disableNameSuffixHash: true, annotations: { [PRIVATE_MARK]: 'true' } };
    generator.options = deepMerge(generator.options as Data, options);
  }
}

/** For a patch or the like, of which there is no telling where its text ends up. */
export function refuseIgnored({ isLocal, name }: Spot, workspace: Workspace): void {
  if (isLocal && gitStatusOf(workspace, name) === 'ignored')
    throw new InputError({
      message: `git ignores ${relative('.', name)}, but what it does would be committed`,
      fix: 'have git take it, and keep its secrets in an ignored file of a secretGenerator',
    });
}
