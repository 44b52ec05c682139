import { groupBy } from '../../base/data';
import { remember } from '../../base/remember';
import { IN_CLUSTER } from '../../model/application-spec';
import type { Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import { secretText } from '../secret-content';
import { secretTypeOf, secretsOfType } from './applications';
import { isDestinationPermitted, matchesGlob, sourceMatcher, type Destination } from './matching';

type Cluster = Pick<Destination, 'server' | 'name'>;

/** What one AppProject allows, with the repositories and clusters that Secrets scope to it. */
export class ProjectRules {
  readonly permitsSource: (url: string) => boolean;
  private readonly destinations: readonly Destination[];
  /** The allowed and the denied kinds, first of cluster scope and then of namespaces. */
  private readonly lists: readonly Field[][];
  private readonly verdicts = new Map<string, boolean>();

  constructor(project: Field, inventory: Inventory) {
    this.lists = ['cluster', 'namespace'].map((scope) =>
      ['Whitelist', 'Blacklist'].map((which) => project.get(`spec.${scope}Resource${which}`)),
    );
    const scoped = (type: string): Field[] => inventory.shared(scopedSecrets).get(`${type} ${nameOf(project)}`) ?? [];
    this.permitsSource = sourceMatcher([
      ...project.texts('spec.sourceRepos[]'),
      ...scoped('repository').map((secret) => secretText(secret, 'url') ?? '*'),
    ]);
    this.destinations = [
      ...project.select('spec.destinations[]').map((entry) => ({
        server: entry.get('server').text,
        name: entry.get('name').text,
        namespace: entry.get('namespace').text,
      })),
      ...scoped('cluster').flatMap((secret) =>
        (secretText(secret, 'namespaces') || '*')
          .split(',')
          .map((namespace) => ({ server: secretText(secret, 'server') ?? '*', name: '', namespace: namespace.trim() })),
      ),
    ];
  }

  /** True as well where the answer rests on the name or address of a cluster that is registered elsewhere. */
  permitsDestination(cluster: Cluster, namespace: string): boolean {
    return remember(this.verdicts, `${cluster.server} ${cluster.name} ${namespace}`, () => {
      const isUnknowable = (['server', 'name'] as const).some(
        (key) => cluster[key] === '' && this.destinations.some((entry) => entry[key] !== ''),
      );
      return isUnknowable || isDestinationPermitted(this.destinations, { ...cluster, namespace });
    });
  }

  /** The list in the project's spec that stands in the way of this object, if one does. */
  listAgainst(group: string, kind: string, name: string, isNamespaced: boolean): string | undefined {
    const [allowed, denied] = this.lists[Number(isNamespaced)];
    if (isNamespaced && !allowed.isSet && !denied.isSet) return undefined;
    const lists = (list: Field): boolean =>
      list.items.some(
        (entry) =>
          matchesGlob(entry.get('kind').text, kind) &&
          matchesGlob(entry.get('group').text, group) &&
          matchesGlob(entry.get('name').text || '*', name),
      );
    if (!lists(allowed) && (allowed.isSet || !isNamespaced)) return String(allowed.key);
    return lists(denied) ? String(denied.key) : undefined;
  }
}

/** Argo CD matches a project against both the address and the name of a cluster, whichever the Application gives. */
export function clusterOf(inventory: Inventory, destination: Field): Cluster {
  const [server, name] = [destination.get('server').text.replace(/\/+$/, ''), destination.get('name').text];
  return inventory.shared(clustersByKey).get(server || name) ?? { server, name };
}

function scopedSecrets(inventory: Inventory): Map<string, Field[]> {
  return groupBy(
    secretsOfType(inventory, 'repository', 'cluster'),
    (secret) => `${secretTypeOf(secret).text} ${secretText(secret, 'project')}`,
  );
}

function clustersByKey(inventory: Inventory): Map<string, Cluster> {
  const registered = secretsOfType(inventory, 'cluster').map((secret) => ({
    server: secretText(secret, 'server')?.replace(/\/+$/, '') ?? '',
    name: secretText(secret, 'name') ?? '',
  }));
  return new Map(
    [{ server: IN_CLUSTER, name: 'in-cluster' }, ...registered].flatMap((cluster) =>
      [cluster.server, cluster.name].filter(Boolean).map((key) => [key, cluster] as const),
    ),
  );
}
