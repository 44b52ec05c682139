// Where the seed Job's pod may run, and where it gets its image: as Argo CD's own pods do.

import { getPath, type Data } from '../base/data';
import { groupOf } from '../model/object';
import type { ClusterModel } from '../model/units';
import { ARGOCD_IMAGE_REPOSITORY, KUBECTL_IMAGE_REPOSITORY } from '../model/versions';
import { isArgoCdPart } from './applications';
import { podOf, valuesAt } from './references';

const NON_ROOT_USER = 65532;

export interface Surroundings {
  readonly image: string;
  /** Fields of the pod's spec. */
  readonly pod: Data;
}

export function surroundingsOf(model: ClusterModel): Surroundings {
  const objects = model.units.flatMap(({ resources }) => resources.map(({ object }) => object));
  const workloads = objects.filter((object) => isArgoCdPart(model, object) && podOf(object));
  const [controller, redis] = ['application-controller', 'redis'].map((component) => {
    const found = workloads.find(({ metadata }) => metadata.labels?.['app.kubernetes.io/component'] === component);
    return found && (podOf(found)?.spec as Data);
  });
  // Redis's image runs as root, so its pod goes without a user id only where the cluster hands one out.
  const userIds = ['securityContext', 'containers.*.securityContext'].flatMap((path) =>
    valuesAt(redis, `${path}.runAsUser`),
  );
  const groups = [...model.settings.apiVersions.map((version) => version.split('/')[0]), ...objects.map(groupOf)];
  const assignsUser = (redis && userIds.length === 0) || groups.some((group) => group.endsWith('.openshift.io'));

  const { nodeSelector, tolerations, imagePullSecrets, priorityClassName, runtimeClassName } = controller ?? {};
  const nodeAffinity = getPath(controller, ['affinity', 'nodeAffinity']);
  const { seedImage, kubernetesVersion } = model.settings;
  return {
    image: seedImage ?? `${mirrored(imageOf(controller), imageOf(redis))}:v${kubernetesVersion}`,
    pod: {
      nodeSelector: { 'kubernetes.io/os': 'linux', ...(nodeSelector as Data) },
      affinity: nodeAffinity ? { nodeAffinity } : undefined,
      tolerations,
      imagePullSecrets,
      priorityClassName,
      runtimeClassName,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: assignsUser ? undefined : NON_ROOT_USER,
        seccompProfile: { type: 'RuntimeDefault' },
      },
    },
  };
}

/** Without its tag and digest. */
function imageOf(pod: Data | undefined): string {
  return String(getPath(pod, ['containers', 0, 'image']) ?? '').replace(/(:[^/@]+)?(@.*)?$/, '');
}

/**
 * kubectl's repository, named by the rule that Argo CD's shows: a prefix before upstream's whole name, before its
 * path, or before its last part. An Argo CD image of the user's own is no sign of a mirror, unless Redis's is beside it.
 */
function mirrored(argocd: string, redis: string): string {
  const pathOf = (repository: string): string => repository.slice(repository.indexOf('/'));
  if (argocd.endsWith(`/${ARGOCD_IMAGE_REPOSITORY}`))
    return argocd.slice(0, -ARGOCD_IMAGE_REPOSITORY.length) + KUBECTL_IMAGE_REPOSITORY;
  const path = pathOf(ARGOCD_IMAGE_REPOSITORY);
  const prefix = argocd.slice(0, argocd.endsWith(path) ? -path.length : argocd.lastIndexOf('/'));
  const isMirror = argocd !== ARGOCD_IMAGE_REPOSITORY && redis.startsWith(`${prefix}/`);
  return isMirror ? prefix + pathOf(KUBECTL_IMAGE_REPOSITORY) : KUBECTL_IMAGE_REPOSITORY;
}
