// The stage that gives each file its text, and each Secret its values.

import type { Finding } from '../base/errors/finding';
import type { ClusterRendering } from '../model/files';
import type { Program } from '../model/program';
import { SecretState } from '../secrets/state';
import { Vault, type RenderOptions } from '../secrets/vault';
import type { Checked } from './rendering';
import { withText } from './text';

export interface Revealed {
  readonly clusters: readonly ClusterRendering[];
  readonly secrets: SecretState;
  /** One for each cluster, or none if no secret was to be revealed. */
  readonly vaults: readonly Vault[];
}

export function revealSecrets(program: Program, checked: Checked, options: RenderOptions): Revealed {
  const { workspace, hasLooseCharts } = program;
  const secrets = new SecretState(workspace, program.ageRecipients);
  const vaults: Vault[] = [];
  const clusters = checked.clusters.map(({ model, files }): ClusterRendering => {
    const scope = model.settings.name;
    const prefix = scope === undefined ? '' : `${scope}/`;
    const vault =
      options.secrets === 'skip'
        ? undefined
        : new Vault(secrets, { ...options, rootDir: workspace.rootDir, scope, hasLooseCharts });
    if (vault) vaults.push(vault);
    return { ...model, prefix, files: withText(files, { prefix, workspace, vault, sops: model.argocd?.sops }) };
  });
  return { clusters, secrets, vaults };
}

/** An error for each secret that was to be rotated, and that this run did not make. */
export function unrotated(vaults: readonly Vault[], { rotate = [] }: RenderOptions): Finding[] {
  const made = new Set(vaults.flatMap((vault) => [...vault.made]));
  return [...new Set(rotate)]
    .filter((name) => !made.has(name))
    .map((name) => ({
      severity: 'error',
      message: `this run does not make ${name}, so nothing was rotated`,
      fix: 'rotate only what main.ts generates now, with its inputs at hand; `argosmith secret set --force` replaces a stored value',
    }));
}
