// From a release's `chart` to a digest, and to the chart itself when it has to be rendered.

import { resolve } from 'node:path';
import { groupBy } from '../../../base/data';
import { InputError, withContext, type Finding } from '../../../base/errors/finding';
import { withProjectLock } from '../../../base/lock';
import { remember } from '../../../base/remember';
import type { Workspace } from '../../../base/workspace';
import type { RemoteChart, ReleaseRequest } from '../../../model/release';
import { chartDigest, type ChartLocation } from '../chart/files';
import { runForEach } from '../work';
import { storeArchive, storedArchive } from './archives';
import { download, type Download } from './download';
import { LOCK_FILE, lockPath, pinKey, readPins, writePins, type Pin, type Pins } from './lock-file';

export type RemoteRelease = ReleaseRequest & { readonly chart: RemoteChart };

/** Pins that stand in for a workspace's lock file, which is then neither read nor written. `argosmith update` tries new ones this way. */
export const trialPins = new WeakMap<Workspace, Pins>();

export class ChartSources {
  private readonly locked: Pins;
  private readonly used = new Map<string, Pin>();
  private readonly localDigests = new Map<string, string>();
  private readonly archives = new Map<string, Uint8Array>();

  /** Pins each remote chart that the lock file lacks. */
  constructor(
    private readonly workspace: Workspace,
    releases: readonly ReleaseRequest[],
  ) {
    this.locked = trialPins.get(workspace) ?? readPins(workspace);
    const remotes = distinctRemotes(releases);
    const unpinned = remotes.filter(({ chart }) => !this.locked.has(pinKey(chart)));
    if (workspace.readOnly && unpinned.length > 0) {
      throw new InputError(
        unpinned.map(({ subject, chart, locate }) => ({
          subject,
          place: locate(),
          message: `${LOCK_FILE} has no pin for ${chart.name} ${chart.version}`,
          fix: SYNTH_AND_COMMIT,
        })),
      );
    }
    const added = new Map(
      this.download(unpinned).map((fetched, index) => [unpinned[index], pinOf(unpinned[index].chart, fetched)]),
    );
    for (const release of remotes)
      this.used.set(pinKey(release.chart), added.get(release) ?? (this.locked.get(pinKey(release.chart)) as Pin));
    if (added.size > 0) this.save((pins) => new Map([...pins, ...this.used]));
  }

  digestOf({ chart, subject, locate }: ReleaseRequest): string {
    if (!('path' in chart)) return this.pinFor(chart).digest;
    const path = resolve(this.workspace.rootDir, chart.path);
    return remember(this.localDigests, path, () => withContext(subject, locate, () => chartDigest(path)));
  }

  /** Downloads what is not stored, and refuses an archive that is not the pinned one. */
  locationsOf(releases: readonly ReleaseRequest[]): ChartLocation[] {
    const missing = distinctRemotes(releases).filter(({ chart }) => {
      const { digest } = this.pinFor(chart);
      const archive = this.archives.get(digest) ?? storedArchive(this.workspace, digest);
      return !(archive && this.archives.set(digest, archive));
    });
    const fetched = this.download(
      missing.map((release) => ({
        ...release,
        chart: { ...release.chart, version: this.pinFor(release.chart).resolved },
      })),
    );
    const changed = missing.flatMap(({ subject, chart, locate }, index) => {
      const { digest, resolved } = this.pinFor(chart);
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
        : (this.archives.get(this.pinFor(chart).digest) as Uint8Array),
    );
  }

  /** Removes the pins that no release uses. Call it only with the releases of the whole app. */
  dropUnusedPins(): Finding[] {
    const unused = [...this.locked].filter(([key]) => !this.used.has(key));
    if (unused.length > 0 && !this.workspace.readOnly)
      this.save((pins) => new Map([...pins].filter(([key]) => this.used.has(key))));
    const place = { file: lockPath(this.workspace) };
    return (this.workspace.readOnly ? unused : []).map(([, pin]) => ({
      severity: 'error',
      place,
      message: `no release uses the pin of ${pin.name} ${pin.version}`,
      fix: SYNTH_AND_COMMIT,
    }));
  }

  private pinFor(chart: RemoteChart): Pin {
    return this.used.get(pinKey(chart)) as Pin;
  }

  private download(releases: readonly RemoteRelease[]): Download[] {
    const downloads = downloadCharts(this.workspace, releases);
    for (const { digest, archive } of downloads) this.archives.set(digest, archive);
    return downloads;
  }

  /** It starts from the file as it is now, since another synth may have added to it. */
  private save(change: (pins: Pins) => Pins): void {
    if (!trialPins.has(this.workspace))
      withProjectLock(this.workspace, () => writePins(this.workspace, change(readPins(this.workspace))));
  }
}

const SYNTH_AND_COMMIT = `run argosmith synth and commit ${LOCK_FILE}`;

/** One release for each remote chart and version. */
export function distinctRemotes(releases: readonly ReleaseRequest[]): RemoteRelease[] {
  const remotes = releases.filter((release): release is RemoteRelease => !('path' in release.chart));
  return [...groupBy(remotes, ({ chart }) => pinKey(chart)).values()].map(([first]) => first);
}

export function downloadCharts(workspace: Workspace, releases: readonly RemoteRelease[]): Download[] {
  const downloads = runForEach(
    releases.map((release) => ({ release })),
    ({ release }) => download(release.chart),
  );
  for (const fetched of downloads) storeArchive(workspace, fetched);
  return downloads;
}

export function pinOf(chart: RemoteChart, { version, digest }: Download): Pin {
  return { ...chart, resolved: version, digest };
}
