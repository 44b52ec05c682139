// Plain objects to planned files.

import { compareText, groupBy, type Data } from '../base/data';
import { formatPlace, type Finding } from '../base/errors/finding';
import { LAST_WAVE, inWave } from '../model/annotations';
import type { PlannedFile } from '../model/files';
import { errorIn, identityOf, isNamespace, isSecret, matches, type Resource } from '../model/object';
import { APPS, ARGO_KIND_FILES, BOOTSTRAP, MOVED_FILE, WORKLOADS, anyOf } from '../model/paths';
import type { ClusterModel, Unit } from '../model/units';
import {
  adopt,
  appProject,
  bootstrapApplication,
  delegateNameOf,
  rootApplication,
  rootNameOf,
  workloadApplication,
  type Repo,
} from './applications';
import { idleApplication, idleSettings } from './idle';
import { rerunByArgoCd, rerunByKubectl } from './jobs';
import { namespacesOf } from './namespaces';
import { needsOf } from './needs';
import { orderOf, type Order } from './order';
import { Placer } from './place';
import { canRetryWithRefresh, withRefresh } from './retry';
import { seedFile } from './seed';
import { Waves } from './waves';

export interface Layout {
  /** In the order of their paths. */
  readonly files: readonly PlannedFile[];
  readonly findings: readonly Finding[];
  readonly order: Order;
}

/** What the charts of one cluster share while they are laid out. */
interface Context {
  readonly model: ClusterModel;
  readonly placer: Placer;
  readonly order: Order;
  readonly waves: Waves;
  readonly findings: Finding[];
  /** Gives an Application that follows the output folder the best retry that this Argo CD has. */
  readonly retrying: (application: Resource) => Resource;
}

export function layOut(model: ClusterModel): Layout {
  const { settings, units, patchGenerated } = model;
  const findings = idleSettings(model);
  const placer = new Placer(model, findings);
  const trial = new Placer(model, []);
  const needs = needsOf(
    model,
    ({ unit, resource }) => isSecret(resource.object) && trial.inFolder(resource, '', unit.name).form === 'local',
  );
  const order = orderOf(model, needs, findings);
  const context: Context = {
    model,
    placer,
    findings,
    order,
    waves: new Waves(model, order),
    retrying: canRetryWithRefresh(model) ? withRefresh : (same) => same,
  };
  const files = units.flatMap((unit) => filesOf(unit, context));

  const placed = (): Resource[] => files.flatMap(({ resources }) => resources);
  if (settings.repo)
    files.push(
      placer.atStart(patchGenerated(context.retrying(rootApplication(model, settings.repo)))),
      ...delegates(files, settings.repo, context),
    );
  if (settings.repo || settings.project) files.push(placer.atStart(patchGenerated(appProject(model, placed()))));
  const declared = units.flatMap(({ resources }) => resources.filter(({ object }) => isNamespace(object)));
  for (const namespace of namespacesOf(model, [...declared, ...placed()], findings))
    files.push(placer.atStart(patchGenerated(namespace)));

  files.sort((a, b) => compareText(a.path, b.path));
  const seed = seedFile(model, files);
  if (seed) files.splice(files.findLastIndex(({ path }) => path < seed.path) + 1, 0, seed);
  return { files, order, findings: [...findings, ...collisions(placed())] };
}

function filesOf(unit: Unit, { model, placer, order, waves, findings, retrying }: Context): PlannedFile[] {
  const { repo, existing } = model.settings;
  const resources = unit.resources
    .filter(
      ({ object }) =>
        !isNamespace(object) && !(isSecret(object) && existing.some((selector) => matches(object, selector))),
    )
    .map((resource) => (unit.delivery === 'root' ? adopt(model, resource) : resource));

  let files: PlannedFile[];
  if (!repo) files = resources.map((resource) => placer.atStart(rerunByKubectl(resource)));
  else if (unit.delivery === 'bootstrap')
    files = waves
      .inBootstrap(unit, resources)
      .map((resource) => placer.atStart(rerunByKubectl(resource), waves.comesFirst(unit, resource)));
  else if (unit.delivery === 'root')
    return resources.map((resource) => placer.inFolder(waves.inApps(unit, resource), APPS, rootNameOf(model)));
  else
    files = joinSealed(
      waves
        .inWorkload(unit, resources)
        .map((resource) => placer.inFolder(rerunByArgoCd(resource, unit), `${WORKLOADS}${unit.name}/`, unit.name)),
    );

  if (repo && files.some(({ path }) => path.startsWith(WORKLOADS))) {
    const plugin = files.some(({ form }) => form === 'sops' || form === 'sealed')
      ? model.argocd?.sops?.plugin
      : undefined;
    return [
      ...files,
      placer.inFolder(
        model.patchGenerated(waves.inApps(unit, retrying(workloadApplication(model, repo, unit, plugin))), unit),
        APPS,
        rootNameOf(model),
      ),
    ];
  }
  if (unit.application && unit.delivery !== 'root')
    findings.push(idleApplication(unit, order.promotions.get(unit)?.need));
  return files;
}

/**
 * The Applications that follow third-party custom resources in bootstrap/. The root cannot: when an object fails for
 * want of its CRD, a sync with several waves first waits for the rest of that wave to be healthy, which may be never.
 */
function delegates(
  files: readonly PlannedFile[],
  repo: Repo,
  { model, placer, waves, retrying }: Context,
): PlannedFile[] {
  const [early, late] = [true, false].map((isPrerequisite) => {
    const name = delegateNameOf(model, isPrerequisite);
    return files
      .filter(({ path, owner }) => owner === name && path.startsWith(BOOTSTRAP))
      .map(({ path }) => path.slice(BOOTSTRAP.length))
      .sort();
  });
  const application = (isPrerequisite: boolean, directory: Data): PlannedFile => {
    const made = retrying(bootstrapApplication(model, repo, isPrerequisite, directory));
    const waved = isPrerequisite ? waves.ofPrerequisites(made) : inWave(made, LAST_WAVE);
    return placer.inFolder(model.patchGenerated(waved), APPS, rootNameOf(model));
  };
  return [
    ...(early.length > 0 ? [application(true, { include: anyOf(early) })] : []),
    ...(late.length > 0
      ? [application(false, { include: anyOf(['*.yaml', MOVED_FILE]), exclude: anyOf([...ARGO_KIND_FILES, ...early]) })]
      : []),
  ];
}

/** The documents of one encrypted file share a MAC, so they stay one file. */
function joinSealed(files: readonly PlannedFile[]): PlannedFile[] {
  const groups = groupBy(files, (file) => file.resources[0].sealed ?? file);
  return [...groups.values()].map((group) =>
    group.length === 1 ? group[0] : { ...group[0], resources: group.flatMap(({ resources }) => resources) },
  );
}

function collisions(resources: readonly Resource[]): Finding[] {
  return [...groupBy(resources, ({ object }) => identityOf(object)).values()].flatMap(([first, ...others]) =>
    others.map((other) => {
      const place = first.locate();
      const fix =
        other.object.kind === 'Application'
          ? 'rename one of the two charts or Applications'
          : 'rename one, move it to another namespace, or define it only once';
      return errorIn(other, `is defined twice${place ? `, here and at ${formatPlace(place)}` : ''}`, fix);
    }),
  );
}
