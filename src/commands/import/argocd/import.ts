// `argosmith import argocd`

import type { Data } from '../../../base/data';
import { throwOnErrors } from '../../../base/errors/finding';
import { repositoryUrl } from '../../../constructs/props/common';
import { parseProps } from '../../../constructs/props/parse';
import { isCrd } from '../../../model/object';
import { apisOf } from '../../../sources/helm/capabilities';
import { apisOfKinds, apisThatMatter, liveClusterOf, type LiveCluster } from '../live';
import { ImportedProject, type ImportFlags } from '../project';
import { unlessEmpty } from '../statements';
import { objectsOf } from '../trial';
import { Checkout } from './checkout';
import { comparisonLines, unknownRelatives } from './compare';
import { Discovery, type Surroundings } from './discover';
import { handoverLines } from './handover';
import { readGiven, type Given } from './input';
import { fateOf, nameOf } from './model';
import { programOf } from './program';
import { outcomeLines } from './report';
import { settle } from './settle';

/** Writes the project into the working directory, which is in a checkout of the Applications' repository. */
export function importArgoCd(paths: readonly string[], flags: ImportFlags & { inCluster?: string }): void {
  if (flags.repo !== undefined) parseProps(repositoryUrl, flags.repo, '--repo');
  const given = readGiven(paths);
  const live = liveClusterOf(flags);
  const project = new ImportedProject(flags);
  const { scaffold, stash } = project;
  const checkout = new Checkout(
    scaffold.repository,
    given.map(({ object }) => object),
    flags.repo,
  );
  const { entries, namespace, clusterProps } = discover(given, { checkout, stash, inCluster: flags.inCluster }, live);
  if (live) throwOnErrors(unknownRelatives(entries, live.kubectl));

  const usual = scaffold.appProps(checkout.url, project.recipients);
  const repo = { ...usual.repo, revision: checkout.revision === 'HEAD' ? undefined : checkout.revision };
  const appProps = { ...usual, repo, ...clusterProps };
  const settled = settle({ entries, namespace, repoUrl: checkout.url, appProps, waive: [] }, { checkout, stash });
  const mainTs = programOf(settled.draft);
  stash.keepOnly((expression) => mainTs.includes(expression.text));
  const privateFiles = given.flatMap(({ file }) => (file && !checkout.tracks(file) ? file : []));
  project.write({ mainTs, repo: checkout.url, privateFiles: [...new Set(privateFiles)] });

  const [cluster] = settled.rendering?.clusters ?? [];
  project.finish(outcomeLines(entries, settled, stash.entries.size), [], () => {
    if (!cluster) return [];
    const hasSecretFiles = cluster.files.some(({ form }) => form === 'local');
    return [
      ...(live ? comparisonLines(cluster, entries, live.kubectl) : [NOT_COMPARED]),
      ...handoverLines({
        entries,
        outdir: scaffold.outdir,
        flags: live?.kubectl.flags ?? [],
        hasSecretFiles,
      }),
    ];
  });
  throwOnErrors(settled.errors);
}

const NOT_COMPARED = 'not compared with a cluster: before step 2, import again with --force and --context NAME';

/**
 * Argo CD renders each chart for the APIs of the cluster. Without one to ask, those are taken to be what the
 * Applications install, use and turn on, which shows only once they have been rendered. A wrong guess then fails a
 * sync, where the opposite guess would prune an object.
 */
function discover(
  given: readonly Given[],
  around: Omit<Surroundings, 'clusterProps'>,
  live: LiveCluster | undefined,
): Pick<Discovery, 'entries' | 'namespace'> & { clusterProps: Data } {
  const kubernetesVersion = live?.kubernetesVersion;
  const roots = given.map(({ object, file }) => ({
    object,
    isCommitted: file !== undefined && around.checkout.tracks(file),
  }));
  const discoverWith = (apiVersions: readonly string[]): Discovery =>
    new Discovery(roots, { ...around, clusterProps: { kubernetesVersion, apiVersions } });
  const guessApis = ({ entries, missedApis }: Discovery): string[] => {
    const objects = entries.flatMap((entry) => entry.objects);
    return [...new Set([...apisOfKinds(objects), ...objects.filter(isCrd).flatMap(apisOf), ...missedApis])];
  };

  const apis = live?.apis ?? guessApis(discoverWith([]));
  const discovery = discoverWith(apis);
  const converted = discovery.entries.filter((entry) => fateOf(entry) === 'converted');
  const asked = converted.flatMap((entry) =>
    entry.pieces
      .filter(({ className }) => className !== 'Manifests')
      .flatMap((piece) =>
        apisThatMatter(apis, (apiVersions) =>
          objectsOf(nameOf(entry), { ...piece, removed: [] }, { kubernetesVersion, apiVersions }),
        ),
      ),
  );
  const { entries, namespace } = discovery;
  return { entries, namespace, clusterProps: { kubernetesVersion, apiVersions: unlessEmpty([...new Set(asked)]) } };
}
