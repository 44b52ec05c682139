import { HelmRelease } from 'argosmith';
import { REPO_PROPS, chartOf, configMap, secret, testApp } from '../support/app';
import {
  application,
  autoscaler,
  deployment,
  expectFindings,
  findingsOf,
  inApp,
  ingress,
  lines,
  lint,
  object,
  service,
} from './support';

const RBAC = 'rbac.authorization.k8s.io/v1';
const needing = (name, key = 'password', more = {}) =>
  deployment('web', { container: { env: [{ name: 'A', valueFrom: { secretKeyRef: { name, key, ...more } } }] } });
const binding = (kind, name, fields = {}) => object(RBAC, 'RoleBinding', 'web', { roleRef: { kind, name }, ...fields });
const middleware = (name) =>
  object('traefik.io/v1alpha1', 'Middleware', name, { spec: { stripPrefix: { prefixes: ['/a'] } } });
const using = (middlewares) =>
  ingress('web', { annotations: { 'traefik.ingress.kubernetes.io/router.middlewares': middlewares } });

describe('an object that is not there', () => {
  test.each([
    ['route-backend', [ingress('web')], { kind: 'Service', name: 'web' }],
    [
      'route-backend',
      [
        object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'a', {
          spec: { rules: [{ backendRefs: [{ name: 'web', port: 80 }] }] },
        }),
      ],
      { kind: 'Service' },
    ],
    [
      'route-backend',
      [
        object('traefik.io/v1alpha1', 'IngressRoute', 'a', {
          spec: {
            routes: [
              {
                match: 'Path(`/`)',
                services: [
                  { name: 'web', port: 80 },
                  { name: 'api@internal', kind: 'TraefikService' },
                ],
              },
            ],
          },
        }),
      ],
      { kind: 'Service' },
    ],
    [
      'route-backend',
      [
        object('networking.istio.io/v1', 'VirtualService', 'a', {
          spec: { http: [{ route: [{ destination: { host: 'web' } }, { destination: { host: 'example.com' } }] }] },
        }),
      ],
      { kind: 'Service' },
    ],
    ['tls-secret', [service('web'), ingress('web', { tls: [{ secretName: 'tls' }] })], { kind: 'Secret', name: 'tls' }],
    ['middleware', [service('web'), using('shop-auth@kubernetescrd')], { kind: 'Middleware', name: 'auth' }],
    ['service-selector', [service('web', { selector: { app: 'web' } })], { kind: 'Deployment', name: 'web' }],
    ['pod-reference', [needing('db')], { kind: 'Secret', name: 'db' }],
    [
      'pod-reference',
      [deployment('web', { pod: { serviceAccountName: 'web' } })],
      { kind: 'ServiceAccount', name: 'web' },
    ],
    [
      'pod-reference',
      [
        deployment('web', {
          pod: { volumes: [{ name: 'a', projected: { sources: [{ configMap: { name: 'conf' } }] } }] },
        }),
      ],
      { kind: 'ConfigMap', name: 'conf' },
    ],
    [
      'pod-reference',
      [deployment('web', { pod: { volumes: [{ name: 'a', persistentVolumeClaim: { claimName: 'data' } }] } })],
      { kind: 'PersistentVolumeClaim' },
    ],
    ['role-reference', [binding('ClusterRole', 'reader')], { kind: 'ClusterRole', name: 'reader' }],
    ['autoscaler-target', [autoscaler('web')], { kind: 'Deployment', name: 'web' }],
  ])('%s, case %#: an error in an app, a warning for lint, and nothing once declared', (rule, objects, declared) => {
    expectFindings(inApp(objects), `^error ${rule}:`);
    expectFindings(lint(objects, { namespace: 'shop' }), `^warning ${rule}:`);
    expect(lines(inApp(objects, { existing: [declared] }))).toEqual([]);
    expect(lines(lint(objects, { namespace: 'shop', existing: [declared] }))).toEqual([]);
  });

  test('the fix names a likely typo, or the namespace that has the object', () => {
    expectFindings(
      inApp([needing('databse'), secret('database', { password: 'a' })]),
      /did you mean database\?.*existing: \[\{ kind: 'Secret', namespace: 'shop', name: 'databse' \}\]/,
    );
    expectFindings(
      inApp([needing('db'), { ...secret('db', { password: 'a' }), metadata: { name: 'db', namespace: 'other' } }]),
      /there is one in the namespace other/,
    );
  });
});

describe('a mismatch with an object that is there is an error for lint too', () => {
  test.each([
    [
      [service('web'), ingress('web', { port: { number: 8080 } })],
      /route-backend: .*is 8080, but Service .*web has no such port; use one of 80, http/,
    ],
    [
      [service('web'), secret('tls', { cert: 'a' }), ingress('web', { tls: [{ secretName: 'tls' }] })],
      /tls-secret: .*has no key tls\.crt/,
    ],
    [
      [deployment('web'), service('web', { selector: { app: 'wbe' } })],
      /service-selector: spec\.selector matches no pod; the pods of Deployment .*web lack app: wbe/,
    ],
    [
      [deployment('web'), service('web', { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'http' }] })],
      /service-selector: .*no container .* has a port of that name/,
    ],
    [
      [needing('db', 'pasword'), secret('db', { password: 'a' })],
      /pod-reference: .*has no such key; did you mean password\?/,
    ],
    [[deployment('web'), autoscaler('web')], /autoscaler-target: .*requests no cpu for main/],
  ])('case %#', (objects, pattern) => {
    for (const findings of [lint(objects), inApp(objects)])
      expectFindings(findings, new RegExp(`^error ${pattern.source}`));
  });

  test.each(['auth', 'auth@kubernetescrd', 'shop/auth@kubernetescrd', 'shop-auth', 'shop-auth@kubernetes'])(
    'a Middleware spelt %s',
    (spelling) => {
      expectFindings(
        lint([service('web'), middleware('auth'), using(spelling)], { namespace: 'shop' }),
        /^error middleware: .*did you mean shop-auth@kubernetescrd\?/,
        /^warning middleware: is attached to nothing/,
      );
    },
  );
});

