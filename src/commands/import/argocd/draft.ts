// The program of an import as data, which can be both run and written.

import { compareText, type Data } from '../../../base/data';
import { sourceMatcher } from '../../../checks/argocd/matching';
import { isSystemNamespace } from '../../../model/kinds';
import { isNamespace, isSecret, type KubeObject, type ObjectSelector } from '../../../model/object';
import type { Waiver } from '../../../model/settings';
import { Names } from '../names';
import { unlessEmpty } from '../statements';
import type { Piece } from '../trial';
import { ownMetadataOf } from './metadata';
import { fateOf, listAt, mapAt, nameOf, specOf, textAt, type Entry } from './model';
import { convertedProps, keptProps, oddNameOf, setProps, waveOf } from './props';

export interface Statement {
  readonly entry: Entry;
  readonly id: string;
  readonly className: Piece['className'] | 'Application' | 'ApplicationSet';
  readonly props: Data;
  readonly removed: readonly ObjectSelector[];
  /** The further sources of its Application. */
  readonly inner: readonly Statement[];
}

export interface Draft {
  readonly appProps: Data;
  readonly projects: { readonly id: string; readonly namespace: string; readonly objects: readonly KubeObject[] };
  readonly statements: readonly Statement[];
}

export interface Basis {
  /** In the order in which they were found. */
  readonly entries: readonly Entry[];
  /** Where Argo CD runs. */
  readonly namespace: string;
  readonly repoUrl: string;
  readonly appProps: Data;
  readonly waive: Waiver[];
}

export function draftOf(basis: Basis): Draft {
  const { entries, namespace, repoUrl, waive } = basis;
  const of = (kind: string): Entry[] => entries.filter(({ object }) => object.kind === kind);
  const isWritten = (entry: Entry): boolean => ['converted', 'kept'].includes(fateOf(entry));
  const applications = of('Application').filter(isWritten);
  // Every name that the cluster has is taken, also that of an old root, which still runs until the handover.
  const ids = new Names(of('Application').map(nameOf));
  const unlessUsual = (names: Names, usual: string): string | undefined => {
    const name = names.claim(usual);
    return name === usual ? undefined : name;
  };
  const rootApplication = { name: unlessUsual(ids, 'root'), namespace: namespace === 'argocd' ? undefined : namespace };
  const project = { name: unlessUsual(new Names(of('AppProject').map(nameOf)), 'gitops') };

  // Without a wave of its own, an Application of ours comes last.
  const usualWave = applications.some((entry) => (waveOf(entry) ?? 0) > 0) ? 0 : undefined;
  const statements = [
    ...applications.map((entry) => applicationStatement(entry, waveOf(entry) ?? usualWave)),
    ...of('ApplicationSet')
      .filter(isWritten)
      .map((entry): Statement => {
        const id = ids.claim(nameOf(entry));
        const props = { name: id === nameOf(entry) ? oddNameOf(entry) : nameOf(entry), ...setProps(entry) };
        return { entry, id, className: 'ApplicationSet', props, removed: [], inner: [] };
      }),
  ];
  const converted = applications.filter((entry) => fateOf(entry) === 'converted');
  const projects = of('AppProject')
    .filter(isWritten)
    .flatMap((entry) => projectOf(entry, converted, repoUrl));
  return {
    appProps: {
      ...basis.appProps,
      project: unlessEmpty(project),
      rootApplication: unlessEmpty(rootApplication),
      existing: unlessEmpty(othersNamespaces(basis).map((name) => ({ kind: 'Namespace', name }))),
      waive: unlessEmpty(waive),
    },
    projects: { id: ids.claim('projects'), namespace, objects: projects },
    statements,
  };
}

/** Namespaces and Secrets are applied by kubectl, so a chart of nothing else gets no Application. */
export function hasApplication(entry: Entry): boolean {
  const isAppliedByKubectl = (object: KubeObject): boolean =>
    isNamespace(object) ||
    (isSecret(object) && Object.keys({ ...mapAt(object, 'data'), ...mapAt(object, 'stringData') }).length > 0);
  return fateOf(entry) === 'kept' || (fateOf(entry) === 'converted' && !entry.objects.every(isAppliedByKubectl));
}

function applicationStatement(entry: Entry, wave: number | undefined): Statement {
  const id = nameOf(entry);
  if (entry.fate === 'kept')
    return { entry, id, className: 'Application', props: keptProps(entry, wave), removed: [], inner: [] };
  const [first, ...others] = entry.pieces;
  const ids = new Names();
  const inner = others.map(({ className, props, removed }) => ({
    entry,
    id: ids.claim(className === 'HelmRelease' ? 'chart' : className.toLowerCase()),
    className,
    props: { ...props, namespace: undefined, inParent: true },
    removed,
    inner: [],
  }));
  const releaseName = first.props.releaseName === id ? undefined : first.props.releaseName;
  const props = { ...first.props, releaseName, ...(hasApplication(entry) && convertedProps(entry, wave)) };
  return { ...first, entry, id, props, inner };
}

/** A converted Application reads this repository, so its project must allow that. Argo CD makes `default` itself. */
function projectOf(entry: Entry, converted: readonly Entry[], repoUrl: string): KubeObject[] {
  const { apiVersion, kind } = entry.object;
  const [name, spec] = [nameOf(entry), specOf(entry)];
  const repositories = listAt(spec, 'sourceRepos').map(String);
  const isUsed = converted.some((one) => (textAt(specOf(one), 'project') || 'default') === name);
  const isLacking = isUsed && !sourceMatcher(repositories)(repoUrl);
  if (name === 'default' && !entry.parent && !isLacking) return [];
  const { labels, annotations, finalizers } = ownMetadataOf(entry.object);
  const metadata = { name, labels, annotations, finalizers: unlessEmpty(finalizers) };
  return [
    { apiVersion, kind, metadata, spec: isLacking ? { ...spec, sourceRepos: [...repositories, repoUrl] } : spec },
  ];
}

/** The namespaces that are used and that someone else made. Writing one would take off the labels that they gave it. */
function othersNamespaces({ entries, namespace }: Basis): string[] {
  const destinationOf = (entry: Entry): string => textAt(specOf(entry), 'destination', 'namespace');
  const converted = entries.filter((entry) => fateOf(entry) === 'converted');
  const unknown = entries.filter((entry) => ['kept', 'left'].includes(fateOf(entry))).map(destinationOf);
  const objects = converted.flatMap((entry) => entry.objects);
  const isCreated = (entry: Entry): boolean => {
    const policy = mapAt(specOf(entry), 'syncPolicy');
    return listAt(policy, 'syncOptions').includes('CreateNamespace=true') && !policy.managedNamespaceMetadata;
  };
  const ours = new Set([
    ...objects.filter(isNamespace).map(({ metadata }) => metadata.name),
    ...converted
      .filter(isCreated)
      .map(destinationOf)
      .filter((name) => ![namespace, ...unknown].includes(name)),
  ]);
  const used = [
    namespace,
    ...entries.filter((entry) => ['converted', 'kept'].includes(fateOf(entry))).map(destinationOf),
    ...objects.map(({ metadata }) => metadata.namespace ?? ''),
  ];
  return [...new Set(used)].filter((name) => name && !ours.has(name) && !isSystemNamespace(name)).sort(compareText);
}
