// Every version pin and image name. docs/pins.md says how to move each.

/** The Kubernetes version that charts are rendered and checked for, unless the app names another. */
export const KUBERNETES_VERSION = '1.34.0';

/** Of each minor version that still gets patches, the first release without a known flaw. Oldest first. */
export const ARGOCD_PATCHED = ['v3.4.19', 'v3.5.13', 'v3.6.7'];
/** The default of the built-in install, which also takes the minor version before it. */
export const ARGOCD_VERSION = 'v3.5.13';
export const ARGOCD_IMAGE_REPOSITORY = 'quay.io/argoproj/argocd';
export const REDIS_VERSION = '8.2.3-alpine';
export const REDIS_IMAGE_REPOSITORY = 'public.ecr.aws/docker/library/redis';
/** The chart version that the built-in install mirrors. */
export const ARGOCD_CHART_VERSION = '10.1.1';
/** The first chart that can run ARGOCD_VERSION. */
export const ARGOCD_OLDEST_CURRENT_CHART = '9.5.12';
export const ARGOCD_CHART = { repo: 'https://argoproj.github.io/argo-helm', name: 'argo-cd' };

export const KUBECTL_IMAGE_REPOSITORY = 'registry.k8s.io/kubectl';
export const SOPS_IMAGE = 'ghcr.io/getsops/sops:v3.11.0-alpine';
export const SEALED_SECRETS_IMAGE = 'docker.io/bitnami/sealed-secrets-controller:0.36.6';

export const CILIUM_VERSION = '1.20';

export const HARNESS_DELEGATE_IMAGE = 'us-docker.pkg.dev/gar-prod-setup/harness-public/harness/delegate:26.02.88404';
/** The upgrader replaces its own image, so Harness's manifests start it from `latest` too. */
export const HARNESS_UPGRADER_IMAGE = 'us-docker.pkg.dev/gar-prod-setup/harness-public/harness/upgrader:latest';

/** The charts base, istiod, cni and gateway share a repository and a version. */
export const ISTIO_CHARTS = { repo: 'https://blob.istio.io/istio-release/charts', version: '1.31.0' };
/** Named outright, since the default registry of the 1.30 charts is being retired. */
export const ISTIO_IMAGE_HUB = 'docker.io/istio';
export const KIALI_OPERATOR_CHART = {
  repo: 'https://kiali.org/helm-charts',
  name: 'kiali-operator',
  version: '2.29.0',
};
export const ARGO_WORKFLOWS_CHART = {
  repo: 'https://argoproj.github.io/argo-helm',
  name: 'argo-workflows',
  version: '1.0.18',
};
/** Newer than that chart's own, which has a known flaw. */
export const ARGO_WORKFLOWS_VERSION = 'v4.0.18';

/** A version or image tag without its patch number, as a number that sorts: 305 for v3.5.13. NaN if it names none. */
export function minorOf(version: string): number {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(version) ?? [];
  return Number(major) * 100 + Number(minor);
}

/** '3.5' for 305. */
export function minorName(minor: number): string {
  return `${Math.floor(minor / 100)}.${minor % 100}`;
}
