import { throwOnErrors, type Finding } from '../base/errors/finding';
// The whole pipeline up to files as data: constructs, plain objects, layout, checks, text.
import { checkCluster, checkFiles } from '../checks/run';
import { checkWaivers } from '../checks/waivers';
import { placeOf } from '../constructs/call-sites';
import { Cluster } from '../constructs/cluster';
import { collect } from '../constructs/collect';
import type { GitOpsApp } from '../constructs/gitops-app';
import { settingsOf } from '../constructs/settings';
import { layOut } from '../layout/layout';
import { isSecret } from '../model/object';
import type { ClusterModel, ClusterRendering, PlannedFile, Rendering, RenderOptions } from '../model/units';
import { repoPathWarning } from '../output/destination';
import { housekeepingFiles, topFiles, withText } from '../output/files';
import { misplacedTokens, withEncodedTokens } from '../secrets/fill';
import { SecretState } from '../secrets/state';
import { Vault } from '../secrets/vault';

export interface Checked {
  readonly clusters: readonly { readonly model: ClusterModel; readonly files: readonly PlannedFile[] }[];
  readonly findings: readonly Finding[];
}

export function render(app: GitOpsApp, options: RenderOptions = {}): Rendering {
  return finish(app, prepare(app, options.cluster), options);
}

/** The part that needs no secret. */
export function prepare(app: GitOpsApp, cluster?: string): Checked {
  const collected = collect(app, cluster);
  const { repo } = settingsOf(app.props);
  const findings = [
    collected.findings,
    repo && !app.props.repo?.path ? repoPathWarning(app.workspace, app.outdir, repo.path) : [],
  ];
  const clusters = collected.clusters.map((model) => {
    for (const unit of model.units)
      unit.resources = unit.resources.map((resource) =>
        isSecret(resource.object) ? withEncodedTokens(resource) : resource,
      );
    const layout = layOut(model);
    findings.push(layout.findings, layout.files.flatMap(misplacedTokens), checkCluster(model, layout.files));
    return { model, files: layout.files };
  });
  if (cluster === undefined)
    findings.push(
      idleCleartextSecrets(app, collected.clusters),
      strandedCharts(collected.clusters),
      checkWaivers(clusters),
    );
  throwOnErrors(findings.flat());
  return { clusters, findings: findings.flat() };
}

/** The part that reads the secret state. */
export function finish(app: GitOpsApp, checked: Checked, options: RenderOptions): Rendering {
  const { workspace } = app;
  const secrets = new SecretState(workspace, app.props.ageRecipients);
  const hasLooseCharts = app.node.children.some((child) => !(child instanceof Cluster));
  const findings = [checked.findings];
  const revealed: string[][] = [];
  const usedSecrets = new Set<string>();
  const unrotated = new Set(options.rotate);
  const clusters = checked.clusters.map(({ model, files: planned }): ClusterRendering => {
    const scope = model.settings.name;
    const prefix = scope === undefined ? '' : `${scope}/`;
    const vault =
      options.secrets === 'skip'
        ? undefined
        : new Vault(secrets, { ...options, rootDir: workspace.rootDir, scope, hasLooseCharts });
    const files = withText(planned, { prefix, workspace, vault, sops: model.argocd?.sops });
    findings.push(vault?.findings ?? []);
    revealed.push([...(vault?.known ?? [])]);
    for (const name of vault?.used ?? []) usedSecrets.add(name);
    for (const name of vault?.made ?? []) unrotated.delete(name);
    return { ...model, prefix, files };
  });
  findings.push(checkFiles(clusters, revealed.flat()));
  const fix =
    'rotate only what main.ts generates now, with its inputs at hand; `argosmith secret set --force` replaces a stored value';
  findings.push(
    [...unrotated].map((name) => ({
      severity: 'error',
      message: `this run does not make ${name}, so nothing was rotated`,
      fix,
    })),
  );
  throwOnErrors(findings.flat());

  const isAllInClusters = options.cluster === undefined && clusters.every(({ prefix }) => prefix);
  const files = [
    ...(isAllInClusters ? topFiles(clusters.some(({ settings }) => settings.repo)) : []),
    ...clusters.flatMap((cluster) => [...housekeepingFiles(cluster.prefix, cluster.files), ...cluster.files]),
  ];
  return {
    workspace,
    clusters,
    files,
    secrets,
    usedSecrets,
    findings: findings.flat(),
    scope: options.cluster === undefined ? '' : clusters[0].prefix,
  };
}

/** A live root Application would take the few charts that are left for all there is, and prune Argo CD. */
function strandedCharts(models: readonly ClusterModel[]): Finding[] {
  const loose = models.find(({ settings }) => settings.name === undefined);
  if (!loose?.settings.repo || loose.argocd || !models.some(({ argocd }) => argocd)) return [];
  const message = 'stands outside every Cluster, where there is no Argo CD';
  return loose.units.map(({ name, locate }) => ({
    severity: 'error',
    subject: name,
    place: locate(),
    message,
    fix: 'move it into a Cluster',
  }));
}

function idleCleartextSecrets(app: GitOpsApp, models: readonly ClusterModel[]): Finding[] {
  const idle = new Set(models.flatMap(({ settings }) => settings.cleartextSecrets));
  for (const { object } of idle.size > 0
    ? models.flatMap(({ units }) => units.flatMap(({ resources }) => resources))
    : []) {
    if (isSecret(object)) idle.delete(`${object.metadata.namespace}/${object.metadata.name}`);
  }
  return [...idle].map((name) => ({
    severity: 'error',
    place: placeOf(app),
    message: `cleartextSecrets names ${name}, but there is no such Secret`,
    fix: 'correct or remove it',
  }));
}
