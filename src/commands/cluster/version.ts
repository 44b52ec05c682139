import type { Finding } from '../../base/errors/finding';
import type { ClusterRendering } from '../../model/files';
import { minorOf } from '../../model/versions';
import type { Kubectl } from './kubectl';

/** Charts and checks depend on the minor version, so a cluster that runs another may refuse what synth passed. */
export function versionMismatch({ settings, locate }: ClusterRendering, kubectl: Kubectl): Finding[] {
  const { name, kubernetesVersion } = settings;
  // Whatever reads from the cluster next reports one that does not answer.
  const { stdout } = kubectl.run(['get', '--raw=/version', '--request-timeout=5s']);
  const actual = /"gitVersion":\s*"v(\d+\.\d+\.\d+)/.exec(stdout)?.[1];
  if (actual === undefined || minorOf(actual) === minorOf(kubernetesVersion)) return [];
  return [
    {
      severity: 'warning',
      subject: name,
      place: locate(),
      message: `context ${kubectl.context} runs Kubernetes ${actual}, but this was rendered for ${kubernetesVersion}`,
      fix: `set kubernetesVersion: '${actual}' on the ${name ? 'Cluster' : 'GitOpsApp'}, and run argosmith synth`,
    },
  ];
}