describe('what comes into being at run time raises nothing', () => {
  const issuerRef = { name: 'ca' };
  const setUp = (args) =>
    object('batch/v1', 'Job', 'init', {
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a', args }] } } },
    });

  test.each([
    ['an optional reference', [needing('db', 'a', { optional: true })]],
    [
      "a Certificate's Secret",
      [needing('db'), object('cert-manager.io/v1', 'Certificate', 'a', { spec: { secretName: 'db', issuerRef } })],
    ],
    [
      "an annotated Ingress's Secret",
      [
        service('web'),
        ingress('web', { annotations: { 'cert-manager.io/cluster-issuer': 'ca' }, tls: [{ secretName: 'tls' }] }),
      ],
    ],
    [
      'a SealedSecret',
      [
        needing('db'),
        object('bitnami.com/v1alpha1', 'SealedSecret', 'db', { spec: { encryptedData: { password: 'x' } } }),
      ],
    ],
    [
      'an ExternalSecret',
      [
        needing('db'),
        object('external-secrets.io/v1', 'ExternalSecret', 'other', { spec: { target: { name: 'db' } } }),
      ],
    ],
    ["Redis's password", [needing('argocd-redis', 'auth'), setUp(['argocd', 'admin', 'redis-initial-password'])]],
    ['a Secret that a Job is told to make', [needing('hook-tls'), setUp(['create', '--secret-name=hook-tls'])]],
    [
      'the default account, roles and CA',
      [
        deployment('web', {
          pod: { serviceAccountName: 'default', volumes: [{ name: 'a', configMap: { name: 'kube-root-ca.crt' } }] },
        }),
        binding('ClusterRole', 'view'),
      ],
    ],
    [
      'a token that Kubernetes fills in',
      [
        needing('token', 'token'),
        object('v1', 'ServiceAccount', 'ci'),
        object('v1', 'Secret', 'token', {
          type: 'kubernetes.io/service-account-token',
          metadata: { annotations: { 'kubernetes.io/service-account.name': 'ci' } },
        }),
      ],
    ],
    [
      'a label that a controller adds',
      [deployment('web'), service('web', { selector: { app: 'web', 'statefulset.kubernetes.io/pod-name': 'web-0' } })],
    ],
    [
      'requests that follow from limits',
      [deployment('web', { container: { resources: { limits: { cpu: 1 } } } }), autoscaler('web')],
    ],
    [
      'requests from a LimitRange',
      [
        deployment('web'),
        autoscaler('web'),
        object('v1', 'LimitRange', 'a', { spec: { limits: [{ type: 'Container', defaultRequest: { cpu: 1 } }] } }),
      ],
    ],
    [
      "Middlewares of Traefik's other providers",
      [service('web'), middleware('a.b'), using('auth@file, shop-a-b@kubernetescrd')],
    ],
  ])('%s', (_title, objects) =>
    expect(lines(inApp(objects).filter(({ severity }) => severity !== 'note'))).toEqual([]),
  );

  test('whatever a chart that Argo CD renders puts into its namespace, and nothing in another', () => {
    const withChartIn = (namespace) => {
      const app = testApp(REPO_PROPS);
      new HelmRelease(app, 'db', {
        chart: { repo: 'https://charts.example.com', name: 'db', version: '1.0.0' },
        namespace,
        renderedBy: 'argocd',
      });
      chartOf(app, 'shop', [needing('db'), binding('ClusterRole', 'db-reader')]);
      return findingsOf(app);
    };
    expect(lines(withChartIn('shop'))).toEqual([]);
    expectFindings(withChartIn('other'), /^error pod-reference/);
  });
});

describe('what something else may well make is a warning', () => {
  test.each([
    ['an operator', [object('example.com/v1', 'Database', 'db')]],
    [
      'a pod that may create Secrets',
      [
        object(RBAC, 'Role', 'maker', { rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['create'] }] }),
        binding('Role', 'maker', { subjects: [{ kind: 'ServiceAccount', name: 'default' }] }),
      ],
    ],
    [
      'a folder that another Application deploys',
      [application('shop-secrets', { destination: { name: 'in-cluster', namespace: 'shop' } })],
    ],
  ])('%s', (_title, objects) => {
    expectFindings(
      inApp([needing('db'), ...objects]).filter(({ rule }) => rule === 'pod-reference'),
      /^warning/,
    );
  });

  test('a label that pods give themselves', () => {
    expectFindings(
      inApp([deployment('web'), service('leader', { selector: { app: 'web', role: 'leader' } })]),
      /^warning service-selector/,
    );
  });

  test('a dangling binding in a published chart', () => {
    expectFindings(
      inApp([
        binding('Role', 'gone', { metadata: { labels: { 'app.kubernetes.io/managed-by': 'Helm' } } }),
        configMap('a'),
      ]),
      /^warning role-reference/,
    );
  });
});
