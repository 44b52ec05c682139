// kubectl cannot create a CRD and an object of its kind in one run, so a Job applies bootstrap/ from inside the cluster.

import { basename } from 'node:path/posix';
import { compareText, groupBy, type Data } from '../base/data';
import { shortHash } from '../base/hash';
import { toJsonText } from '../base/json';
import { toYaml } from '../base/yaml/write';
import type { PlannedFile } from '../model/files';
import type { Kinds } from '../model/kinds';
import { groupOf, type KubeObject } from '../model/object';
import { KUBECTL_IMAGE_REPOSITORY } from '../model/versions';

export const SEED_NAME = 'argosmith-seed';
const MOUNT = '/seed';
const RBAC = 'rbac.authorization.k8s.io';
/** Keeps each ConfigMap, escaped as JSON, within what client-side apply takes. */
const CONFIG_MAP_BYTES = 180_000;

export function seedObjects(
  files: readonly PlannedFile[],
  namespace: string,
  kubernetesVersion: string,
  kinds: Kinds,
  patched: (object: KubeObject) => KubeObject,
): KubeObject[] {
  const configMaps = configMapsOf(files, namespace);
  const access = accessTo(
    files.flatMap(({ resources }) => resources.map(({ object }) => object)),
    namespace,
    kinds,
  );
  const spec = jobSpec(configMaps, kubernetesVersion);
  const job = patched({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: SEED_NAME, namespace }, spec });
  // A Job's template is immutable, and a finished Job does not run again.
  const name = `${job.metadata.name}-${shortHash(toJsonText([job.spec, configMaps]))}`;
  const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: SEED_NAME, namespace } };
  return [...[account, ...access, ...configMaps].map(patched), { ...job, metadata: { ...job.metadata, name } }];
}

function configMapsOf(files: readonly PlannedFile[], namespace: string): KubeObject[] {
  const parts: Record<string, string>[] = [];
  let room = 0;
  for (const { path, resources } of files) {
    const text = toYaml(resources[0].object);
    const size = Buffer.byteLength(JSON.stringify(text)) + path.length;
    if (size > room) [room, parts[parts.length]] = [CONFIG_MAP_BYTES, {}];
    parts[parts.length - 1][keyOf(path, resources[0].object)] = text;
    room -= size;
  }
  return parts.map((data, index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: index ? `${SEED_NAME}-${index + 1}` : SEED_NAME, namespace },
    data,
  }));
}

/** kubectl goes by name, and Argo CD looks again only after minutes at an Application that came before its project. */
function keyOf(path: string, { kind }: KubeObject): string {
  return (kind === 'AppProject' ? '0-' : '') + basename(path);
}

/** It may create the seeded kinds, and read and patch just the seeded objects. A kind of unknown scope needs a ClusterRole. */
function accessTo(objects: readonly KubeObject[], home: string, kinds: Kinds): KubeObject[] {
  const byNamespace = groupBy(objects, (object) =>
    kinds.isNamespaced(object) ? object.metadata.namespace : undefined,
  );
  return [...byNamespace].flatMap(([namespace, seeded]) => {
    const rules = [...groupBy(seeded, (object) => `${groupOf(object)}/${object.kind}`).values()].flatMap((same) => {
      const target = { apiGroups: [groupOf(same[0])], resources: [kinds.pluralOf(same[0])] };
      const resourceNames = same.map(({ metadata }) => metadata.name).sort(compareText);
      return [
        { ...target, verbs: ['create'] },
        { ...target, resourceNames, verbs: ['get', 'patch'] },
      ];
    });
    const kind = namespace ? 'Role' : 'ClusterRole';
    const common = { apiVersion: `${RBAC}/v1`, metadata: { name: SEED_NAME, namespace } };
    const subjects = [{ kind: 'ServiceAccount', name: SEED_NAME, namespace: home }];
    return [
      { ...common, kind, rules },
      { ...common, kind: `${kind}Binding`, roleRef: { apiGroup: RBAC, kind, name: SEED_NAME }, subjects },
    ];
  });
}

/**
 * kubectl applies what it can and fails for a kind whose CRD is not there yet, so the Job's retries do the waiting,
 * for over an hour. Once the finished Job is cleaned up, the next `kubectl apply` runs it again.
 */
function jobSpec(configMaps: readonly KubeObject[], kubernetesVersion: string): Data {
  const container = {
    name: 'apply',
    image: `${KUBECTL_IMAGE_REPOSITORY}:v${kubernetesVersion}`,
    command: ['kubectl', 'apply', '-f', MOUNT],
    env: [{ name: 'HOME', value: '/tmp' }],
    resources: { requests: { cpu: '10m', memory: '64Mi' }, limits: { memory: '512Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [
      { name: 'seed', mountPath: MOUNT, readOnly: true },
      { name: 'tmp', mountPath: '/tmp' },
    ],
  };
  const names = configMaps.map(({ metadata }) => ({ name: metadata.name }));
  const seed =
    names.length === 1
      ? { configMap: names[0] }
      : { projected: { sources: names.map((configMap) => ({ configMap })) } };
  return {
    backoffLimit: 20,
    ttlSecondsAfterFinished: 600,
    template: {
      // A mesh's sidecar would keep the pod from finishing.
      metadata: { labels: { 'app.kubernetes.io/name': SEED_NAME, 'sidecar.istio.io/inject': 'false' } },
      spec: {
        serviceAccountName: SEED_NAME,
        restartPolicy: 'OnFailure',
        nodeSelector: { 'kubernetes.io/os': 'linux' },
        securityContext: { runAsNonRoot: true, runAsUser: 65532, seccompProfile: { type: 'RuntimeDefault' } },
        containers: [container],
        volumes: [
          { name: 'seed', ...seed },
          { name: 'tmp', emptyDir: {} },
        ],
      },
    },
  };
}
