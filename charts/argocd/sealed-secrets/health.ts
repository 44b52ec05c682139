import type { GitOpsChart } from 'argosmith/kit';

const SETTING = 'resource.customizations.health.bitnami.com_SealedSecret';

/** Argo CD's own check takes the status of an earlier change for that of the last, and so would let pods go ahead. */
const HEALTH = `local status = obj.status or {}
if status.observedGeneration == obj.metadata.generation then
  for _, condition in ipairs(status.conditions or {}) do
    if condition.type == "Synced" then
      return { status = condition.status == "True" and "Healthy" or "Degraded", message = condition.message }
    end
  end
end
return { status = "Progressing", message = "The controller has yet to open this change" }
`;

/** A check of the user's own stays. */
export function addHealthCheck(chart: GitOpsChart): void {
  chart.patch({ kind: 'ConfigMap', name: 'argocd-cm' }, (settings) => {
    settings.data = { [SETTING]: HEALTH, ...settings.data };
  });
}
