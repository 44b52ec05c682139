// The work of `argosmith apply`.

import { relative } from 'node:path';
import { createInterface } from 'node:readline';
import { RunError, type Finding } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { programOf } from '../../constructs/collect';
import { workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { describe } from '../../model/object';
import { destinationOf } from '../../output/destination';
import { render } from '../../synth/pipeline';
import { mustBeCurrent } from '../check/run';
import { gitStateOf } from '../cluster/snapshot';
import { targetsOf, type TargetOptions } from '../cluster/target';
import { planFor, type Plan } from './plan';
import { describeLogin, describePlan } from './report';
import { Stages } from './stages';

export interface ApplyOptions extends TargetOptions {
  readonly cluster?: string;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly replaceSecrets?: boolean;
  /** In seconds, for each cluster. */
  readonly timeout: number;
}

/** Every cluster is planned before any is changed. */
export async function apply(app: GitOpsApp, options: ApplyOptions): Promise<void> {
  const rendering = render(programOf(app, options.cluster), { secrets: 'read' });
  const { path: folder } = destinationOf(workspaceOf(app), app.outdir);
  // Argo CD would at once put back what dist/ says.
  mustBeCurrent(folder, rendering, options.cluster);
  tell(rendering.findings);
  const plans = targetsOf(app, rendering.clusters, options).map((target) =>
    planFor(target, folder, options.replaceSecrets ?? false),
  );

  process.stdout.write(plans.map((plan) => describePlan(plan, process.stdout)).join('\n'));
  tell([
    ...plans.flatMap(keptSecrets),
    ...(plans.some(({ cluster }) => cluster.settings.repo) ? notPushed(folder) : []),
  ]);
  if (options.dryRun) return say('dry run: nothing was applied');
  if (!options.yes) await confirm(plans);

  for (const plan of plans) {
    if (plans.length > 1) say(`\ncontext ${plan.kubectl.context}`);
    const deferred = await new Stages(plan, options.timeout, say).run();
    for (const object of deferred) say(`left for Argo CD, as the cluster has no CRD for it yet: ${describe(object)}`);
    process.stdout.write(`done\n${describeLogin(plan)}`);
  }
}

async function confirm(plans: readonly Plan[]): Promise<void> {
  process.stdout.write(`Apply to ${plans.map(({ kubectl }) => kubectl.context).join(', ')}? [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value: answer } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) say('');
  if (!/^y(es)?$/i.test(String(answer).trim()))
    throw new RunError({ message: 'not confirmed, so nothing was applied', fix: 'answer y, or pass --yes' });
}

function keptSecrets({ kept }: Plan): Finding[] {
  return kept.map(({ secret, keys }) => ({
    severity: 'warning',
    subject: describe(secret),
    message: `the cluster holds a value of ${keys.join(', ')} that the secret state never had, so it stays as it is`,
    fix: 'pull first, or keep it with argosmith secret set --force; to replace it, pass --replace-secrets',
  }));
}

function notPushed(folder: string): Finding[] {
  const state = gitStateOf(folder);
  const message = `${relative('.', folder)} has ${state} changes, and Argo CD follows only what is pushed`;
  return state
    ? [
        {
          severity: 'warning',
          message,
          fix: state === 'unpushed' ? 'git push' : 'git add -A && git commit && git push',
        },
      ]
    : [];
}

function tell(findings: readonly Finding[]): void {
  process.stderr.write(formatFindings(findings, process.stderr));
}

function say(line: string): void {
  process.stdout.write(`${line}\n`);
}
