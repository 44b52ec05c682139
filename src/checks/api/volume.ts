import type { ApiRule, Constraint } from '../rule';
import {
  all,
  among,
  at,
  atMostOne,
  exactlyOne,
  filled,
  format,
  has,
  keys,
  needs,
  pattern,
  range,
  refuse,
  unique,
  when,
} from './constraints';
import { dnsLabel, isQualifiedName, quantityNotNegative, quantityPositive, relativePath, subdomain } from './formats';

const SHARED_SOURCES =
  'awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker gcePersistentDisk glusterfs hostPath iscsi nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume';

const fileMode: Constraint = (field, report) => {
  if (field.number < 0 || field.number > 0o777)
    report(
      field,
      `is ${field.value}, which is not a file mode`,
      'use 0 to 511, or octal such as 0644 in YAML and 0o644 in TypeScript',
    );
};
const fileName = all(relativePath, pattern(/^(?!\.\.)/, 'do not start it with ..'));
const noBacksteps = at('path', pattern(/^(?!(?:.*\/)?\.\.(?:\/|$))/s, 'use a path without ..'));
const driverName = pattern(
  /^(?=.{1,63}$)[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/i,
  'use at most 63 letters, digits, and inner hyphens and dots',
);
const iscsiName = pattern(
  /^(?=iqn).*iqn\.\d{4}-\d\d\.[-.A-Za-z\d]+:[^,;*&$|\s]+$|^eui.[A-Za-z\d]{16}$|^naa.[A-Za-z\d]{32}$/,
  'use a name such as iqn.2001-04.com.example:disk1, or one that starts with eui. or naa.',
);
const iscsi = [
  at('iqn initiatorName', filled, iscsiName),
  at('lun', range(0, 255)),
  when(
    (source) => source.get('chapAuthDiscovery').value === true || source.get('chapAuthSession').value === true,
    needs('secretRef', 'CHAP needs it'),
  ),
];
const accessModes = [
  needs('accessModes'),
  refuse(
    (spec) => spec.texts('accessModes[]').includes('ReadWriteOncePod') && new Set(spec.texts('accessModes[]')).size > 1,
    'accessModes',
    'combine ReadWriteOncePod with another mode',
    'keep one of them',
  ),
  at('volumeMode', filled),
  at('storageClassName volumeAttributesClassName', subdomain),
];

/** Volumes of pods, claims, persistent volumes and storage classes. */
export const invalidVolume: ApiRule = {
  name: 'invalid-volume',
  types: {
    Volume: [
      at('name', dnsLabel),
      atMostOne(
        `${SHARED_SOURCES} configMap downwardAPI emptyDir ephemeral gitRepo image persistentVolumeClaim projected secret`,
      ),
    ],
    ConfigMapVolumeSource: [needs('name'), at('defaultMode', fileMode)],
    SecretVolumeSource: [needs('secretName'), at('defaultMode', fileMode)],
    DownwardAPIVolumeSource: [at('defaultMode', fileMode)],
    DownwardAPIVolumeFile: [
      at('path', fileName),
      at('mode', fileMode),
      exactlyOne('fieldRef resourceFieldRef'),
      at('resourceFieldRef', needs('containerName')),
      at(
        'fieldRef.fieldPath',
        pattern(
          /^metadata\.(?:name|namespace|uid|(?:labels|annotations)(?:\['.+'\])?)$/,
          'use metadata.name, metadata.namespace, metadata.uid, metadata.labels or metadata.annotations',
        ),
      ),
    ],
    KeyToPath: [at('path', fileName), at('mode', fileMode)],
    ProjectedVolumeSource: [at('defaultMode', fileMode), unique('sources[].*.items[].path')],
    VolumeProjection: [
      atMostOne('secret configMap downwardAPI serviceAccountToken clusterTrustBundle podCertificate'),
      at('secret configMap', needs('name')),
    ],
    ServiceAccountTokenProjection: [at('expirationSeconds', range(600, 2 ** 32)), at('path', fileName)],
    EmptyDirVolumeSource: [at('sizeLimit', quantityNotNegative)],
    HostPathVolumeSource: [noBacksteps],
    LocalVolumeSource: [noBacksteps],
    NFSVolumeSource: [at('path', pattern(/^\//, 'use an absolute path'))],
    ISCSIVolumeSource: iscsi,
    ISCSIPersistentVolumeSource: [...iscsi, at('secretRef', needs('name'))],
    CSIVolumeSource: [at('driver', driverName), at('nodePublishSecretRef', needs('name'))],
    CSIPersistentVolumeSource: [at('driver', driverName)],
    EphemeralVolumeSource: [needs('volumeClaimTemplate')],
    PersistentVolumeClaim: [needs('spec')],
    PersistentVolumeClaimSpec: [
      ...accessModes,
      needs('resources.requests.storage'),
      at('resources.requests.storage', quantityPositive),
    ],
    PersistentVolume: [needs('spec')],
    PersistentVolumeSpec: [
      ...accessModes,
      needs('capacity.storage'),
      at('capacity', keys(among('storage')), at('storage', quantityPositive)),
      exactlyOne(`${SHARED_SOURCES} local`),
      when(has('local'), needs('nodeAffinity', 'a local volume needs it')),
      at('nodeAffinity', needs('required')),
    ],
    StorageClass: [
      at(
        'provisioner',
        format((name) => isQualifiedName(name.toLowerCase()), 'use a name such as csi.example.com'),
      ),
      at('reclaimPolicy', among('Delete', 'Retain')),
      at('volumeBindingMode', filled),
      at('parameters', keys(pattern(/./s, 'give it a name'))),
    ],
  },
};
