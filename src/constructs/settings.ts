import { relative, resolve, sep } from 'node:path';
import * as v from 'valibot';
import { deepMerge } from '../base/data';
import { repositoryTopOf } from '../base/git';
import type { ClusterSettings } from '../model/settings';
import { KUBERNETES_VERSION } from '../model/versions';
import { repoProps, type CheckedAppProps, type CheckedClusterProps } from './props/app';

type Lists = 'apiVersions' | 'crds' | 'existing' | 'cleartextSecrets' | 'rules' | 'waive';

/** Outside a repository, the project's folder is taken for the top of one. */
function pathInRepository(rootDir: string, outdir = 'dist'): string {
  const path = relative(repositoryTopOf(rootDir) ?? rootDir, resolve(rootDir, outdir)).replaceAll(sep, '/');
  return v.is(repoProps.entries.path, path) ? path : 'dist';
}

export function settingsOf(
  app: CheckedAppProps,
  rootDir: string,
  name?: string,
  own: CheckedClusterProps = {},
): ClusterSettings {
  const merged = deepMerge(app, own) as CheckedClusterProps;
  const [major, minor, patch = '0'] = (merged.kubernetesVersion ?? KUBERNETES_VERSION).replace(/^v/, '').split('.');
  const { url, revision = 'HEAD', path = pathInRepository(rootDir, app.outdir) } = merged.repo ?? {};
  const folders = [...path.split('/'), name].filter((folder) => folder && folder !== '.');
  const both = <K extends Lists>(key: K): NonNullable<CheckedClusterProps[K]> =>
    [...(app[key] ?? []), ...(own[key] ?? [])] as NonNullable<CheckedClusterProps[K]>;
  return {
    name,
    context: name === undefined ? app.context : own.context,
    kubernetesVersion: `${major}.${minor}.${patch}`,
    repo: url === undefined ? undefined : { url, revision, path: folders.join('/') || '.' },
    kubeconfig: merged.kubeconfig,
    seedImage: merged.seedImage,
    namespaces: merged.namespaces,
    project: merged.project,
    rootApplication: merged.rootApplication,
    apiVersions: both('apiVersions'),
    crds: both('crds'),
    existing: both('existing'),
    cleartextSecrets: both('cleartextSecrets'),
    rules: both('rules'),
    waive: both('waive'),
  };
}
