// The Argo CD objects that make it follow the output: a project, the root Application, and one Application per workload
// chart.

import { compareText, deepMerge, getPath, isRecord, type Data } from '../base/data';
import { IGNORE_HEALTH, LAST_WAVE, annotate, inWave, protect } from '../model/annotations';
import { ARGO_API_VERSION, IN_CLUSTER, RESOURCES_FINALIZER, applicationSpec } from '../model/application-spec';
import { isBuiltIn } from '../model/kinds';
import { groupKindOf, groupOf, withMetadata, type KubeObject, type Resource } from '../model/object';
import { BOOTSTRAP, ENCRYPTED_SUFFIX, ROOT_INCLUDE, WORKLOADS } from '../model/paths';
import type { ClusterSettings } from '../model/settings';
import type { ClusterModel, Unit } from '../model/units';

export type Repo = NonNullable<ClusterSettings['repo']>;

export function argoNamespaceOf({ argocd, settings }: ClusterModel): string {
  return argocd?.namespace ?? settings.rootApplication?.namespace ?? 'argocd';
}

export function rootNameOf({ settings }: ClusterModel): string {
  return settings.rootApplication?.name ?? 'root';
}

/**
 * The Application that follows third-party custom resources in bootstrap/: those that charts wait for, or the others.
 */
export function delegateNameOf(model: ClusterModel, isPrerequisite: boolean): string {
  return `${rootNameOf(model).slice(0, 49)}-${isPrerequisite ? 'prerequisites' : 'resources'}`;
}

export function isApplication(object: KubeObject): boolean {
  return groupKindOf(object) === 'Application.argoproj.io';
}

/** A custom resource whose CRD and controller do not come with Argo CD. */
export function isThirdParty(object: KubeObject): boolean {
  return !isBuiltIn(object) && !/^App(lication|licationSet|Project)\.argoproj\.io$/.test(groupKindOf(object));
}

/** Whether the object belongs to the install of Argo CD itself. */
export function isArgoCdPart({ argocd }: ClusterModel, { metadata }: KubeObject): boolean {
  return (
    argocd !== undefined &&
    metadata.namespace === argocd.namespace &&
    metadata.labels?.['app.kubernetes.io/part-of'] === 'argocd'
  );
}

function projectNameOf({ settings }: ClusterModel): string {
  return settings.project?.name ?? (settings.repo || settings.project ? 'gitops' : 'default');
}

function argoObject(model: ClusterModel, kind: string, name: string, spec: Data): KubeObject {
  return { apiVersion: ARGO_API_VERSION, kind, metadata: { name, namespace: argoNamespaceOf(model) }, spec };
}

/**
 * It has no finalizer, since deleting it would then delete Argo CD. It follows its own file, and must not wait for
 * itself.
 */
export function rootApplication(model: ClusterModel, repo: Repo): Resource {
  const source = {
    repoURL: repo.url,
    targetRevision: repo.revision,
    path: repo.path,
    directory: { recurse: true, include: ROOT_INCLUDE },
  };
  const spec = applicationSpec(
    argoNamespaceOf(model),
    { project: projectNameOf(model), source },
    model.settings.rootApplication?.spec,
  );
  const root = { object: argoObject(model, 'Application', rootNameOf(model), spec), locate: model.locate };
  return protect(inWave(annotate(root, IGNORE_HEALTH, 'true'), LAST_WAVE));
}

/**
 * A chart's first encrypted file arrives before the root has switched its Application to the plugin.
 * Read as it is, the file would fail that sync, whose retries would keep to the old source.
 */
export function workloadApplication(model: ClusterModel, repo: Repo, unit: Unit, plugin: string | undefined): Resource {
  const hasOwnTool = ['plugin', 'helm', 'kustomize'].some((field) => getPath(unit.application, ['source', field]));
  const tool = plugin
    ? { plugin: { name: plugin } }
    : hasOwnTool
      ? {}
      : { directory: { exclude: `*${ENCRYPTED_SUFFIX}` } };
  const source = { ...sourceAt(repo, WORKLOADS + unit.name), ...tool };
  return childApplication(
    model,
    unit.name,
    unit.locate,
    applicationSpec(unit.namespace ?? 'default', { project: projectNameOf(model), source }, unit.application),
  );
}

