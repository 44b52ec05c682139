import { posix } from 'node:path';
import { toJsonText } from '../../base/json';
import { remember } from '../../base/remember';
import { describe } from '../../model/object';
import { WORKLOADS } from '../../model/paths';
import type { Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import type { Report, Rule } from '../rule';
import { APPLICATION, filesByOwner, sourcesOf } from './applications';
import { matchesGlob, normalizeGitUrl } from './matching';
import { clusterOf } from './project-rules';

/** Two Applications that deploy one object take it from each other in turn. */
export const argocdOwnership: Rule = {
  name: 'argocd-ownership',
  check(inventory, report) {
    const firsts = new Map<string, Field>();
    for (const root of inventory.all(APPLICATION)) {
      for (const source of sourcesOf(root.get('spec')).filter(
        (one) => one.get('path').isSet || one.get('chart').isSet,
      )) {
        const first = remember(firsts, outcomeOf(inventory, source, root), () => root);
        if (nameOf(first) !== nameOf(root))
          report(
            source,
            `gives the same objects in the same place as ${describe(first.resource.object)}`,
            'remove one of the two, or change its path or destination',
            inventory.input.app ? 'error' : 'warning',
          );
        else if (!inventory.shared(filesByOwner).get(nameOf(root))?.[0].path.startsWith(WORKLOADS))
          checkOutputFolder(inventory, source, root, report);
      }
    }
  },
};

/**
 * Equal for two sources that give the same objects. A chart's release is named after its Application unless it says
 * otherwise.
 */
function outcomeOf(inventory: Inventory, source: Field, root: Field): string {
  const { server, name } = clusterOf(inventory, root.get('spec.destination'));
  const usesName = ['chart', 'helm', 'plugin'].some((key) => source.get(key).isSet);
  const content = usesName
    ? [source.get('chart').text, source.get('helm.releaseName').text || nameOf(root)]
    : [source.get('directory').value, source.get('kustomize').value];
  const path = posix.normalize(`${source.get('path').text}/`);
  return toJsonText([
    normalizeGitUrl(source.get('repoURL').text),
    path,
    content,
    server || name,
    root.get('spec.destination.namespace').text,
  ]);
}

/** An Application that reads files of the output folder which another Application follows. */
function checkOutputFolder(inventory: Inventory, source: Field, root: Field, report: Report): void {
  const { model, files = [] } = inventory.input.app ?? {};
  const repo = model?.settings.repo;
  const isOurs =
    repo &&
    normalizeGitUrl(source.get('repoURL').text) === normalizeGitUrl(repo.url) &&
    clusterOf(inventory, root.get('spec.destination')).name === 'in-cluster';
  if (!isOurs || source.get('helm').isSet || source.get('kustomize').isSet) return;
  const [folder, output] = [source.get('path').text, repo.path].map((path) => posix.join('/', path, '/'));
  if (!folder.startsWith(output) && !output.startsWith(folder)) return;
  const [include, exclude] = [source.get('directory.include').text || '*', source.get('directory.exclude').text];
  const shared = files.find(({ path, owner }) => {
    if (!owner || owner === nameOf(root) || !(output + path).startsWith(folder)) return false;
    const inner = (output + path).slice(folder.length);
    return (
      (source.get('directory.recurse').value === true || !inner.includes('/')) &&
      matchesGlob(include, inner) &&
      !matchesGlob(exclude, inner)
    );
  });
  if (shared)
    report(
      source,
      `takes in ${posix.join(repo.path, shared.path)}, which the Application ${shared.owner} already follows`,
      'narrow its path, or leave the output folder out with directory.exclude',
    );
}
