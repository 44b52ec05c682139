import { deepMerge } from '../../../../src/base/data';
import { parseYaml } from '../../../../src/base/yaml/read';
import { parseManifests } from '../../../../src/model/manifests';
import { describeWith, mustRun, upstreamChart } from '../../../support/programs';
import { builtIn } from './support';

const tolerations = (key) => [{ key, operator: 'Exists' }];
const scheduling = (id) => ({
  nodeSelector: { pool: id },
  tolerations: tolerations(id),
  podAnnotations: { note: id, port: 8080 },
  podLabels: { team: id },
  priorityClassName: id,
  imagePullSecrets: [{ name: id }],
});
const pod = (id) => ({
  ...scheduling(id),
  affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: {} }] } },
  resources: { requests: { cpu: '100m' }, limits: { cpu: 1, memory: '1Gi' } },
});
const containers = {
  extraArgs: ['--more'],
  extraContainers: [{ name: 'side', image: 'side:1' }],
  initContainers: [{ name: 'first', image: 'first:1' }],
};
const [env, envFrom] = [[{ name: 'OWN', value: 'own' }], [{ secretRef: { name: 'more' } }]];
const [volumes, volumeMounts] = [
  [{ name: 'own', emptyDir: { sizeLimit: '1Gi' } }],
  [{ name: 'own', mountPath: '/own' }],
];
const workload = (id) => ({ ...pod(id), ...containers, env, envFrom, volumes, volumeMounts });

const CASES = [
  ['the defaults', 'argocd', {}],
  ['another release name', 'argo-cd', {}],
  ['a long release name', `${'long-'.repeat(7)}name`, {}],
  ['fullnameOverride', 'gitops', { fullnameOverride: 'cd' }],
  [
    'global values',
    'argocd',
    {
      global: {
        ...scheduling('all'),
        env,
        domain: 'cd.example.com',
        image: { repository: 'example.com/argocd', tag: 'v3.4.0+x', imagePullPolicy: 'Always' },
        logging: { format: 'json', level: 'warn' },
      },
      redis: { image: { tag: '7' } },
    },
  ],
  [
    'settings',
    'argocd',
    {
      configs: {
        cm: {
          'exec.enabled': true,
          'statusbadge.enabled': true,
          'timeout.reconciliation': '30s',
          'admin.enabled': null,
          'ui.bannercontent': 'no: "yes"\n',
        },
        params: {
          'server.insecure': true,
          'controller.status.processors': 40,
          'application.namespaces': 'team-*',
          'server.log.level': 'debug',
        },
        rbac: { 'policy.default': 'role:readonly', 'policy.csv': 'g, ops, role:admin\n' },
        secret: {
          argocdServerAdminPassword: 'hash',
          argocdServerAdminPasswordMtime: '2024-01-01T00:00:00Z',
          extra: { 'oidc.secret': 'shh' },
        },
        tls: { certificates: { 'git.example.com': 'PEM\n' } },
        ssh: { extraHosts: 'git.example.com ssh-ed25519 AAAA\n' },
        cmp: { create: true, plugins: { sops: { generate: { command: ['sh', '-c', 'true'] } } } },
      },
    },
  ],
  [
    'replicas and services',
    'argocd',
    {
      controller: { replicas: 3 },
      applicationSet: { replicas: 2 },
      server: {
        replicas: 2,
        service: {
          type: 'NodePort',
          servicePortHttp: 8080,
          servicePortHttps: 8443,
          servicePortHttpsAppProtocol: 'kubernetes.io/h2c',
          nodePortHttps: 31_443,
          annotations: { a: 'b' },
          labels: { c: 'd' },
        },
      },
      repoServer: { autoscaling: { enabled: true, maxReplicas: 9, targetMemoryUtilizationPercentage: null } },
    },
  ],
  [
    'values of each workload',
    'argocd',
    {
      global: { ...scheduling('all'), env: [{ name: 'ALL', value: 'all' }] },
      server: { ...workload('server'), autoscaling: { enabled: true } },
      repoServer: workload('repo'),
      controller: workload('controller'),
      redis: workload('redis'),
      applicationSet: {
        ...pod('set'),
        ...containers,
        extraEnv: env,
        extraEnvFrom: envFrom,
        extraVolumes: volumes,
        extraVolumeMounts: volumeMounts,
      },
      redisSecretInit: pod('init'),
    },
  ],
];

/** What the chart has only for features that the built-in install lacks. */
const UNUSED =
  /^(styles|health|argocd-dex-server-tls|REDIS_USERNAME|REDIS_SENTINEL_.*|.*-health-configmap|(commitserver|dexserver|notificationscontroller)\.log\..*|helm\.sh\/chart|app\.kubernetes\.io\/managed-by)$/;
