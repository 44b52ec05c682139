import { toYaml } from 'argosmith/kit';

const annotations = (...names: string[]): string[] => names.map((name) => `.metadata.annotations."${name}"`);
const NOTIFIED = 'notified.notifications.argoproj.io';

/** Kinds that change often and that no one keeps in git. Argo CD does not watch them. */
const UNWATCHED = [
  { apiGroups: ['', 'discovery.k8s.io'], kinds: ['Endpoints', 'EndpointSlice'] },
  { apiGroups: ['coordination.k8s.io'], kinds: ['Lease'] },
  {
    apiGroups: ['authentication.k8s.io', 'authorization.k8s.io'],
    kinds: [
      'SelfSubjectReview',
      'TokenReview',
      'LocalSubjectAccessReview',
      'SelfSubjectAccessReview',
      'SelfSubjectRulesReview',
      'SubjectAccessReview',
    ],
  },
  { apiGroups: ['certificates.k8s.io'], kinds: ['CertificateSigningRequest'] },
  { apiGroups: ['cert-manager.io'], kinds: ['CertificateRequest'] },
  { apiGroups: ['cilium.io'], kinds: ['CiliumIdentity', 'CiliumEndpoint', 'CiliumEndpointSlice'] },
  {
    apiGroups: ['kyverno.io', 'reports.kyverno.io', 'wgpolicyk8s.io'],
    kinds: [
      ...['Policy', 'Ephemeral', 'Admission', 'BackgroundScan'].flatMap((topic) => [
        `${topic}Report`,
        `Cluster${topic}Report`,
      ]),
      'UpdateRequest',
    ],
  },
];

/** Fields whose change is no reason to reconcile an Application, by kind. */
const IGNORED_UPDATES = {
  all: { jsonPointers: ['/status'] },
  ConfigMap: {
    jqPathExpressions: annotations(
      'cluster-autoscaler.kubernetes.io/last-updated',
      'control-plane.alpha.kubernetes.io/leader',
    ),
  },
  Endpoints: { jsonPointers: ['/metadata', '/subsets'] },
  apps_ReplicaSet: {
    jqPathExpressions: annotations(
      'deployment.kubernetes.io/desired-replicas',
      'deployment.kubernetes.io/max-replicas',
      'rollout.argoproj.io/desired-replicas',
    ),
  },
  'argoproj.io_Application': {
    jqPathExpressions: [
      ...annotations(NOTIFIED, 'argocd.argoproj.io/refresh', 'argocd.argoproj.io/hydrate'),
      '.operation',
    ],
  },
  'argoproj.io_Rollout': { jqPathExpressions: annotations(NOTIFIED) },
  autoscaling_HorizontalPodAutoscaler: {
    jqPathExpressions: annotations(
      ...['behavior', 'conditions', 'metrics', 'current-metrics'].map(
        (name) => `autoscaling.alpha.kubernetes.io/${name}`,
      ),
    ),
  },
  'discovery.k8s.io_EndpointSlice': { jsonPointers: ['/metadata', '/endpoints', '/ports'] },
};

/** What argocd-cm holds unless `configs.cm` says otherwise. */
export function defaultSettings(): Record<string, string> {
  return {
    'admin.enabled': 'true',
    'application.instanceLabelKey': 'argocd.argoproj.io/instance',
    'application.sync.impersonation.enabled': 'false',
    'exec.enabled': 'false',
    'statusbadge.enabled': 'false',
    'timeout.hard.reconciliation': '0s',
    'timeout.reconciliation': '120s',
    'timeout.reconciliation.jitter': '60s',
    'resource.exclusions': toYaml(UNWATCHED),
    ...Object.fromEntries(
      Object.entries(IGNORED_UPDATES).map(([kind, rule]) => [
        `resource.customizations.ignoreResourceUpdates.${kind}`,
        toYaml(rule),
      ]),
    ),
  };
}
