// kubectl cannot create a CRD and an object of its kind in one run, so a Job applies bootstrap/ from inside the
// cluster.

import { basename } from 'node:path/posix';
import { compareText, groupBy, type Data } from '../base/data';
import { shortHash } from '../base/hash';
import { toJsonText } from '../base/json';
import { toYaml } from '../base/yaml/write';
import { holdsSecrets, type PlannedFile } from '../model/files';
import { Kinds } from '../model/kinds';
import { groupOf, type KubeObject } from '../model/object';
import { ADMISSION, stageOf } from '../model/order';
import { BOOTSTRAP, EARLY_SEED_FILE, SEED_FILE } from '../model/paths';
import type { ClusterModel } from '../model/units';
import { argoNamespaceOf } from './applications';
import { surroundingsOf, type Surroundings } from './seed-pod';

export const SEED_NAME = 'argosmith-seed';
const MOUNT = '/seed';
const RBAC = 'rbac.authorization.k8s.io';
/** kubectl looks for a kind among the CRDs when a busy API server has yet to publish its schema. */
const LIST_CRDS = { apiGroups: ['apiextensions.k8s.io'], resources: ['customresourcedefinitions'], verbs: ['list'] };
/** Keeps each ConfigMap, escaped as JSON, within what client-side apply takes. */
const CONFIG_MAP_BYTES = 180_000;

/** The Job for those of `files` that are in bootstrap/, and what it needs. */
export function seedFile(model: ClusterModel, files: readonly PlannedFile[]): PlannedFile | undefined {
  const seeded = files.filter((file) => file.path.startsWith(BOOTSTRAP) && !holdsSecrets(file));
  if (seeded.length === 0) return undefined;
  const kinds = new Kinds(
    [...model.knownCrds, ...files.flatMap(({ resources }) => resources)].map(({ object }) => object),
  );
  // A webhook whose pods have yet to start would refuse the Job.
  const hasWebhook = files.some(
    ({ path, resources }) => !path.includes('/') && resources.some(({ object }) => stageOf(object) === ADMISSION),
  );
  const resources = seedObjects(model, seeded, kinds).map((object) => ({ object, locate: model.locate }));
  return { path: hasWebhook ? EARLY_SEED_FILE : SEED_FILE, form: 'plain', resources };
}

function seedObjects(model: ClusterModel, files: readonly PlannedFile[], kinds: Kinds): KubeObject[] {
  const namespace = model.argocd || model.settings.repo ? argoNamespaceOf(model) : 'kube-system';
  const patched = (object: KubeObject): KubeObject => model.patchGenerated({ object, locate: model.locate }).object;
  const configMaps = configMapsOf(files, namespace);
  const access = accessTo(
    files.flatMap(({ resources }) => resources.map(({ object }) => object)),
    namespace,
    kinds,
  );
  const spec = jobSpec(configMaps, surroundingsOf(model));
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

/**
 * It may create the seeded kinds, and read and patch just the seeded objects. A kind of unknown scope needs a
 * ClusterRole.
 */
function accessTo(objects: readonly KubeObject[], home: string, kinds: Kinds): KubeObject[] {
  const byNamespace = groupBy(objects, (object) =>
    kinds.isNamespaced(object) ? object.metadata.namespace : undefined,
  );
  return [...new Map([[undefined, []], ...byNamespace])].flatMap(([namespace, seeded]) => {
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
      { ...common, kind, rules: namespace ? rules : [...rules, LIST_CRDS] },
      { ...common, kind: `${kind}Binding`, roleRef: { apiGroup: RBAC, kind, name: SEED_NAME }, subjects },
    ];
  });
}

/**
 * kubectl applies what it can and fails for a kind whose CRD is not there yet, so the Job's retries do the waiting,
 * for over an hour. Once the finished Job is cleaned up, the next `kubectl apply` runs it again.
 */
function jobSpec(configMaps: readonly KubeObject[], { image, pod }: Surroundings): Data {
  const container = {
    name: 'apply',
    image,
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
        ...pod,
        containers: [container],
        volumes: [
          { name: 'seed', ...seed },
          { name: 'tmp', emptyDir: {} },
        ],
      },
    },
  };
}