/** What Argo CD's own manifests have, and the chart lacks. */
const ONLY_UPSTREAM = /^(GRPC_ENABLE_TXT_SERVICE_CONFIG|ARGOCD_K8S_(CLIENT|TCP|TLS)_.*|ARGOCD_HELM_USER_AGENT)$/;
const API_DEFAULTS = {
  protocol: 'TCP',
  optional: false,
  periodSeconds: 10,
  timeoutSeconds: 1,
  successThreshold: 1,
  failureThreshold: 3,
  dnsPolicy: 'ClusterFirst',
  terminationGracePeriodSeconds: 30,
  automountServiceAccountToken: true,
  sessionAffinity: 'None',
  externalTrafficPolicy: 'Cluster',
  type: 'ClusterIP',
};
const UNORDERED = ['env', 'volumes', 'volumeMounts'];

/** An object without differences of form: order, stated defaults, comments in embedded YAML, and the values of hashes. */
function meaning(value, key = '') {
  if (Array.isArray(value)) {
    const items = value
      .filter((item) => !UNUSED.test(item.name) && !ONLY_UPSTREAM.test(item.name))
      .map((item) => meaning(item));
    return UNORDERED.includes(key) ? items.toSorted((a, b) => a.name.localeCompare(b.name)) : items;
  }
  if (key.startsWith('checksum/')) return 'hash';
  if (key.startsWith('resource.') || key.endsWith('.yaml'))
    return parseYaml(value, key).map((document) => document.value);
  if (key === 'ssh_known_hosts') return value.split('\n').filter(Boolean).toSorted();
  if (key === 'image') return value.replace('ecr-public.aws.com', 'public.ecr.aws');
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value.name === 'copyutil' ? { ...value, args: [] } : value)
    .filter(([name, item]) => item !== undefined && !UNUSED.test(name) && API_DEFAULTS[name] !== item)
    .map(([name, item]) => [name, meaning(item, name)]);
  return Object.fromEntries(
    fields.filter(
      ([name, item]) => name === 'namespaceSelector' || typeof item !== 'object' || Object.keys(item).length > 0,
    ),
  );
}

function permissions({ rules }) {
  const each = ({ apiGroups = [''], resources, nonResourceURLs, resourceNames = [], verbs }) =>
    apiGroups.flatMap((group) =>
      (resources ?? nonResourceURLs.map((url) => `url:${url}`)).flatMap((resource) =>
        verbs.map((verb) => `${verb} ${group}/${resource} ${resourceNames}`),
      ),
    );
  return [...new Set(rules.flatMap(each))].toSorted();
}

/** The ApplicationSet controller has only the permissions of Argo CD's own manifests, and the repo server needs none. */
function comparable(objects) {
  const component = ({ metadata }) => metadata.labels['app.kubernetes.io/component'];
  const kept = objects.filter(
    (object) =>
      object.kind !== 'CustomResourceDefinition' &&
      !UNUSED.test(object.metadata.name) &&
      !(object.kind.startsWith('Role') && component(object) === 'repo-server'),
  );
  const surplus = /^(create|update|delete|patch) \/configmaps|deployments|^create .*leases 58/;
  const rulesOf = (object) =>
    permissions(object).filter((rule) => component(object) !== 'applicationset-controller' || !surplus.test(rule));
  return Object.fromEntries(
    kept.map((object) => [
      `${object.kind} ${object.metadata.name}`,
      meaning({ ...object, rules: object.rules && rulesOf(object) }),
    ]),
  );
}

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'the built-in install and chart 10.1.1', () => {
  test.each(CASES)('agree on every object, given %s', (_title, release, given) => {
    const values = deepMerge({ global: { image: { tag: 'v3.4.19' } } }, given, {
      dex: { enabled: false },
      notifications: { enabled: false },
    });
    const args = [
      'template',
      release,
      upstreamChart('argo-cd-10.1.1'),
      '-n',
      'argocd',
      '--kube-version',
      '1.34.0',
      '--set',
      'crds.install=false',
      '-f',
      '-',
    ];
    const upstream = parseManifests(mustRun('helm', args, { input: JSON.stringify(values) }), 'chart').map(
      ({ object }) => object,
    );
    const own = builtIn(values, release);
    // The chart has no profiler for the repo server either.
    const { spec } = own.find(({ kind, metadata }) => kind === 'Deployment' && metadata.name.endsWith('repo-server'))
      .spec.template;
    const isInChart = ({ name }) => name !== 'argocd-cmd-params-cm';
    spec.volumes = spec.volumes.filter(isInChart);
    spec.containers[0].volumeMounts = spec.containers[0].volumeMounts.filter(isInChart);
    expect(comparable(own)).toEqual(comparable(upstream));
  });
});
