import { groupBy } from '../../base/data';
import { sizeOf } from '../../model/content';
import type { OutputFile } from '../../model/files';
import { groupKindOf, type Resource } from '../../model/object';
import { parseQuantity } from '../../model/quantity';
import { Field } from '../field';
import type { Report } from '../rule';
import { APPLICATION, settingsIn } from './applications';

const SETTING = 'reposerver.max.combined.directory.manifests.size';
const PARAMETERS = 'argocd-cmd-params-cm';
const DEFAULT_LIMIT = 10_000_000;

/** Argo CD refuses to read a folder whose manifests together pass a limit. It does not apply to a plugin's folder. */
export const argocdFolderSize = {
  name: 'argocd-folder-size',
  check(files: readonly OutputFile[], report: Report): void {
    const named = (name: string | undefined): Resource[] =>
      files.filter(({ resources }) => resources[0]?.object.metadata.name === name).map(({ resources }) => resources[0]);
    const setting = parseQuantity(settingsIn(named(PARAMETERS).map(Field.of), PARAMETERS)[0]?.entry(SETTING).value);
    const limit = Number.isNaN(setting) ? DEFAULT_LIMIT : setting;
    for (const [owner, owned] of groupBy(files, (file) => file.owner)) {
      // A character takes three bytes at most, and counting them all takes time.
      if (3 * owned.reduce((sum, { content }) => sum + (content?.length ?? 0), 0) <= limit) continue;
      const size = owned.reduce((sum, { content }) => sum + sizeOf(content ?? ''), 0);
      const application =
        limit > 0 && size > limit && named(owner).find(({ object }) => groupKindOf(object) === APPLICATION);
      if (!application || Field.of(application).get('spec.source.plugin').isSet) continue;
      report(
        Field.of(application),
        `follows ${size} bytes of manifests, and Argo CD reads at most ${limit}`,
        `split the chart, or raise ${SETTING} in Argo CD's configs.params`,
      );
    }
  },
};
