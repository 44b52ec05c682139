import { closest } from '../../base/errors/suggest';
import { groupKindOf, groupOf, type KubeObject } from '../../model/object';
import type { Rule } from '../rule';
import { kubernetesTable, objectsByKind, versionsIn, type KindInfo } from './tables';

/** The minor version from which Kubernetes no longer serves an API, by `apiVersion kind` or else by apiVersion. */
const REMOVED = new Map(
  Object.entries({
    'admissionregistration.k8s.io/v1beta1 MutatingWebhookConfiguration': 22,
    'admissionregistration.k8s.io/v1beta1 ValidatingWebhookConfiguration': 22,
    'admissionregistration.k8s.io/v1beta1 ValidatingAdmissionPolicy': 34,
    'admissionregistration.k8s.io/v1beta1 ValidatingAdmissionPolicyBinding': 34,
    'admissionregistration.k8s.io/v1alpha1 ValidatingAdmissionPolicy': 32,
    'admissionregistration.k8s.io/v1alpha1 ValidatingAdmissionPolicyBinding': 32,
    'apiextensions.k8s.io/v1beta1': 22,
    'apiregistration.k8s.io/v1beta1': 22,
    'apps/v1beta1': 16,
    'apps/v1beta2': 16,
    'autoscaling/v2beta1': 25,
    'autoscaling/v2beta2': 26,
    'batch/v1beta1': 25,
    'batch/v2alpha1': 21,
    'certificates.k8s.io/v1beta1 CertificateSigningRequest': 22,
    'coordination.k8s.io/v1beta1 Lease': 22,
    'discovery.k8s.io/v1beta1': 25,
    'events.k8s.io/v1beta1': 25,
    'extensions/v1beta1': 16,
    'extensions/v1beta1 Ingress': 22,
    'flowcontrol.apiserver.k8s.io/v1beta1': 26,
    'flowcontrol.apiserver.k8s.io/v1beta2': 29,
    'flowcontrol.apiserver.k8s.io/v1beta3': 32,
    'networking.k8s.io/v1beta1 Ingress': 22,
    'networking.k8s.io/v1beta1 IngressClass': 22,
    'node.k8s.io/v1beta1': 25,
    'policy/v1beta1': 25,
    'rbac.authorization.k8s.io/v1alpha1': 23,
    'rbac.authorization.k8s.io/v1beta1': 22,
    'scheduling.k8s.io/v1beta1': 22,
    'storage.k8s.io/v1beta1 CSIDriver': 22,
    'storage.k8s.io/v1beta1 CSINode': 22,
    'storage.k8s.io/v1beta1 CSIStorageCapacity': 27,
    'storage.k8s.io/v1beta1 StorageClass': 22,
    'storage.k8s.io/v1beta1 VolumeAttachment': 22,
  }),
);

/** The minor version that first serves an API, keyed in the same way. */
const ADDED = new Map(
  Object.entries({
    'admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy': 30,
    'admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding': 30,
    'autoscaling/v2': 23,
    'batch/v1 CronJob': 21,
    'discovery.k8s.io/v1': 21,
    'flowcontrol.apiserver.k8s.io/v1': 29,
    'networking.k8s.io/v1 IPAddress': 33,
    'networking.k8s.io/v1 ServiceCIDR': 33,
    'policy/v1': 21,
    'resource.k8s.io/v1': 34,
    'storage.k8s.io/v1 CSIStorageCapacity': 24,
    'storage.k8s.io/v1 VolumeAttributesClass': 34,
  }),
);

function minorIn(minors: ReadonlyMap<string, number>, key: string): number {
  return minors.get(key) ?? minors.get(key.split(' ')[0]) ?? NaN;
}

/** The built-in APIs of a Kubernetes version, each as `apps/v1` and as `apps/v1/Deployment`. */
export function builtInApis(minor: number): string[] {
  const isServed = (key: string): boolean => !(minor < minorIn(ADDED, key) || minor >= minorIn(REMOVED, key));
  const keys = [...Object.keys(kubernetesTable().kinds), ...REMOVED.keys()].filter(
    (key) => isServed(key) && !key.includes('alpha'),
  );
  return [...new Set(keys.flatMap((key) => [key.split(' ')[0], key.replace(' ', '/')]))];
}

export const apiVersion: Rule = {
  name: 'api-version',
  check(inventory, report) {
    for (const [info, roots] of inventory.shared(objectsByKind)) {
      const fault = apiVersionFault(roots[0].resource.object, info, inventory.minor);
      if (fault) for (const root of roots) report(root.get('apiVersion'), ...fault);
    }
  },
};

/** Cause and fix, if the cluster certainly does not serve this kind under this apiVersion. */
export function apiVersionFault(
  object: KubeObject,
  { source, table, schema }: KindInfo,
  minor: number,
): [string, string] | undefined {
  const { apiVersion: version, kind } = object;
  const lookUp = (minors: Map<string, number>): number => minorIn(minors, `${version} ${kind}`);
  if (minor < lookUp(ADDED))
    return [
      `${version} has no ${kind} before Kubernetes 1.${lookUp(ADDED)}, and the target is 1.${minor}`,
      'set the Kubernetes version that the cluster runs, or use an older API',
    ];
  if (schema !== undefined) return undefined;
  if (source === 'crd')
    return [
      `${version} is not served by the CRD of ${kind}`,
      `use ${versionsIn(table, kind).join(' or ') || 'a CRD that serves a version'}`,
    ];
  if (groupKindOf(object) === 'IstioOperator.install.istio.io')
    return [
      `${version} is ignored by Istio, which removed its operator in 1.24`,
      'install the base, istiod and gateway charts instead',
    ];
  // The group of a custom resource always has a dot.
  if (source !== 'kubernetes' && groupOf(object).includes('.')) return undefined;

  const current = versionsIn(kubernetesTable(), kind).at(-1);
  if (minor >= lookUp(REMOVED)) {
    const instead =
      kind === 'PodSecurityPolicy'
        ? 'label the namespace with pod-security.kubernetes.io/enforce instead'
        : 'remove the object';
    return [
      `${version} ${kind} was removed in Kubernetes 1.${lookUp(REMOVED)}, and the target is 1.${minor}`,
      current ? `use ${current}` : instead,
    ];
  }
  const likelyKind = closest(
    kind,
    Object.keys(kubernetesTable().kinds).map((key) => key.split(' ')[1]),
  );
  const mayBeNew = /(?:alpha|beta)\d+$/.test(version) || (minor > Number(table.version?.split('.')[1]) && !likelyKind);
  if (source === 'kubernetes' && mayBeNew) return undefined;
  return [
    `${version} has no kind ${kind}`,
    current
      ? `use ${current}`
      : likelyKind
        ? `did you mean ${likelyKind}?`
        : 'give the full API group and version, such as example.com/v1',
  ];
}
