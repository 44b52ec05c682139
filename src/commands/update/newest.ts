// What repositories, URLs and registries have now.

import { gt, major, minor, prerelease, rcompare, valid } from 'semver';
import { ArgosmithError, messageOf, withContext, type Finding } from '../../base/errors/finding';
import type { Workspace } from '../../base/workspace';
import { isBase, isChart, isFile, pinKey, type ChartPin, type Pin, type Wanted } from '../../model/pins';
import { ARGOCD_PATCHED } from '../../model/versions';
import { downloadCharts, pinOf } from '../../sources/helm/source/sources';
import { latestBasePin } from '../../sources/kustomize/repositories';
import { distinct } from '../../sources/lock/lock';
import { downloadFiles } from '../../sources/lock/remote-files';
import type { Dependency } from './dependencies';

/** Asks for each thing once. One that cannot be had is a finding, and keeps no other from being asked for. */
export class Newest {
  readonly findings: Finding[] = [];
  private readonly pins = new Map<string, Pin | undefined>();
  private readonly tags = new Map<string, readonly string[]>();

  constructor(private readonly workspace: Workspace) {}

  /** Looks up what each of these would be pinned at now. */
  fetchPins(dependencies: readonly Dependency[]): void {
    const wanted = dependencies.flatMap(({ source: { remote }, subject, locate }) =>
      remote ? { remote, subject, locate } : [],
    );
    const missing = distinct(wanted).filter(({ remote }) => !this.pins.has(pinKey(remote)));
    try {
      for (const pin of this.resolve(missing)) this.pins.set(pinKey(pin), pin);
    } catch (error) {
      if (!(error instanceof ArgosmithError)) throw error;
      const failed = missing.filter(({ subject }) => error.findings.some((finding) => finding.subject === subject));
      for (const { remote } of failed.length > 0 ? failed : missing) this.pins.set(pinKey(remote), undefined);
      this.findings.push(...error.findings);
      this.fetchPins(dependencies);
    }
  }

  /** Looks up the latest version of each chart, whatever its range, and Argo CD's releases. */
  async fetchVersions(dependencies: readonly Dependency[]): Promise<void> {
    this.fetchPins(dependencies.flatMap((dependency) => inAnyVersion(dependency) ?? []));
    for (const { source, subject, locate } of dependencies) {
      if (source.image === undefined || this.tags.has(source.image)) continue;
      const { tagsOf } = await import('./registry');
      const tags = await tagsOf(source.image).catch((error: Error) => {
        const message = `the tags of ${source.image} cannot be listed (${messageOf(error.cause ?? error)})`;
        const fix = 'only the releases that this argosmith knows count; check the network and HTTPS_PROXY';
        this.findings.push({ severity: 'warning', subject, place: locate(), message, fix });
        return ARGOCD_PATCHED;
      });
      this.tags.set(source.image, tags);
    }
  }

  pinOf({ source: { remote } }: Dependency): Pin | undefined {
    return remote && this.pins.get(pinKey(remote));
  }

  /** A chart's latest release, or the latest patch of Argo CD's minor version, if that is newer than `current`. */
  newerThan(dependency: Dependency, current: string): string | undefined {
    const { image } = dependency.source;
    const open = inAnyVersion(dependency);
    const versions = open
      ? [(this.pinOf(open) as ChartPin | undefined)?.resolved ?? '']
      : (this.tags.get(image ?? '') ?? []);
    if (!valid(current)) return undefined;
    return versions
      .filter((version) => valid(version) && !prerelease(version) && gt(version, current))
      .filter((version) => open || (major(version) === major(current) && minor(version) === minor(current)))
      .sort(rcompare)[0];
  }

  private resolve(wanted: readonly Wanted[]): Pin[] {
    const { workspace } = this;
    const charts = wanted.flatMap(({ remote, ...rest }) => (isChart(remote) ? { ...rest, chart: remote } : []));
    const files = wanted.flatMap(({ remote, ...rest }) => (isFile(remote) ? { ...rest, remote } : []));
    return [
      ...downloadCharts(workspace, charts).map((download, index) => pinOf(charts[index].chart, download)),
      ...downloadFiles(workspace, files).map(({ pin }) => pin),
      ...wanted.flatMap(({ remote, subject, locate }) =>
        isBase(remote) ? withContext(subject, locate, () => latestBasePin(workspace, remote)) : [],
      ),
    ];
  }
}

export function isExact(version: string | undefined): version is string {
  return valid(version) !== null;
}

function inAnyVersion(dependency: Dependency): Dependency | undefined {
  const { remote } = dependency.source;
  if (!remote || !isChart(remote)) return undefined;
  return { ...dependency, source: { remote: { ...remote, version: '*' }, isPinned: false } };
}
