// The pipeline, from what main.ts asks for to files as data: sources, layout, checks, secrets, text.

import { throwOnErrors } from '../base/errors/finding';
import { ignoredTextMarker } from '../checks/leaks/ignored-text';
import { checkInputs } from '../checks/leaks/inputs';
import { checkCluster, checkFiles } from '../checks/run';
import { checkWaivers } from '../checks/waivers';
import { idleCleartextSecrets, strandedCharts } from '../checks/whole-app';
import { layOut } from '../layout/layout';
import { isSecret } from '../model/object';
import type { Program } from '../model/program';
import { withHousekeeping } from '../output/files';
import { misplacedTokens, withEncodedTokens } from '../secrets/fill';
import type { RenderOptions } from '../secrets/vault';
import { movesOf } from './moves';
import type { Checked, Rendering } from './rendering';
import { revealSecrets, unrotated } from './secrets';
import { gatherSources } from './sources';

export function render(program: Program, options: RenderOptions = {}): Rendering {
  return finish(program, prepare(program), options);
}

/** The part that needs no secret. */
export function prepare(program: Program): Checked {
  const { workspace } = program;
  const sources = gatherSources(program);
  const findings = [sources.findings];
  const markIgnoredText = ignoredTextMarker(program);
  const clusters = sources.clusters.map((model, index) => {
    for (const unit of model.units)
      unit.resources = unit.resources
        .map(markIgnoredText)
        .map((resource) => (isSecret(resource.object) ? withEncodedTokens(resource) : resource));
    const layout = layOut(model);
    findings.push(layout.findings, layout.files.flatMap(misplacedTokens), checkCluster(model, layout.files));
    findings.push(checkInputs(program.clusters[index], layout.files, workspace));
    return { model, files: layout.files };
  });
  findings.push(sources.unusedPatches());
  if (program.isWhole)
    findings.push(
      idleCleartextSecrets(program, sources.clusters),
      strandedCharts(sources.clusters),
      checkWaivers(clusters),
    );
  findings.push(program.review?.(sources.clusters, findings.flat()) ?? []);
  throwOnErrors(findings.flat());
  return { clusters, findings: findings.flat(), pins: sources.pins };
}

/** The part that reads the secret state. */
export function finish(program: Program, checked: Checked, options: RenderOptions): Rendering {
  const { clusters, secrets, vaults } = revealSecrets(program, checked, options);
  const moves = movesOf(program, clusters);
  const revealed = vaults.flatMap((vault) => [...vault.known]);
  const findings = [
    ...checked.findings,
    ...vaults.flatMap((vault) => vault.findings),
    ...checkFiles(clusters, revealed),
    ...unrotated(vaults, options),
    ...moves.findings,
  ];
  throwOnErrors(findings);
  return {
    workspace: program.workspace,
    clusters,
    files: [...withHousekeeping(clusters, program.isWhole), ...moves.files],
    secrets,
    usedSecrets: new Set(vaults.flatMap((vault) => [...vault.used])),
    findings,
    pins: checked.pins,
    scope: program.isWhole ? '' : clusters[0].prefix,
  };
}
