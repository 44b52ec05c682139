// What is known of the controllers that make objects in a cluster.

/** As `kind name`: what Kubernetes, Argo CD or Istio make by themselves, or leave to the user to add later. */
const EVERYWHERE = new RegExp(
  '^(?:ServiceAccount default|ConfigMap (?:kube-root-ca\\.crt|istio-ca-root-cert|openshift-service-ca\\.crt|extension-apiserver-authentication)' +
    '|Secret argocd-(?:server-tls|initial-admin-secret)|Service kubernetes|AppProject default' +
    '|ClusterRole (?:cluster-admin|admin|edit|view|system:.*)|Role (?:extension-apiserver-authentication-reader|system:.*))$',
);

/** The fields that name the Secret that an object of some kind gives rise to. The first that is set counts. */
export const SECRET_MAKERS = new Map(
  Object.entries({
    'Certificate.cert-manager.io': ['spec.secretName'],
    'Issuer.cert-manager.io': ['spec.acme.privateKeySecretRef.name'],
    'SealedSecret.bitnami.com': ['metadata.name'],
    'ExternalSecret.external-secrets.io': ['spec.target.name', 'metadata.name'],
    'SecretProviderClass.secrets-store.csi.x-k8s.io': ['spec.secretObjects[].secretName'],
  }),
);
export const ISSUER_ANNOTATION = /^(?:cert-manager\.io\/(?:cluster-)?issuer|kubernetes\.io\/tls-acme)$/;
export const COPY_ANNOTATION =
  /^(?:reflector\.v1\.k8s\.emberstack\.com\/reflection-auto-enabled|replicator\.v1\.mittwald\.de\/replicate-to.*)$/;
/**
 * Groups whose objects only configure something, whichever CRD describes them. Any other custom resource may have an
 * operator make objects.
 */
export const PASSIVE =
  /(?:^(?:\w*Monitor|PrometheusRule)\.monitoring\.coreos\.com|^(?:Application|ApplicationSet|AppProject|Rollout|\w*Template)\.argoproj\.io|\.(?:traefik\.io|cilium\.io|istio\.io|cert-manager\.io|kiali\.io|gateway\.networking\.k8s\.io))$/;

export function isAlwaysThere(kind: string, name: string): boolean {
  return EVERYWHERE.test(`${kind} ${name}`);
}
