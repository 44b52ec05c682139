// Everything in an app that can have a newer version.

import { RunError, type Place } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { placeOf } from '../../constructs/call-sites';
import { pickCluster, programOf } from '../../constructs/collect';
import { declarationOf, workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { walkTree } from '../../constructs/tree';
import type { Resource } from '../../model/object';
import { isChart, isFile, type Remote } from '../../model/pins';
import type { DeclaredCluster } from '../../model/program';
import { CHART_NAME, CHART_REPO, CHART_VERSION } from '../../model/release';
import { readPins } from '../../sources/lock/lock-file';
import { remotesOf } from '../../synth/sources';
import { text } from '../diff/report/select';
import { sourcesOf } from '../diff/report/sources';

/** One use of a chart, a URL, a remote base or Argo CD's image. */
export interface Dependency {
  /** A chart's name, a URL, or `Argo CD`. */
  readonly name: string;
  /** As it is written. A URL has none. */
  readonly version?: string;
  readonly cluster?: string;
  /** The construct's path. */
  readonly subject: string;
  readonly locate: () => Place | undefined;
  readonly source: Source;
}

export type Source =
  /** Argo CD fetches a chart that is not `isPinned` itself. */
  | { readonly remote: Remote; readonly isPinned: boolean; readonly image?: undefined }
  | { readonly image: string; readonly remote?: undefined; readonly isPinned?: undefined };

/** In the same order on every run of the same program. Nothing is rendered. */
export function dependenciesOf(app: GitOpsApp): Dependency[] {
  const program = { ...programOf(app), trialPins: readPins(workspaceOf(app)) };
  const pinnedAndCharts = program.clusters.flatMap((cluster) =>
    [
      ...remotesOf({ ...program, clusters: [cluster] }).map(({ remote, subject, locate }) => ({
        ...named(remote),
        subject,
        locate,
        source: { remote, isPinned: true },
      })),
      ...cluster.units.flatMap(({ name, resources }) =>
        resources.flatMap((resource) => chartsOf(resource, pathIn(cluster, name))),
      ),
    ].map((dependency) => ({ ...dependency, cluster: cluster.settings.name })),
  );
  return [...pinnedAndCharts, ...installsOf(app)];
}

/** Those of one cluster, or of all, that go by one of these names, or all. */
export function chosen(
  app: GitOpsApp,
  all: readonly Dependency[],
  names: readonly string[],
  cluster?: string,
): Dependency[] {
  if (cluster !== undefined) pickCluster(app, cluster);
  const within = all.filter((dependency) => cluster === undefined || dependency.cluster === cluster);
  const known = [...new Set(within.flatMap(namesOf))];
  const unknown = names.filter((name) => !known.includes(name));
  if (unknown.length === 0)
    return within.filter(
      (dependency) => names.length === 0 || namesOf(dependency).some((name) => names.includes(name)),
    );
  throw new RunError(
    unknown.map((name) => ({
      message: `nothing that can be updated is named ${name}`,
      fix: known.length > 0 ? suggest(name, known) : 'main.ts takes nothing from a repository or URL',
    })),
  );
}

function namesOf({ name, subject, cluster }: Dependency): string[] {
  return [name, subject, cluster === undefined ? subject : subject.slice(cluster.length + 1)];
}

function named(remote: Remote): Pick<Dependency, 'name' | 'version'> {
  if (isChart(remote)) return { name: remote.name, version: remote.version };
  return { name: isFile(remote) ? remote.url : `${remote.repo}?ref=${remote.ref}` };
}

/** Argo CD's own version, unless only its chart knows that. */
function installsOf(app: GitOpsApp): Dependency[] {
  return walkTree(app).charts.flatMap(({ chart, cluster }) => {
    const image = declarationOf(chart).install?.image;
    const use = { cluster: cluster?.node.id, subject: chart.node.path, locate: () => placeOf(chart) };
    return image ? { ...use, name: 'Argo CD', version: image.version, source: { image: image.repository } } : [];
  });
}

function pathIn({ settings }: DeclaredCluster, id: string): string {
  return settings.name === undefined ? id : `${settings.name}/${id}`;
}

/** The charts that an Application has Argo CD render. */
function chartsOf({ object, locate }: Resource, subject: string): Dependency[] {
  return sourcesOf(object).flatMap((source) => {
    const [url = '', name = '', version = ''] = ['repoURL', 'chart', 'targetRevision'].map((key) => text(source, key));
    // Argo CD takes a Helm repository without a scheme for OCI.
    const repo = url.includes('://') ? url : `oci://${url}`;
    if (!CHART_REPO.test(repo) || !CHART_NAME.test(name) || !CHART_VERSION.test(version)) return [];
    return [{ name, version, subject, locate, source: { remote: { repo, name, version }, isPinned: false } }];
  });
}
