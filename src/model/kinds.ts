import { getPath } from '../base/data';
import { groupKindOf, groupOf, isCrd, type KubeObject } from './object';

type Typed = Pick<KubeObject, 'apiVersion' | 'kind'>;

/** The API groups that Kubernetes itself serves, each with its cluster-scoped kinds. */
const BUILT_IN: Readonly<Record<string, string>> = {
  '': 'ComponentStatus Namespace Node PersistentVolume',
  'admissionregistration.k8s.io':
    'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration',
  'apiextensions.k8s.io': 'CustomResourceDefinition',
  'apiregistration.k8s.io': 'APIService',
  apps: '',
  autoscaling: '',
  batch: '',
  'certificates.k8s.io': 'CertificateSigningRequest ClusterTrustBundle',
  'coordination.k8s.io': '',
  'discovery.k8s.io': '',
  'events.k8s.io': '',
  extensions: 'PodSecurityPolicy',
  'flowcontrol.apiserver.k8s.io': 'FlowSchema PriorityLevelConfiguration',
  'networking.k8s.io': 'IngressClass IPAddress ServiceCIDR',
  'node.k8s.io': 'RuntimeClass',
  policy: 'PodSecurityPolicy',
  'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding',
  'resource.k8s.io': 'DeviceClass DeviceTaintRule ResourceSlice',
  'scheduling.k8s.io': 'PriorityClass',
  'storage.k8s.io': 'CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass',
};

/** The same for the groups that imports/ covers. */
const IMPORTED: Readonly<Record<string, string>> = {
  'argoproj.io': 'ClusterAnalysisTemplate ClusterWorkflowTemplate',
  'bitnami.com': '',
  'cert-manager.io': 'ClusterIssuer',
  'external-secrets.io': 'ClusterExternalSecret ClusterPushSecret ClusterSecretStore',
  'gateway.networking.k8s.io': 'GatewayClass',
  'kiali.io': '',
  'networking.istio.io': '',
  'security.istio.io': '',
  'telemetry.istio.io': '',
  'traefik.io': '',
  'trust.cert-manager.io': 'Bundle',
};

const KNOWN_GROUPS = { ...BUILT_IN, ...IMPORTED };
const CLUSTER_SCOPED = new Set([
  ...Object.entries(KNOWN_GROUPS).flatMap(([group, kinds]) =>
    kinds.split(' ').map((kind) => (group ? `${kind}.${group}` : kind)),
  ),
  // Cilium's group holds many more kinds of either scope.
  'CiliumL2AnnouncementPolicy.cilium.io',
  'CiliumLoadBalancerIPPool.cilium.io',
]);

export function isBuiltIn(object: Typed): boolean {
  return Object.hasOwn(BUILT_IN, groupOf(object));
}

/** What is known of kinds: the tables above, and the CRDs among `objects`. */
export class Kinds {
  private readonly crds = new Map<string, KubeObject>();

  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) {
      if (isCrd(object))
        this.crds.set(`${getPath(object, ['spec', 'names', 'kind'])}.${getPath(object, ['spec', 'group'])}`, object);
    }
  }

  /** Undefined for a kind that is not known. */
  isNamespaced(object: Typed): boolean | undefined {
    const groupKind = groupKindOf(object);
    const crd = this.crds.get(groupKind);
    if (crd) return getPath(crd, ['spec', 'scope']) !== 'Cluster';
    if (CLUSTER_SCOPED.has(groupKind)) return false;
    return Object.hasOwn(KNOWN_GROUPS, groupOf(object)) ? true : undefined;
  }

  /** A custom kind's name in RBAC rules. Without its CRD, that is the plural that the usual generators give it. */
  pluralOf(object: Typed): string {
    const declared = getPath(this.crds.get(groupKindOf(object)), ['spec', 'names', 'plural']);
    if (typeof declared === 'string') return declared;
    const kind = object.kind.toLowerCase();
    return /[^aeiou]y$/.test(kind) ? `${kind.slice(0, -1)}ies` : /(s|x|z|ch|sh)$/.test(kind) ? `${kind}es` : `${kind}s`;
  }
}

export function isSystemNamespace(name: string): boolean {
  return ['default', 'kube-system', 'kube-public', 'kube-node-lease'].includes(name);
}
