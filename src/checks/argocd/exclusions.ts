import { getPath } from '../../base/data';
import { parseYaml } from '../../base/yaml/read';
import { IN_CLUSTER } from '../../model/application-spec';
import { groupOf, type KubeObject } from '../../model/object';
import { Field } from '../field';
import type { Rule } from '../rule';
import { settingsIn } from './applications';
import { matchesGlob } from './matching';

/** An entry of `resource.exclusions` or `resource.inclusions`. An empty list stands for all. */
interface Filter {
  readonly apiGroups: readonly string[];
  readonly kinds: readonly string[];
}

/** No setting brings these back. */
const ALWAYS_EXCLUDED: readonly Filter[] = [
  { apiGroups: ['events.k8s.io', 'metrics.k8s.io'], kinds: [] },
  { apiGroups: [''], kinds: ['Event'] },
  { apiGroups: ['coordination.k8s.io'], kinds: ['Lease'] },
];

/** Argo CD leaves out an object of a kind that it does not watch, and still shows its Application as synced. */
export const argocdExclusions: Rule = {
  name: 'argocd-exclusions',
  check(inventory, report) {
    const [settings] = settingsIn(inventory.all('ConfigMap'), 'argocd-cm');
    const [excluded, included] = ['exclusions', 'inclusions'].map((key) =>
      filtersIn(settings?.entry(`resource.${key}`)),
    );
    const where = (key: string): string => `values.configs.cm['resource.${key}'] on ArgoCd`;
    for (const resource of inventory.input.app?.files.flatMap(({ owner, resources }) => (owner ? resources : [])) ??
      []) {
      const { object } = resource;
      const cause = (reason: string): string => `is of a kind that ${reason}, so Argo CD never applies it`;
      if (isAmong(object, ALWAYS_EXCLUDED))
        report(Field.of(resource), cause('Argo CD does not watch'), 'remove it, and let its user make it', 'warning');
      else if (isAmong(object, excluded)) {
        const fix = `set ${where('exclusions')} to a list without ${object.kind}, or to '[]'`;
        report(Field.of(resource), cause('resource.exclusions in argocd-cm names'), fix);
      } else if (included.length > 0 && !isAmong(object, included)) {
        const fix = `add ${object.kind} to ${where('inclusions')}`;
        report(Field.of(resource), cause('resource.inclusions in argocd-cm lacks'), fix);
      }
    }
  },
};

function isAmong(object: KubeObject, filters: readonly Filter[]): boolean {
  return filters.some(
    ({ apiGroups, kinds }) =>
      (kinds.length === 0 || kinds.includes(object.kind) || kinds.includes('*')) && allows(apiGroups, groupOf(object)),
  );
}

function allows(globs: readonly string[], text: string): boolean {
  return globs.length === 0 || globs.some((glob) => matchesGlob(glob, text));
}

/** Those that hold for Argo CD's own cluster. Text that is no such list is not this rule's business. */
function filtersIn(setting: Field | undefined): Filter[] {
  let entries: unknown;
  try {
    entries = setting?.text && parseYaml(setting.text, 'argocd-cm')[0]?.value;
  } catch {
    return [];
  }
  const listOf = (entry: unknown, key: string): string[] => [getPath(entry, [key]) ?? []].flat().map(String);
  return (Array.isArray(entries) ? entries : [])
    .filter((entry) => allows(listOf(entry, 'clusters'), IN_CLUSTER))
    .map((entry) => ({ apiGroups: listOf(entry, 'apiGroups'), kinds: listOf(entry, 'kinds') }));
}
