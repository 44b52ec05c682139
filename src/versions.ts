// Every version pin and image name.

/** The Kubernetes version that charts are rendered and checked for, unless the app names another. */
export const KUBERNETES_VERSION = '1.34.0';

export const ARGOCD_VERSION = 'v3.4.4';
export const ARGOCD_IMAGE_REPOSITORY = 'quay.io/argoproj/argocd';
export const REDIS_VERSION = '8.2.3-alpine';
export const REDIS_IMAGE_REPOSITORY = 'public.ecr.aws/docker/library/redis';
/** The chart version that the built-in install mirrors. */
export const ARGOCD_CHART_VERSION = '10.1.1';
export const ARGOCD_CHART = { repo: 'https://argoproj.github.io/argo-helm', name: 'argo-cd' };

export const KUBECTL_IMAGE_REPOSITORY = 'registry.k8s.io/kubectl';
export const SOPS_IMAGE = 'ghcr.io/getsops/sops:v3.11.0-alpine';
