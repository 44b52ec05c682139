import type { Rule } from '../rule';
import { settingsIn } from './applications';

const PART_OF = 'app.kubernetes.io/part-of';
/** Keys of argocd-cm that people put among the command-line parameters. */
const CM_KEY = /^(?:url|application\.(?:instanceLabelKey|resourceTrackingMethod)|(?:oidc|dex)\.config|admin\.enabled|resource\.(?:customizations|exclusions|inclusions).*)$/;

/** Settings that Argo CD would not see. */
export const argocdSettings: Rule = {
  name: 'argocd-settings',
  check(inventory, report) {
    const configMaps = inventory.all('ConfigMap').filter(({ resource }) => !resource.sealed);
    for (const data of settingsIn(configMaps, 'argocd-cm')) {
      const label = data.parent?.get('metadata.labels').entry(PART_OF);
      // Under `lint` this may be a patch for the real ConfigMap.
      if (label && label.text !== 'argocd') report(label, 'is not argocd, so Argo CD does not see this ConfigMap', `add the label ${PART_OF}: argocd`, inventory.input.app ? 'error' : 'warning');
    }
    for (const entry of settingsIn(configMaps, 'argocd-cmd-params-cm').flatMap(({ values }) => values)) {
      if (CM_KEY.test(String(entry.key))) report(entry, 'has no effect in this ConfigMap', 'move it to argocd-cm, which is configs.cm in the chart');
    }
  },
};
