import type { Inventory } from '../inventory';
import { podsOf } from '../references/pods';
import type { Report, Rule } from '../rule';
import { programOf, settingsIn } from './applications';
import { checkNotifiers } from './secret-references';
import { checkParams, checkSettings } from './setting-values';

const PART_OF = 'app.kubernetes.io/part-of';
/** Keys of argocd-cm that people put among the command-line parameters. */
const CM_KEY =
  /^(?:url|application\.(?:instanceLabelKey|resourceTrackingMethod)|(?:oidc|dex)\.config|admin\.enabled|resource\.(?:customizations|exclusions|inclusions).*)$/;

/** Settings that Argo CD would not see or could not read, or that do something else than they seem to. */
export const argocdSettings: Rule = {
  name: 'argocd-settings',
  check(inventory, report) {
    const configMaps = inventory.all('ConfigMap').filter(({ resource }) => !resource.sealed);
    for (const data of settingsIn(configMaps, 'argocd-cm')) {
      const label = data.parent?.get('metadata.labels').entry(PART_OF);
      // Under `lint` this may be a patch for the real ConfigMap.
      if (label && label.text !== 'argocd')
        report(
          label,
          'is not argocd, so Argo CD does not see this ConfigMap',
          `add the label ${PART_OF}: argocd`,
          inventory.input.app ? 'error' : 'warning',
        );
      checkScheme(inventory, data.get('url').text, report);
      checkSettings(inventory, data, report);
    }
    for (const data of settingsIn(configMaps, 'argocd-notifications-cm')) checkNotifiers(inventory, data, report);
    for (const data of settingsIn(configMaps, 'argocd-cmd-params-cm')) checkParams(data, report);
    for (const entry of settingsIn(configMaps, 'argocd-cmd-params-cm').flatMap(({ values }) => values)) {
      if (CM_KEY.test(String(entry.key)))
        report(entry, 'has no effect in this ConfigMap', 'move it to argocd-cm, which is configs.cm in the chart');
    }
    for (const container of inventory
      .shared(podsOf)
      .flatMap((pod) => pod.select('spec.containers[]'))
      .filter((one) => programOf(one) === 'argocd-repo-server')) {
      const variable = container.select('env[].name').find(({ text }) => text === 'GIT_SSL_CAINFO');
      if (variable)
        report(
          variable,
          "is GIT_SSL_CAINFO, which replaces git's trust for every host",
          "put the CA under its host's name in argocd-tls-certs-cm, as certificateAuthorities on ArgoCd does",
          'warning',
        );
    }
  },
};

/**
 * Only a warning, as a load balancer in front may end TLS. An annotation about certificates or TLS says that one does.
 */
function checkScheme(inventory: Inventory, url: string, report: Report): void {
  const host = /^https:\/\/([^/:]+)/.exec(url)?.[1];
  const ingresses = inventory
    .all('Ingress.networking.k8s.io')
    .filter((ingress) => host && ingress.texts('spec.rules[].host').includes(host));
  if (
    ingresses.length === 0 ||
    ingresses.some(
      (ingress) =>
        !ingress.get('spec.tls').isBlank || /tls|ssl|cert/i.test(ingress.get('metadata.annotations').keys.join()),
    )
  )
    return;
  report(
    ingresses[0].get('spec.tls'),
    `is missing, but Argo CD's URL is ${url}`,
    'give the Ingress TLS, or make the URL http',
    'warning',
  );
}
