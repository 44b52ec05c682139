import { kubernetesTable } from './schemas';

/** The minor version from which Kubernetes no longer serves an API, by `apiVersion kind` or else by apiVersion. */
export const REMOVED = new Map(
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

/** The minor version that first serves an API, keyed in the same way. After 1.33, the tables of kinds say it. */
export const ADDED = new Map(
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
    'storage.k8s.io/v1 CSIStorageCapacity': 24,
  }),
);

export function minorIn(minors: ReadonlyMap<string, number>, key: string): number {
  return minors.get(key) ?? minors.get(key.split(' ')[0]) ?? NaN;
}

/** The built-in APIs of a Kubernetes version, each as `apps/v1` and as `apps/v1/Deployment`. */
export function builtInApis(minor: number): string[] {
  const isServed = (key: string): boolean => !(minor < minorIn(ADDED, key) || minor >= minorIn(REMOVED, key));
  const keys = [...Object.keys(kubernetesTable(minor).kinds), ...REMOVED.keys()].filter(
    (key) => isServed(key) && !key.includes('alpha'),
  );
  return [...new Set(keys.flatMap((key) => [key.split(' ')[0], key.replace(' ', '/')]))];
}
