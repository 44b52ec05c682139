import type { Finding } from '../base/errors/finding';
import { holdsSecrets, type ClusterRendering, type OutputFile, type PlannedFile } from '../model/files';
import { isSecret } from '../model/object';
import type { Waiver } from '../model/settings';
import type { ClusterModel } from '../model/units';
import { argocdFolderSize } from './argocd/folder-size';
import { CEL_RULE } from './cel/report';
import { Inventory, type CheckInput } from './inventory';
import { credentialsIn } from './leaks/known-secret';
import { leakScanner, type CommittedText } from './leaks/scan';
import { Reporter } from './reporter';
import { API_RULES, LEAK_RULES, RULES } from './rules';
import { ObjectChecker } from './schema/schema';
import { checkUserRules } from './user-rules';
import { WAIVER_RULE, checkWaiverAnnotations } from './waivers';

/** The checks on the objects of one cluster, as they will be written. Secrets are still tokens. */
export function checkCluster(model: ClusterModel, files: readonly PlannedFile[]): Finding[] {
  const { kubernetesVersion, existing, waive } = model.settings;
  const resources = files.flatMap((file) => file.resources);
  return checkObjects(
    { resources, knownCrds: model.knownCrds, kubernetesVersion, existing, namespace: 'default', app: { model, files } },
    waive,
  );
}

/** The checks on the text of the files. `revealed` are the passwords and tokens that this synth used; one cluster's must not stand in another's files either. */
export function checkFiles(clusters: readonly ClusterRendering[], revealed: readonly string[]): Finding[] {
  const hidden = clusters.flatMap(({ files }) => files.filter(holdsSecrets)).flatMap(({ resources }) => resources);
  const scanForLeaks = leakScanner(LEAK_RULES, [...revealed, ...credentialsIn(hidden)]);
  return clusters.flatMap(({ files, settings }) => {
    const reporter = new Reporter(settings.waive);
    argocdFolderSize.check(files, reporter.for(argocdFolderSize.name));
    scanForLeaks(files.flatMap(committedTextOf), reporter);
    return reporter.findings;
  });
}

/** A Secret in a plain file is there by the user's explicit choice, so only the content of other Secrets counts as a leak in it. */
function committedTextOf({ path, form, content, resources }: OutputFile): CommittedText[] {
  return form === 'local' || content === undefined
    ? []
    : [
        {
          file: path,
          text: String(content),
          resources,
          mayHoldSecrets: resources.some(({ object }) => isSecret(object)),
        },
      ];
}

export function checkObjects(input: CheckInput, waivers: readonly Waiver[] = []): Finding[] {
  const inventory = new Inventory(input);
  const reporter = new Reporter(waivers);
  const checker = new ObjectChecker(inventory, API_RULES, (rule) => reporter.for(rule, rule !== CEL_RULE));
  for (const root of inventory.objects) if (!root.resource.sealed) checker.check(root);
  for (const { name, check } of RULES) check(inventory, reporter.for(name));
  if (input.app) checkUserRules(input.app.model, inventory.objects, reporter);
  checkWaiverAnnotations(inventory, reporter.for(WAIVER_RULE));
  return reporter.findings;
}
