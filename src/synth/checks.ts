// The stage that checks the objects as they will be written, while secrets are still tokens.

import type { Finding } from '../base/errors/finding';
import { acrossClusters } from '../checks/across-clusters';
import { withoutEchoes } from '../checks/echoes';
import { checkInputs } from '../checks/leaks/inputs';
import { checkClusters } from '../checks/run';
import { checkWaivers } from '../checks/waivers';
import { idleCleartextSecrets, strandedCharts } from '../checks/whole-app';
import type { Layout } from '../layout/layout';
import { hasFailed } from '../model/failure';
import type { Program } from '../model/program';
import type { ClusterModel } from '../model/units';
import { exposedFiles, misplacedTokens } from '../secrets/masks';

export interface LaidOutCluster extends Layout {
  readonly model: ClusterModel;
}

/** Gives the findings of the layout too. `earlier` are those of the sources. */
export function checkApp(
  program: Program,
  clusters: readonly LaidOutCluster[],
  earlier: readonly Finding[],
): Finding[] {
  const results = checkClusters(program, clusters).map((ofRules, index) => {
    const { model, files, findings: ofLayout } = clusters[index];
    const ofInputs = checkInputs(program.clusters[index], files, program.workspace);
    const all = [...ofLayout, ...files.flatMap(misplacedTokens), ...ofRules, ...ofInputs];
    all.push(...exposedFiles(files, program.workspace));
    return { name: model.settings.name, findings: withoutEchoes(model, all) };
  });
  const findings = acrossClusters(results);

  // The rest needs every chart's objects.
  const models = clusters.map(({ model }) => model);
  if (models.some(({ units }) => units.some(hasFailed))) return findings;
  if (program.isWhole)
    findings.push(...idleCleartextSecrets(program, models), ...strandedCharts(models), ...checkWaivers(clusters));
  return [...findings, ...(program.review?.(models, [...earlier, ...findings]) ?? [])];
}
