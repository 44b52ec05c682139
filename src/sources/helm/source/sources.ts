// From a release's `chart` to a digest, and to the chart itself when it has to be rendered.

import { resolve } from 'node:path';
import { groupBy } from '../../../base/data';
import { InputError, withContext } from '../../../base/errors/finding';
import { remember } from '../../../base/remember';
import type { Workspace } from '../../../base/workspace';
import { pinKey, type ChartPin } from '../../../model/pins';
import type { RemoteChart, ReleaseRequest } from '../../../model/release';
import type { Lock } from '../../lock/lock';
import { LOCK_FILE } from '../../lock/lock-file';
import { readStored, store } from '../../lock/store';
import { chartDigest, type ChartLocation } from '../chart/files';
import { runForEach } from '../work';
import { download, type Download } from './download';

export type RemoteRelease = ReleaseRequest & { readonly chart: RemoteChart };

export class ChartSources {
  private readonly workspace: Workspace;
  private readonly localDigests = new Map<string, string>();
  private readonly archives = new Map<string, Uint8Array>();

  /** Pins each remote chart that the lock file lacks. */
  constructor(
    private readonly lock: Lock,
    releases: readonly ReleaseRequest[],
  ) {
    this.workspace = lock.workspace;
    lock.pin(
      releases.filter(isRemote).map((release) => ({ ...release, remote: release.chart })),
      (unpinned) => this.download(unpinned).map((fetched, index) => pinOf(unpinned[index].chart, fetched)),
    );
  }

  digestOf({ chart, subject, locate }: ReleaseRequest): string {
    if (!('path' in chart)) return this.lock.pinOf(chart).digest;
    const path = resolve(this.workspace.rootDir, chart.path);
    return remember(this.localDigests, path, () => withContext(subject, locate, () => chartDigest(path)));
  }

  /** Downloads what is not stored, and refuses an archive that is not the pinned one. */
  locationsOf(releases: readonly ReleaseRequest[]): ChartLocation[] {
    const missing = distinctRemotes(releases).filter(({ chart }) => {
      const { digest } = this.lock.pinOf(chart);
      const archive = this.archives.get(digest) ?? readStored(this.workspace, 'charts', digest);
      return !(archive && this.archives.set(digest, archive));
    });
    const fetched = this.download(
      missing.map((release) => ({
        ...release,
        chart: { ...release.chart, version: this.lock.pinOf(release.chart).resolved },
      })),
    );
    const changed = missing.flatMap(({ subject, chart, locate }, index) => {
      const { digest, resolved } = this.lock.pinOf(chart);
      if (fetched[index].digest === digest) return [];
      const message = `${chart.name} ${resolved} from ${chart.repo} has the digest ${fetched[index].digest}, but ${LOCK_FILE} pins ${digest}`;
      return [
        {
          subject,
          place: locate(),
          message,
          fix: `the archive was replaced or tampered with. If you trust the new one: argosmith update ${chart.name} --accept-digest`,
        },
      ];
    });
    if (changed.length > 0) throw new InputError(changed);
    return releases.map(({ chart }) =>
      'path' in chart
        ? resolve(this.workspace.rootDir, chart.path)
        : (this.archives.get(this.lock.pinOf(chart).digest) as Uint8Array),
    );
  }

  private download(releases: readonly RemoteRelease[]): Download[] {
    const downloads = downloadCharts(this.workspace, releases);
    for (const { digest, archive } of downloads) this.archives.set(digest, archive);
    return downloads;
  }
}

function isRemote(release: ReleaseRequest): release is RemoteRelease {
  return !('path' in release.chart);
}

/** One release for each remote chart and version. */
export function distinctRemotes(releases: readonly ReleaseRequest[]): RemoteRelease[] {
  return [...groupBy(releases.filter(isRemote), ({ chart }) => pinKey(chart)).values()].map(([first]) => first);
}

export function downloadCharts(workspace: Workspace, releases: readonly RemoteRelease[]): Download[] {
  const downloads = runForEach(
    releases.map((release) => ({ release })),
    ({ release }) => download(release.chart),
  );
  for (const { digest, archive } of downloads) store(workspace, 'charts', digest, archive);
  return downloads;
}

export function pinOf(chart: RemoteChart, { version, digest }: Download): ChartPin {
  return { ...chart, resolved: version, digest };
}
