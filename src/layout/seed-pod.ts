// Where the seed Job's pod may run, and where it gets its image: as Argo CD's own pods do.

import { getPath, type Data } from '../base/data';
import { valuesAt } from '../base/patterns';
import { groupOf, type KubeObject } from '../model/object';
import type { ClusterModel } from '../model/units';
import { ARGOCD_IMAGE_REPOSITORY, KUBECTL_IMAGE_REPOSITORY } from '../model/versions';
import { isArgoCdPart } from './applications';
import { podOf } from './references';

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
        runAsUser: assignsUser(model, objects, workloads, redis) ? undefined : NON_ROOT_USER,
        seccompProfile: { type: 'RuntimeDefault' },
      },
    },
  };
}

/** OpenShift gives each pod a user id, and refuses one that names its own. */
function assignsUser(
  { settings }: ClusterModel,
  objects: readonly KubeObject[],
  argocd: readonly KubeObject[],
  redis?: Data,
): boolean {
  const groups = [...settings.apiVersions.map((version) => version.split('/')[0]), ...objects.map(groupOf)];
  const userIds = ['securityContext', 'containers[].securityContext'].flatMap((path) =>
    valuesAt(redis, `${path}.runAsUser`),
  );
  return (
    groups.some((group) => group.endsWith('.openshift.io')) ||
    // The repo server is told its user's name for an id that its image does not know.
    valuesAt(argocd.map(podOf), '[].spec.containers[].env[].name').includes('USER_NAME') ||
    // Redis's image would run as root.
    (redis !== undefined && userIds.length === 0)
  );
}

/** Without its tag and digest. */
function imageOf(pod: Data | undefined): string {
  return String(getPath(pod, ['containers', 0, 'image']) ?? '').replace(/(:[^/@]+)?(@.*)?$/, '');
}

/**
 * kubectl's repository, named by the rule that Argo CD's shows: a prefix before upstream's whole name, before its
 * path, or before its last part. An Argo CD image of the user's own is no sign of a mirror, unless Redis's is beside
 * it.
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
