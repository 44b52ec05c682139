import { ANNOTATION_LIMIT } from '../../model/apply-size';
import { Kinds } from '../../model/kinds';
import { groupKindOf } from '../../model/object';
import type { ApiRule, Constraint } from '../rule';
import { all, among, at, forbids, format, is, keys, needs, pattern, refuse, when } from './constraints';
import { dnsLabel, isQualifiedName, labelValue, pathSegment, qualifiedName, serviceName, subdomain } from './formats';

/** The kinds whose names are not subdomains, or have a further limit. */
const NAMES = new Map(
  Object.entries({
    Namespace: [dnsLabel],
    Service: [serviceName],
    'StatefulSet.apps': [dnsLabel],
    'CronJob.batch': [
      subdomain,
      pattern(/^.{0,52}$/, 'use at most 52 characters, as the names of its Jobs are 11 longer'),
    ],
    'ClusterRole.rbac.authorization.k8s.io': [pathSegment],
    'ClusterRoleBinding.rbac.authorization.k8s.io': [pathSegment],
    'Role.rbac.authorization.k8s.io': [pathSegment],
    'RoleBinding.rbac.authorization.k8s.io': [pathSegment],
    'APIService.apiregistration.k8s.io': [pathSegment],
    'CertificateSigningRequest.certificates.k8s.io': [pathSegment],
    'ClusterTrustBundle.certificates.k8s.io': [pathSegment],
    'CSIDriver.storage.k8s.io': [pathSegment],
    Event: [pathSegment],
    'IPAddress.networking.k8s.io': [pathSegment],
    'PodDisruptionBudget.policy': [pathSegment],
  }),
);
const ANY_NAME = [subdomain];
const KINDS = new Kinds();

export const labels = all(keys(qualifiedName), at('*', labelValue));

const annotationSize: Constraint = (field, report) => {
  const size = field.values.reduce((sum, { key, text }) => sum + Buffer.byteLength(key + text), 0);
  if (size > ANNOTATION_LIMIT) report(field, `hold ${size} bytes`, `keep them to ${ANNOTATION_LIMIT}`);
};
const annotationKey = format(
  (key) => isQualifiedName(key.toLowerCase()),
  'use at most 63 letters, digits and inner - _ or ., after an optional prefix such as example.com/',
);
export const annotations = all(keys(annotationKey), annotationSize);

const labelsAndAnnotations = [at('metadata.labels', labels), at('metadata.annotations', annotations)];
const standardFinalizer = pattern(
  /\/|^(?:kubernetes|orphan|foregroundDeletion)$/,
  'give it a prefix, such as example.com/',
);
/** Other groups only warn of a finalizer without a prefix. */
const STRICT_FINALIZERS =
  /^(?:v1|apps\/v1|batch\/v1|autoscaling\/v\d|networking\.k8s\.io\/v1|rbac\.authorization\.k8s\.io\/v1|storage\.k8s\.io\/v1|discovery\.k8s\.io\/v1|scheduling\.k8s\.io\/v1)$/;

const objectMetadata = all(
  ...labelsAndAnnotations,
  at(
    'metadata.finalizers[]',
    qualifiedName,
    when(({ resource }) => STRICT_FINALIZERS.test(resource.object.apiVersion), standardFinalizer),
  ),
  at(
    'metadata.namespace',
    when(({ resource }) => KINDS.isNamespaced(resource.object) !== false, dnsLabel),
  ),
  at(
    'metadata.ownerReferences',
    refuse(
      (list) => list.items.filter((owner) => owner.get('controller').value === true).length > 1,
      '',
      'name more than one controller',
      'set controller on one only',
    ),
  ),
);

/** Names, labels, annotations and label selectors. */
export const invalidMetadata: ApiRule = {
  name: 'invalid-metadata',
  objects(root, report) {
    for (const constraint of NAMES.get(groupKindOf(root.resource.object)) ?? ANY_NAME)
      constraint(root.get('metadata.name'), report);
    objectMetadata(root, report);
  },
  types: {
    PodTemplateSpec: labelsAndAnnotations,
    PersistentVolumeClaimTemplate: [
      ...labelsAndAnnotations,
      forbids('metadata.name metadata.namespace', 'in a claim template'),
    ],
    LabelSelector: [at('matchLabels', labels)],
    LabelSelectorRequirement: [
      at('key', qualifiedName),
      at('operator', among('In', 'NotIn', 'Exists', 'DoesNotExist')),
      at('values[]', labelValue),
      when(is('operator', 'In', 'NotIn'), needs('values', 'In and NotIn need values')),
      when(is('operator', 'Exists', 'DoesNotExist'), forbids('values', 'with Exists or DoesNotExist')),
    ],
    Namespace: [at('spec.finalizers[]', qualifiedName, standardFinalizer)],
  },
};
