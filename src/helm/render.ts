import { spawnSync } from 'node:child_process';
import { RunError, type Finding } from '../errors/finding';
import { parseManifests } from '../kube/manifests';
import type { KubeObject, Resource } from '../kube/object';
import { SecretValue } from '../secrets/secret-value';
import { deepMerge, mapLeaves } from '../system/data';
import type { Workspace } from '../system/workspace';
import { toYaml } from '../yaml/write';
import type { ReleaseRequest } from './request';

/** The releases of one cluster, and what that cluster has besides them. */
export interface HelmTarget {
  readonly kubernetesVersion: string;
  readonly apiVersions: readonly string[];
  readonly crds: readonly KubeObject[];
  readonly releases: readonly ReleaseRequest[];
}

export interface HelmResult {
  readonly resources: ReadonlyMap<ReleaseRequest, Resource[]>;
  readonly findings: readonly Finding[];
  /** The fields of a release that differ from run to run, and that no patch has given a value. Takes its objects after all patches. */
  unpinned(release: ReleaseRequest, patched: readonly Resource[]): Finding[];
}

export function renderReleases(targets: readonly HelmTarget[], workspace: Workspace, _isWholeApp: boolean): HelmResult {
  const resources = new Map<ReleaseRequest, Resource[]>();
  for (const { kubernetesVersion, releases } of targets) {
    for (const release of releases) {
      if (!('path' in release.chart)) throw new RunError({ subject: release.subject, message: 'only a local chart can be rendered' });
      const input = toYaml(mapLeaves(deepMerge(release.user.values, release.ownValues), (leaf) => (leaf instanceof SecretValue ? String(leaf) : leaf)));
      const args = ['template', release.name, release.chart.path, '-n', release.namespace, '--include-crds', '--kube-version', kubernetesVersion, '-f', '-'];
      const helm = spawnSync('helm', args, { cwd: workspace.rootDir, input, encoding: 'utf8', maxBuffer: Infinity });
      if (helm.status !== 0) throw new RunError({ subject: release.subject, message: helm.error?.message ?? helm.stderr });
      resources.set(release, parseManifests(helm.stdout, release.subject).map(({ object }) => ({ object, locate: release.locate })));
    }
  }
  return { resources, findings: [], unpinned: () => [] };
}
