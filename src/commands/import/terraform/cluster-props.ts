// Terraform rendered each chart for the cluster as it is, and its state does not say what that cluster has.

import type { GitOpsAppProps } from '../../../constructs/props/app';
import { visible } from '../../init/source';
import { apisThatMatter, type LiveCluster } from '../live';
import { objectsOf } from '../trial';
import { reasonOf } from '../unconvertible';
import type { Conversion } from './convert';
import { setOf } from './program';

/** The version of the live cluster, and those of its APIs that make a difference to a release. */
export function clusterPropsOf({ releases, findings }: Conversion, live: LiveCluster | undefined): GitOpsAppProps {
  if (!live) {
    if (releases.length > 0)
      findings.push({
        severity: 'note',
        message:
          'a chart may make more, such as a ServiceMonitor, where the cluster has the API, and no cluster was named',
        fix: 'to keep such objects, import again with --force and --context NAME',
      });
    return {};
  }
  const { kubernetesVersion } = live;
  const apis = releases.flatMap((release) => {
    const { resource, name, namespace, chart, values } = release;
    const props = { releaseName: name, namespace, chart, values, set: setOf(release) };
    try {
      return apisThatMatter(live.apis, (apiVersions) =>
        objectsOf(name, { className: 'HelmRelease', props, removed: [] }, { kubernetesVersion, apiVersions }),
      );
    } catch (error) {
      findings.push({
        severity: 'warning',
        subject: visible(resource.address),
        message: `it could not be rendered to see which of the cluster's APIs it asks for: ${reasonOf(error)}`,
        fix: "if it makes a ServiceMonitor or the like, add that API to the app's apiVersions",
      });
      return [];
    }
  });
  return { kubernetesVersion, apiVersions: apis.length > 0 ? [...new Set(apis)] : undefined };
}
