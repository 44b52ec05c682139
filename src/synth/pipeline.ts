// The pipeline, from what main.ts asks for to files as data: sources, layout, checks, secrets, text.

import { InputError, isError, throwOnErrors } from '../base/errors/finding';
import { withoutWaits } from '../checks/echoes';
import { ignoredTextMarker } from '../checks/leaks/ignored-text';
import { checkFiles } from '../checks/run';
import { layOut } from '../layout/layout';
import { after } from '../model/failure';
import { isSecret } from '../model/object';
import type { Program } from '../model/program';
import { withHousekeeping } from '../output/files';
import { addAbsentSecrets } from '../secrets/absent';
import { withEncodedTokens } from '../secrets/content';
import { withExternalSecrets } from '../secrets/external';
import type { RenderOptions } from '../secrets/maker';
import { watchArrivals } from '../secrets/masks';
import { checkApp } from './checks';
import { movesOf } from './moves';
import type { Checked, Rendering } from './rendering';
import { revealSecrets, withMasks, withRecords } from './secrets';
import { gatherWhatWorks } from './sources';

export function render(program: Program, options: RenderOptions = {}): Rendering {
  return finish(program, prepare(program), options);
}

/** The part that needs no secret. Each stage goes on past the errors of those before it, as far as it can. */
export function prepare(program: Program): Checked {
  const lostMasks = watchArrivals(program);
  const sources = gatherWhatWorks(program);
  const [findings, lost] = [withoutWaits(sources.findings), lostMasks()];
  const markIgnoredText = ignoredTextMarker(program);
  const clusters = sources.clusters.map((model) => {
    for (const unit of model.units)
      unit.resources = unit.resources
        .map(markIgnoredText)
        .flatMap((each) => (isSecret(each.object) ? withExternalSecrets(withEncodedTokens(each), model) : each));
    if (!program.isTrial) addAbsentSecrets(model, program.workspace);
    return { model, ...after(findings, () => layOut(model)) };
  });
  findings.push(...sources.unusedPatches());
  findings.push(...after(findings, () => checkApp(program, clusters, findings)));
  // A mask may also be lost to another error, which is then the one to report.
  if (!findings.some(isError)) findings.push(...lost);
  const checked = { clusters, findings, pins: sources.pins };
  if (!findings.some(isError)) return checked;
  const masked = after(findings, () => withMasks(checked, program.workspace));
  throw new InputError([...findings, ...checkFiles(masked.clusters, [])]);
}

/** The part that reads the secret state. */
export function finish(program: Program, checked: Checked, options: RenderOptions): Rendering {
  const { clusters, secrets, ...revealed } = revealSecrets(program, checked, options);
  const moves = movesOf(program, clusters);
  const findings = [
    ...checked.findings,
    ...revealed.findings,
    ...checkFiles(clusters.map(withRecords), revealed.known),
    ...moves.findings,
  ];
  throwOnErrors(findings);
  return {
    workspace: program.workspace,
    clusters,
    files: [...withHousekeeping(clusters, program.isWhole), ...moves.files],
    secrets,
    findings,
    pins: checked.pins,
    scope: program.isWhole ? '' : clusters[0].prefix,
  };
}
