// Local Secrets are compared by their records, which every clone has, and which hold a stamp in place of each value.

import { join } from 'node:path';
import { toYaml } from '../../base/yaml/write';
import { HEADER, type OutputFile } from '../../model/files';
import { LOCAL_SUFFIX, topLevelStem } from '../../model/paths';
import { RECORDS, readRecords, recordedSecret } from '../../secrets/record';
import type { Rendering } from '../../synth/rendering';
import { readCommit, type Snapshot } from '../cluster/snapshot';

/**
 * As files of the output folder: those of a commit or, without one, of the last synth, and those that main.ts gives.
 */
export function localSecrets(
  { workspace, secrets, scope }: Rendering,
  commit: string | undefined,
): { before: Snapshot; after: OutputFile[] } {
  const filesOf = (records: Snapshot = new Map()): OutputFile[] =>
    [...records].flatMap(([file, text]) => {
      const { cluster, form, object } = recordedSecret(text, file);
      const path = `${cluster === undefined ? '' : `${cluster}/`}${topLevelStem(object)}${LOCAL_SUFFIX}`;
      const resources = [{ object, locate: () => undefined }];
      return form === 'local' && path.startsWith(scope)
        ? { path, form, resources, content: HEADER + toYaml(object) }
        : [];
    });
  const earlier = commit ? readCommit(join(workspace.rootDir, RECORDS), commit, () => true) : readRecords(workspace);
  return {
    before: new Map(filesOf(earlier).map(({ path, content }) => [path, String(content)])),
    after: filesOf(secrets.records),
  };
}
