// Of a kustomization, lint checks what is built, and not the files that it is built from.

import { basename, dirname, resolve } from 'node:path';
import { InputError, type Finding } from '../../base/errors/finding';
import { workspaceAt } from '../../base/workspace';
import type { LintOptions } from '../../checks/lint';
import type { Built } from '../../checks/lint-input';
import { KUSTOMIZATION_FILES } from '../../model/kustomization';
import { KUBERNETES_VERSION } from '../../model/versions';
import type { Plan } from '../../sources/kustomize/build';
import { planKustomization } from '../../sources/kustomize/plan';
import { Lock } from '../../sources/lock/lock';
import { readPins } from '../../sources/lock/lock-file';
import { makeObjects } from '../../sources/objects';

/**
 * Builds each kustomization among the files that is no part of another. It follows the lock file, and writes nothing.
 */
export function buildKustomizations(files: readonly string[], options: LintOptions): Built {
  const kustomizations = files.filter((file) => KUSTOMIZATION_FILES.includes(basename(file)));
  if (kustomizations.length === 0) return { builds: [], findings: [], isPart: () => false };
  const workspace = workspaceAt('.', true);
  const lock = new Lock(workspace, readPins(workspace));
  const findings: Finding[] = [];
  const collecting = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      findings.push(...error.findings.map((finding) => ({ rule: 'kustomize', ...finding, subject: undefined })));
      return [];
    }
  };

  const plans = kustomizations.flatMap((file) => {
    const request = { subject: '', path: dirname(file), isOnlyChecked: true, locate: () => ({ file }) };
    return collecting(() => [planKustomization({ ...request, namespace: options.namespace }, lock)]);
  });
  const inner = new Set(plans.flatMap(({ stages }) => stages.slice(1).map(({ folder }) => folder.name)));
  const roots = plans.filter(
    ({ stages: [{ folder, source }] }) => !inner.has(folder.name) && source.value.kind !== 'Component',
  );
  const build = (some: readonly Plan[]): Built['builds'][number][] => {
    const kubernetesVersion = (options.kubernetesVersion ?? KUBERNETES_VERSION).replace(/^v/, '');
    const charts = some.map(({ request }) => ({ kustomization: request }));
    const targets = charts.map((chart) => ({ kubernetesVersion, apiVersions: [], objects: [], charts: [chart] }));
    const made = makeObjects(targets, lock, (request) => some.find((plan) => plan.request === request) as Plan);
    return charts.map(made.of);
  };
  // Side by side, unless one fails: the others must still be checked.
  const together = collecting(() => build(roots));
  const builds = together.length > 0 ? together : roots.flatMap((root) => collecting(() => build([root])));
  return { builds, findings, isPart: partsOf(kustomizations, plans) };
}

/** A file is a part if a build reads it, if it lies beside a kustomization or its resources, or if it is in a chart. */
function partsOf(kustomizations: readonly string[], plans: readonly Plan[]): Built['isPart'] {
  const stages = plans.flatMap((plan) => plan.stages);
  const read = stages.flatMap(({ folder, files }) =>
    [...files.values()].map(({ spot }) => ({ folder, file: spot.name })),
  );
  const own = read.filter(({ folder, file }) => file.startsWith(folder.name)).map(({ file }) => file);
  const files = new Set(read.map(({ file }) => file));
  const folders = new Set([...kustomizations, ...own].map((file) => dirname(file)));
  const charts = stages
    .flatMap((stage) => stage.charts)
    .flatMap(({ release: { chart } }) => ('path' in chart ? [chart.path] : []));
  return (given) => {
    const file = resolve(given);
    return files.has(file) || folders.has(dirname(file)) || charts.some((chart) => file.startsWith(chart));
  };
}
