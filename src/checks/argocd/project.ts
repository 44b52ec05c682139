import { remember } from '../../base/remember';
import { isSystemNamespace } from '../../model/kinds';
import { describe, groupOf } from '../../model/object';
import { show, type Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import { resolve } from '../references/resolve';
import type { Report, Rule } from '../rule';
import { applicationSpecs, filesByOwner, isTemplated, settingsIn, sourcesOf } from './applications';
import { matchesGlob } from './matching';
import { ProjectRules, clusterOf } from './project-rules';

const PROJECT = 'AppProject.argoproj.io';

/** An Application keeps to what its project allows. */
export const argocdProject: Rule = {
  name: 'argocd-project',
  check(inventory, strictReport) {
    // A global project adds its permissions to others.
    const hasGlobalProjects = settingsIn(inventory.all('ConfigMap'), 'argocd-cm').some(
      (data) => !data.get('globalProjects').isBlank,
    );
    const report: Report = (field, cause, fix, severity) =>
      strictReport(field, cause, fix, hasGlobalProjects ? 'warning' : severity);
    const rules = new Map<Field, ProjectRules>();
    const homes = new Map(inventory.all(PROJECT).map((project) => [nameOf(project), inventory.namespaceOf(project)]));

    for (const spec of applicationSpecs(inventory)) {
      const from = spec.get('project');
      if (isTemplated(from)) continue;
      const [name, own] = [from.text || 'default', inventory.namespaceOf(spec)];
      const namespace = inventory.find(PROJECT, own, name).length > 0 ? own : homes.get(name);
      const [project, ...variants] = resolve(inventory, report, { from, groupKind: PROJECT, name, namespace });
      if (!project || variants.length > 0 || project.resource.sealed) continue;
      checkHome(spec, project, report);
      checkSpec(
        inventory,
        spec,
        remember(rules, project, () => new ProjectRules(project, inventory)),
        name,
        report,
      );
    }
  },
};

function checkHome(spec: Field, project: Field, report: Report): void {
  const [own, home] = [spec, project].map(({ resource }) => resource.object.metadata.namespace);
  // A pattern between slashes is a regular expression.
  if (
    !own ||
    !home ||
    own === home ||
    project.texts('spec.sourceNamespaces[]').some((pattern) => pattern.startsWith('/') || matchesGlob(pattern, own))
  )
    return;
  report(
    spec.get('project'),
    `is ${nameOf(project)}, which takes no Applications from the namespace ${own}`,
    `move the Application to ${home}, or add ${own} to the project's sourceNamespaces`,
  );
}

function checkSpec(inventory: Inventory, spec: Field, rules: ProjectRules, project: string, report: Report): void {
  for (const url of sourcesOf(spec).map((source) => source.get('repoURL'))) {
    if (url.isBlank || isTemplated(url) || rules.permitsSource(url.text)) continue;
    report(
      url,
      `is ${show(url)}, which the project ${project} does not allow`,
      "add it to the project's sourceRepos, where * does not cross a slash and a trailing slash counts",
    );
  }
  const destination = spec.get('destination');
  const cluster = clusterOf(inventory, destination);
  const namespace = destination.get('namespace').text;
  if (destination.values.some(isTemplated) || (!cluster.server && !cluster.name)) return;
  if (!rules.permitsDestination(cluster, namespace)) {
    return report(
      destination,
      `is the namespace "${namespace}" of ${destination.get('server').text || cluster.name}, which the project ${project} does not allow`,
      "add it to the project's destinations",
    );
  }

  const exists =
    isSystemNamespace(namespace) ||
    inventory.find('Namespace', '', namespace).length > 0 ||
    inventory.isDeclared('Namespace', '', namespace);
  const creates = spec.select('syncPolicy.syncOptions[]').find(({ text }) => text === 'CreateNamespace=true');
  const blocker =
    creates &&
    namespace &&
    (!exists || spec.get('syncPolicy.managedNamespaceMetadata').isSet) &&
    rules.listAgainst('', 'Namespace', namespace, false);
  if (blocker)
    report(
      creates,
      `is CreateNamespace=true, but the project ${project} does not allow Namespaces`,
      `allow { group: '', kind: 'Namespace' } through its ${blocker}`,
    );

  const refusals = new Set<string>();
  const files =
    spec.resource.object.kind === 'Application' ? inventory.shared(filesByOwner).get(nameOf(spec)) : undefined;
  for (const { object } of files?.flatMap(({ resources }) => resources) ?? []) {
    const isNamespaced = inventory.kinds.isNamespaced(object);
    const home = object.metadata.namespace ?? namespace;
    const list =
      isNamespaced === undefined
        ? undefined
        : rules.listAgainst(groupOf(object), object.kind, object.metadata.name, isNamespaced);
    const fix = list
      ? `allow { group: '${groupOf(object)}', kind: '${object.kind}' } through its ${list}`
      : isNamespaced &&
        home !== namespace &&
        !rules.permitsDestination(cluster, home) &&
        `add the namespace ${home} to its destinations`;
    // One finding for each fix is enough.
    if (fix && !refusals.has(fix))
      report(spec.get('project'), `is ${project}, which does not allow this Application's ${describe(object)}`, fix);
    if (fix) refusals.add(fix);
  }
}
