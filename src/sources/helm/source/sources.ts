// From a release's `chart` to a digest, and to the chart itself when it has to be rendered.

import { resolve } from 'node:path';
import { groupBy } from '../../../base/data';
import { InputError, withContext } from '../../../base/errors/finding';
import { remember } from '../../../base/remember';
import { withThreads } from '../../../base/threads';
import type { Workspace } from '../../../base/workspace';
import { pinKey, type ChartPin, type Wanted } from '../../../model/pins';
import type { RemoteChart, ReleaseRequest } from '../../../model/release';
import type { Lock } from '../../lock/lock';
import { LOCK_FILE } from '../../lock/lock-file';
import { readStored, store } from '../../lock/store';
import { digestOf, isFolder, readArchive, type ChartContent } from '../chart/files';
import { readLocalChart } from './dependencies';
import { downloadTask, type Download } from './download';

/** A chart from a repository, and who asks for it. */
export type RemoteRelease = Pick<ReleaseRequest, 'subject' | 'locate'> & { readonly chart: RemoteChart };

/** A chart on disk, and the dependencies that it lacks, by the path that each archive is to have. */
interface Local {
  readonly content: ChartContent;
  readonly remotes: ReadonlyMap<string, RemoteChart>;
}

export class ChartSources {
  private readonly workspace: Workspace;
  private readonly locals = new Map<string, Local>();
  private readonly digests = new Map<Local, string>();
  private readonly contents = new Map<Local, ChartContent>();
  private readonly archives = new Map<string, Uint8Array>();

  /** Pins each remote chart and dependency that the lock file lacks. */
  constructor(
    private readonly lock: Lock,
    releases: readonly ReleaseRequest[],
  ) {
    this.workspace = lock.workspace;
    lock.pin(
      this.remotesOf(releases).map((release) => ({ ...release, remote: release.chart })),
      (unpinned) => this.download(unpinned).map((fetched, index) => pinOf(unpinned[index].chart, fetched)),
    );
  }

  /** It needs no download. */
  digestOf(release: ReleaseRequest): string {
    const { chart } = release;
    if (!('path' in chart)) return this.lock.pinOf(chart).digest;
    const local = this.localOf(chart.path, release);
    return remember(this.digests, local, () =>
      digestOf(completed(local, (remote) => Buffer.from(this.lock.pinOf(remote).digest))),
    );
  }

  locationsOf(releases: readonly ReleaseRequest[]): ChartContent[] {
    this.fetchArchives(this.remotesOf(releases));
    const archiveOf = (chart: RemoteChart): Buffer => this.archives.get(this.lock.pinOf(chart).digest) as Buffer;
    return releases.map((release) => {
      if (!('path' in release.chart)) return archiveOf(release.chart);
      const local = this.localOf(release.chart.path, release);
      return remember(this.contents, local, () => completed(local, archiveOf));
    });
  }

  private remotesOf(releases: readonly ReleaseRequest[]): (RemoteRelease & Pick<Wanted, 'values'>)[] {
    return releases.flatMap((release) => {
      const { chart, subject, locate } = release;
      if (!('path' in chart)) return [{ chart, subject, locate, values: [release.user.values, release.ownValues] }];
      const remotes = [...this.localOf(chart.path, release).remotes.values()];
      return remotes.map((remote) => ({ chart: remote, subject, locate }));
    });
  }

  private localOf(given: string, { subject, locate }: ReleaseRequest): Local {
    const path = resolve(this.workspace.rootDir, given);
    const read = (): Local => {
      if (!isFolder(path)) return { content: readArchive(path), remotes: new Map() };
      const { files, remotes } = readLocalChart(path, this.workspace);
      return { content: files, remotes };
    };
    return remember(this.locals, path, () => withContext(subject, locate, read));
  }

  /** Downloads what is not stored, and refuses an archive that is not the pinned one. */
  private fetchArchives(releases: readonly RemoteRelease[]): void {
    const distinct = [...groupBy(releases, ({ chart }) => pinKey(chart)).values()].map(([first]) => first);
    const missing = distinct.filter(({ chart }) => {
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
      const message =
        `${chart.name} ${resolved} from ${chart.repo} has the digest ${fetched[index].digest}, ` +
        `but ${LOCK_FILE} pins ${digest}`;
      return [
        {
          subject,
          place: locate(),
          message,
          fix:
            'the archive was replaced or tampered with. If you trust the new one: ' +
            `argosmith update ${chart.name} --accept-digest`,
        },
      ];
    });
    if (changed.length > 0) throw new InputError(changed);
  }

  private download(releases: readonly RemoteRelease[]): Download[] {
    const downloads = downloadCharts(this.workspace, releases);
    for (const { digest, archive } of downloads) this.archives.set(digest, archive);
    return downloads;
  }
}

function completed({ content, remotes }: Local, archiveOf: (chart: RemoteChart) => Buffer): ChartContent {
  if (ArrayBuffer.isView(content)) return content;
  return new Map([...content, ...[...remotes].map(([file, chart]) => [file, archiveOf(chart)] as const)]);
}

export function downloadCharts(workspace: Workspace, releases: readonly RemoteRelease[]): Download[] {
  const charts = releases.map(({ chart }) => chart);
  const say = (line: string): boolean => process.stderr.write(`${line}\n`);
  for (const { name, version, repo } of charts) say(`downloading ${name} ${version} from ${repo}`);
  const results = withThreads((threads) =>
    threads.mapWithProgress(downloadTask, charts, (unfinished, seconds) => {
      for (const index of unfinished)
        say(`still downloading ${charts[index].name} ${charts[index].version} (${seconds} s)`);
    }),
  );
  return releases.map(({ chart, subject, locate }, index) => {
    const download = withContext(subject, locate, results[index]);
    say(`downloaded ${chart.name} ${download.version} (${Math.ceil(download.archive.length / 1024)} KiB)`);
    store(workspace, 'charts', download.digest, download.archive);
    return download;
  });
}

export function pinOf(chart: RemoteChart, { version, digest }: Download): ChartPin {
  return { ...chart, resolved: version, digest };
}
