import { isRecord } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { toJsonText } from '../base/json';
import { holdsSecrets, type ClusterRendering, type OutputFile } from '../model/files';
import { isSecret, type Resource } from '../model/object';
import type { Program } from '../model/program';
import type { Waiver } from '../model/settings';
import { storedFormOf } from '../model/stored-spec';
import { acrossClusters } from './across-clusters';
import { argocdFolderSize } from './argocd/folder-size';
import { withoutEchoes } from './echoes';
import { Inventory, type CheckInput, type LaidOut } from './inventory';
import { credentialsIn } from './leaks/known-secret';
import { leakScanner, type CommittedText } from './leaks/scan';
import { Reporter } from './reporter';
import { API_RULES, LEAK_RULES, RULES } from './rules';
import { SharedWork, checkEachObject } from './schema/schema';
import { checkUserRules } from './user-rules';
import { WAIVER_RULE, checkWaiverAnnotations } from './waivers';

/** The findings for the objects of each cluster, as they will be written. Secrets are still tokens. */
export function checkClusters(program: Program, clusters: readonly LaidOut[]): Finding[][] {
  const shared = new SharedWork(program.workspace);
  const findings = clusters.map(({ model, files }) => {
    const { kubernetesVersion, existing, waive } = model.settings;
    const resources = files.flatMap((file) => file.resources);
    const input = { resources, knownCrds: model.knownCrds, kubernetesVersion, existing, namespace: 'default' };
    return checkObjects({ ...input, app: { model, files, program } }, waive, shared);
  });
  shared.passed.save();
  return findings;
}

/**
 * The checks on the text of the files. `revealed` are the passwords and tokens that this synth used; one cluster's
 * must not stand in another's files either.
 */
export function checkFiles(clusters: readonly ClusterRendering[], revealed: readonly string[]): Finding[] {
  const hidden = clusters.flatMap(({ files }) => files.filter(holdsSecrets)).flatMap(({ resources }) => resources);
  const scanForLeaks = leakScanner(LEAK_RULES, [...revealed, ...credentialsIn(hidden)]);
  const results = clusters.map((cluster) => {
    const { files, settings } = cluster;
    const reporter = new Reporter(settings.waive);
    argocdFolderSize.check(files, reporter.for(argocdFolderSize.name));
    scanForLeaks(files.flatMap(committedTextOf), reporter);
    return { name: settings.name, findings: withoutEchoes(cluster, reporter.findings) };
  });
  return acrossClusters(results);
}

function committedTextOf({ path, form, content, resources }: OutputFile): CommittedText[] {
  if (form === 'local' || content === undefined) return [];
  // A Secret in a plain file is there by the user's choice, so only the content of other Secrets is a leak in it.
  const mayHoldSecrets = resources.some(({ object }) => isSecret(object));
  return [{ file: path, text: withoutChartSchemas(resources) ?? String(content), resources, mayHoldSecrets }];
}

/** A stored spec is a chart's own text, which no value has touched. Its schemas are most of a cluster's bytes. */
function withoutChartSchemas([only, other]: readonly Resource[]): string | undefined {
  if (!only || other || !isRecord(only.object.spec) || !storedFormOf(only.object.spec)) return undefined;
  return toJsonText({ ...only.object, spec: only.object.spec.conversion });
}

export function checkObjects(input: CheckInput, waivers: readonly Waiver[] = [], shared = new SharedWork()): Finding[] {
  const inventory = new Inventory(input);
  const reporter = new Reporter(waivers);
  checkEachObject(inventory, API_RULES, reporter, shared);
  for (const { name, check } of RULES) check(inventory, reporter.for(name));
  if (input.app) checkUserRules(input.app.model, inventory.objects, reporter);
  checkWaiverAnnotations(inventory, reporter.for(WAIVER_RULE));
  return reporter.findings;
}