/**
 * Follows third-party custom resources in bootstrap/ on behalf of the root, and by the root's sync policy.
 * That of the prerequisites deletes nothing, since an object that leaves it may be on its way to the other.
 */
export function bootstrapApplication(
  model: ClusterModel,
  repo: Repo,
  isPrerequisite: boolean,
  directory: Data,
): Resource {
  const source = { ...sourceAt(repo, BOOTSTRAP.slice(0, -1)), directory };
  const { syncPolicy, ignoreDifferences } = model.settings.rootApplication?.spec ?? {};
  const name = delegateNameOf(model, isPrerequisite);
  const spec = applicationSpec(
    argoNamespaceOf(model),
    { project: projectNameOf(model), source },
    { syncPolicy, ignoreDifferences },
  );
  if (!isPrerequisite) return childApplication(model, name, model.locate, spec);
  const automated = getPath(spec, ['syncPolicy', 'automated']);
  if (isRecord(automated)) delete automated.prune;
  return { object: argoObject(model, 'Application', name, spec), locate: model.locate };
}

function sourceAt(repo: Repo, folder: string): Data {
  return { repoURL: repo.url, targetRevision: repo.revision, path: `${repo.path}/${folder}`.replace(/^\.\//, '') };
}

/** With its finalizer, removing the Application removes its objects, but for the protected ones. */
function childApplication(model: ClusterModel, name: string, locate: Resource['locate'], spec: Data): Resource {
  return withMetadata(
    { object: argoObject(model, 'Application', name, spec), locate },
    { finalizers: [RESOURCES_FINALIZER] },
  );
}

/**
 * Puts an Application or ApplicationSet of the user's where Argo CD sees it, in the app's project unless it names one.
 */
export function adopt(model: ClusterModel, resource: Resource): Resource {
  const { object } = resource;
  if (groupOf(object) !== 'argoproj.io') return resource;
  const project = { spec: { project: projectNameOf(model) } };
  const defaults =
    object.kind === 'Application' ? project : object.kind === 'ApplicationSet' ? { spec: { template: project } } : {};
  return withMetadata(
    { ...resource, object: deepMerge(defaults, object) as KubeObject },
    { namespace: argoNamespaceOf(model) },
  );
}

/** By default the project allows the repositories and clusters that its Applications among `resources` use. */
export function appProject(model: ClusterModel, resources: readonly Resource[]): Resource {
  const name = projectNameOf(model);
  const specs = resources
    .filter(({ object }) => groupOf(object) === 'argoproj.io')
    .map(({ object }) => getPath(object, object.kind === 'ApplicationSet' ? ['spec', 'template', 'spec'] : ['spec']))
    .filter((spec): spec is Data => isRecord(spec) && spec.project === name);
  const used = (values: unknown[]): string[] =>
    [
      ...new Set(
        values.filter((value) => typeof value === 'string').map((value) => (value.includes('{{') ? '*' : value)),
      ),
    ].sort(compareText);
  const destinations = (field: string, ...always: string[]): Data[] =>
    used([...always, ...specs.map((spec) => getPath(spec, ['destination', field]))]).map((value) => ({
      [field]: value,
      namespace: '*',
    }));

  const { name: _name, spec: more, ...given } = model.settings.project ?? {};
  const defaults = {
    sourceRepos: used(
      specs.flatMap((spec) => [spec.source, spec.sources].flat().map((source) => getPath(source, ['repoURL']))),
    ),
    destinations: [...destinations('server', IN_CLUSTER), ...destinations('name')],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  };
  return protect({
    object: argoObject(model, 'AppProject', name, deepMerge(defaults, given, more)),
    locate: model.locate,
  });
}
