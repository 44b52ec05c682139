// What an object names that it cannot work without, and what it gives others under a name that is not its own.

import { getPath, isRecord, type Data } from '../base/data';
import { valuesAt } from '../base/patterns';
import { isBuiltIn } from '../model/kinds';
import { groupKindOf, type KubeObject } from '../model/object';
import { IN_POD, type PodReference } from '../model/pod-references';

export interface Reference {
  /** `Secret`, `StorageClass.storage.k8s.io` */
  readonly groupKind: string;
  readonly namespace?: string;
  readonly name: string;
  /** A pod tries to pull its image without a Secret that is missing. */
  readonly isForPull?: boolean;
}

/** The name under which the default class of a kind is known. No object can have it. */
const DEFAULT = '(default)';
const STORAGE_CLASS = 'StorageClass.storage.k8s.io';
/** Known by its name alone, since an Application gets its namespace only in the layout. */
const PROJECT = 'AppProject.argoproj.io';

/** A Pod, or a template of pods. Of custom kinds, only a Rollout is known to use its template as it stands. */
export function podOf(object: KubeObject): Data | undefined {
  if (!isBuiltIn(object) && object.kind !== 'Rollout') return undefined;
  const owner = object.kind === 'CronJob' ? getPath(object, ['spec', 'jobTemplate']) : object;
  const pod = object.kind === 'Pod' ? object : getPath(owner, ['spec', 'template']);
  return isRecord(pod) && isRecord(pod.spec) ? pod : undefined;
}

/** Where a pod's spec names an object of its namespace, as text or as a record. */
const POD_FIELDS: readonly PodReference[] = [
  ...IN_POD,
  { groupKind: 'PersistentVolumeClaim', pattern: 'volumes[].persistentVolumeClaim.claimName' },
  { groupKind: 'ServiceAccount', pattern: 'serviceAccountName' },
  { groupKind: 'ServiceAccount', pattern: 'serviceAccount' },
];

function to(groupKind: string, name: unknown, namespace?: unknown): Reference[] {
  if (typeof name !== 'string' || name === '') return [];
  return [{ groupKind, name, namespace: typeof namespace === 'string' ? namespace : undefined }];
}

function ofPod(spec: Data, namespace: string | undefined): Reference[] {
  const nameIn = (field: unknown): unknown =>
    isRecord(field) ? field.optional !== true && (field.secretName ?? field.name) : field;
  return [
    ...POD_FIELDS.flatMap(({ groupKind, pattern }) =>
      valuesAt(spec, pattern).flatMap((field) => to(groupKind, nameIn(field), namespace)),
    ),
    ...valuesAt(spec, 'imagePullSecrets[].name')
      .flatMap((name) => to('Secret', name, namespace))
      .map((secret) => ({ ...secret, isForPull: true })),
    ...to('PriorityClass.scheduling.k8s.io', spec.priorityClassName),
    ...to('RuntimeClass.node.k8s.io', spec.runtimeClassName),
    ...valuesAt(spec, 'volumes[].ephemeral.volumeClaimTemplate.spec').flatMap(ofClaim),
  ];
}

function ofClaim(spec: unknown): Reference[] {
  const volume = to('PersistentVolume', getPath(spec, ['volumeName']));
  return volume.length > 0 ? volume : to(STORAGE_CLASS, getPath(spec, ['storageClassName']) ?? DEFAULT);
}

/** A `{ kind, name }` whose kind is of the namespace or, with the prefix `Cluster`, of the whole cluster. */
function eitherScope(field: unknown, kind: string, group: string, namespace: string | undefined): Reference[] {
  const given = String(getPath(field, ['kind']) ?? kind);
  const groupKind = `${given}.${getPath(field, ['group']) ?? group}`;
  return to(groupKind, getPath(field, ['name']), given.includes('Cluster') ? undefined : namespace);
}

const BY_KIND = new Map(
  Object.entries<(spec: Data, object: KubeObject) => Reference[]>({
    PersistentVolumeClaim: ofClaim,
    'StatefulSet.apps': (spec) => valuesAt(spec, 'volumeClaimTemplates[].spec').flatMap(ofClaim),
    [STORAGE_CLASS]: (_spec, { provisioner }) => to('CSIDriver.storage.k8s.io', provisioner),
    'Ingress.networking.k8s.io': (spec) => to('IngressClass.networking.k8s.io', spec.ingressClassName ?? DEFAULT),
    'Gateway.gateway.networking.k8s.io': (spec) => to('GatewayClass.gateway.networking.k8s.io', spec.gatewayClassName),
    'Application.argoproj.io': (spec) => to(PROJECT, spec.project),
    'ApplicationSet.argoproj.io': (spec) => to(PROJECT, getPath(spec, ['template', 'spec', 'project'])),
    'Certificate.cert-manager.io': (spec, { metadata }) =>
      eitherScope(spec.issuerRef, 'Issuer', 'cert-manager.io', metadata.namespace),
    'ExternalSecret.external-secrets.io': (spec, { metadata }) =>
      ['secretStoreRef', 'data[].sourceRef.storeRef', 'dataFrom[].sourceRef.storeRef']
        .flatMap((path) => valuesAt(spec, path))
        .flatMap((store) => eitherScope(store, 'SecretStore', 'external-secrets.io', metadata.namespace)),
  }),
);

export function referencesOf(object: KubeObject): Reference[] {
  const pod = podOf(object);
  const own = BY_KIND.get(groupKindOf(object))?.(isRecord(object.spec) ? object.spec : {}, object) ?? [];
  return pod ? [...own, ...ofPod(pod.spec as Data, object.metadata.namespace)] : own;
}

/** The Secret that a controller makes of the object, or another name of the object itself. */
export function aliasesOf({ apiVersion, kind, metadata, spec }: KubeObject): Reference[] {
  const groupKind = groupKindOf({ apiVersion, kind });
  const secret = (name: unknown): Reference[] => to('Secret', name, metadata.namespace);
  if (groupKind === PROJECT) return to(PROJECT, metadata.name);
  if (groupKind === 'Certificate.cert-manager.io') return secret(getPath(spec, ['secretName']));
  if (groupKind === 'SealedSecret.bitnami.com') return secret(metadata.name);
  if (groupKind === 'ExternalSecret.external-secrets.io')
    return secret(getPath(spec, ['target', 'name']) ?? metadata.name);
  const isDefault =
    kind.endsWith('Class') && metadata.annotations?.[`${kind.toLowerCase()}.kubernetes.io/is-default-class`] === 'true';
  return isDefault ? to(groupKind, DEFAULT) : [];
}
