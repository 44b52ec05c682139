// Faults that hand-written set-ups of Argo CD often have. Each is either caught or cannot be written.

import { X509Certificate } from 'node:crypto';
import { ArgoCd, GitOpsChart, HarnessDelegate, Manifests, SecretValue } from 'argosmith';
import { ApiObject } from 'cdk8s';
import forge from 'node-forge';
import { workspaceOf } from '../../src/constructs/declarations';
import { REPO_PROPS, chartOf, configMap, decoded, secret, synth, testApp } from '../support/app';
import { describeWith, upstreamChart } from '../support/programs';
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

const hostname = 'argocd.example.com';
const behindTraefik = { hostname, ingress: { controller: 'traefik' } };

function withArgoCd(props, files = {}, appProps = {}) {
  const app = testApp({ ...REPO_PROPS, ...appProps }, files);
  return Object.assign(app, { argocd: new ArgoCd(app, 'argocd', props) });
}

/** A self-signed certificate and its key, with the host as common name and `altNames` as its DNS names. */
function issue(host, altNames = []) {
  const { publicKey, privateKey } = forge.pki.rsa.generateKeyPair(2048);
  const certificate = Object.assign(forge.pki.createCertificate(), { publicKey, serialNumber: '01' });
  certificate.validity.notBefore = new Date(Date.now() - 3_600_000);
  certificate.validity.notAfter = new Date(Date.now() + 365 * 86_400_000);
  certificate.setSubject([{ name: 'commonName', value: host }]);
  certificate.setIssuer(certificate.subject.attributes);
  if (altNames.length > 0)
    certificate.setExtensions([{ name: 'subjectAltName', altNames: altNames.map((value) => ({ type: 2, value })) }]);
  certificate.sign(privateKey, forge.md.sha256.create());
  return { 'tls.crt': forge.pki.certificateToPem(certificate), 'tls.key': forge.pki.privateKeyToPem(privateKey) };
}

describe('certificates', () => {
  const serving = (pair) =>
    inApp([
      service('web'),
      secret('tls', pair),
      ingress('web', { tls: [{ secretName: 'tls', hosts: ['shop.example.com'] }] }),
    ]);

  test('one without a subject alternative name is refused, and ours has one', () => {
    expectFindings(serving(issue('shop.example.com')), /^error tls-secret: .*no subject alternative name/);
    expect(() =>
      synth(withArgoCd({ ...behindTraefik, tls: { certificate: 'tls.crt', key: 'tls.key' } }, issue(hostname))),
    ).toThrow(hostname);
    const made = synth(withArgoCd(behindTraefik)).objects.find(({ type }) => type === 'kubernetes.io/tls');
    expect(new X509Certificate(decoded(made)['tls.crt']).subjectAltName).toContain(`DNS:${hostname}`);
  });

  test('one for another host is refused', () => {
    expectFindings(serving(issue('a', ['blog.example.com'])), /^error tls-secret: .*does not cover/);
    expect(lines(serving(issue('a', ['*.example.com'])))).toEqual([]);
  });

  test("a CA's private key cannot reach git along with its certificate", () => {
    const bundle = Object.values(issue('ca')).join('');
    const values = { configs: { tls: { certificates: { 'git.example.com': bundle } } } };
    expectFindings(
      findingsOf(withArgoCd({ values })).filter(({ rule }) => rule),
      /^error leak-private-key/,
    );
  });

  test('GIT_SSL_CAINFO, which replaces trust for every host, gets a warning', () => {
    const app = withArgoCd({});
    app.argocd.patch(
      { kind: 'Deployment', name: 'argocd-repo-server' },
      (repoServer) =>
        void repoServer.spec.template.spec.containers[0].env.push({ name: 'GIT_SSL_CAINFO', value: '/ca.crt' }),
    );
    expectFindings(
      findingsOf(app).filter(({ rule }) => rule),
      /^warning argocd-settings: .*GIT_SSL_CAINFO/,
    );
  });
});

describe('what follows from the props', () => {
  test('the password hash and its time stay from run to run', () => {
    const props = { adminPassword: SecretValue.generated() };
    const app = withArgoCd(props);
    const [first, second] = [app, withArgoCd(props, {}, { rootDir: workspaceOf(app).rootDir })].map((one) =>
      decoded(synth(one).find('Secret', 'argocd-secret')),
    );
    expect(first).toMatchObject({
      'admin.password': expect.stringMatching(/^\$2/),
      'admin.passwordMtime': expect.any(String),
    });
    expect(second).toEqual(first);
  });

  test('the URL has the host name, the Ingress has TLS, and plain HTTP is redirected', () => {
    const { find, objects, warnings } = synth(withArgoCd(behindTraefik));
    expect(find('ConfigMap', 'argocd-cm').data.url).toBe(`https://${hostname}`);
    expect(objects.filter(({ kind }) => kind === 'Ingress').flatMap(({ spec }) => spec.tls ?? [])).toMatchObject([
      { hosts: [hostname] },
    ]);
    // A Middleware that was attached to nothing would give a warning.
    expect([find('Middleware').spec.redirectScheme.scheme, warnings]).toEqual(['https', []]);
  });

  test('a token has no default, and cannot be plain text', () => {
    const delegate = (more) => () => new HarnessDelegate(testApp(), 'delegate', { accountId: 'account', ...more });
    expect(delegate({})).toThrow(/token is missing/i);
    expect(() =>
      withArgoCd({ repositories: [{ url: REPO_PROPS.repo.url, username: 'ci', password: 'CHANGE_ME' }] }),
    ).toThrow(/SecretValue/);
  });
});

describe('faults in objects', () => {
  test('a Middleware that is attached to nothing', () => {
    const strip = object('traefik.io/v1alpha1', 'Middleware', 'strip', {
      spec: { stripPrefix: { prefixes: ['/argocd'] } },
    });
    expectFindings(inApp([strip]), /^warning middleware: is attached to nothing.*shop-strip@kubernetescrd/);
  });

  test('an https URL for an Ingress without TLS', () => {
    const settings = {
      ...configMap('argocd-cm', { url: 'https://shop.example.com' }),
      metadata: { name: 'argocd-cm', labels: { 'app.kubernetes.io/part-of': 'argocd' } },
    };
    expectFindings(lint([settings, service('web'), ingress('web')]), /^warning argocd-settings: spec\.tls is missing/);
    expect(
      lint([
        settings,
        service('web'),
        ingress('web', { annotations: { 'alb.ingress.kubernetes.io/certificate-arn': 'arn' } }),
      ]),
    ).toEqual([]);
  });

  test('a mount with no volume, and TLS flags that the server does not have', () => {
    const app = withArgoCd({});
    app.argocd.patch({ kind: 'Deployment', name: 'argocd-server' }, (server) => {
      const [container] = server.spec.template.spec.containers;
      container.args.push('--tls-cert-file=/tls/tls.crt', '--tls-key-file', '/tls/tls.key');
      container.volumeMounts.push({ name: 'server-certificate', mountPath: '/tls' });
    });
    expectFindings(
      findingsOf(app),
      /^error invalid-pod: .*no such volume/,
      /^error argocd-flags: .*--tls-cert-file.*argocd-server-tls/,
      /^error argocd-flags: .*--tls-key-file/,
    );
  });

  test('a setting of argocd-cm among the parameters', () => {
    expect(() => synth(withArgoCd({ params: { 'application.instanceLabelKey': 'a' } }))).toThrow(
      /instanceLabelKey.*cm/s,
    );
  });

  test('a plugin with no sidecar', () => {
    const app = withArgoCd({});
    chartOf(app, 'apps', [
      application('web', {
        source: { repoURL: 'https://git.example.com/me/apps.git', path: 'web', plugin: { name: 'sops' } },
      }),
    ]);
    expectFindings(findingsOf(app), /^error argocd-application: .*no sidecar/);
  });

  test('a directory source that would bypass the plugin', () => {
    const app = withArgoCd({ sops: true });
    new ApiObject(
      new GitOpsChart(app, 'shop', { namespace: 'shop', application: { source: { directory: { recurse: true } } } }),
      'db',
      secret('db', { password: 'a' }),
    );
    expectFindings(findingsOf(app), /^error argocd-application: spec\.source\.\w+ cannot be combined with/);
  });

  test('autoscaling on utilisation when one container of the pod requests nothing', () => {
    const containers = [
      { name: 'main', image: 'a', resources: { requests: { memory: '1Gi' } } },
      { name: 'sops', image: 'b' },
    ];
    const metrics = [
      { type: 'Resource', resource: { name: 'memory', target: { type: 'Utilization', averageUtilization: 50 } } },
    ];
    expectFindings(
      inApp([deployment('web', { pod: { containers } }), autoscaler('web', { metrics })]),
      /^error autoscaler-target: .*requests no memory for sops/,
    );
  });

  test('objects of one kind and name stay apart by namespace, and come in a safe order however they are listed', () => {
    const token = (namespace) =>
      `apiVersion: v1\nkind: Secret\ntype: kubernetes.io/service-account-token\nmetadata: { name: a, namespace: ${namespace}, annotations: { kubernetes.io/service-account.name: ci } }\n`;
    const account = (namespace) =>
      `apiVersion: v1\nkind: ServiceAccount\nmetadata: { name: ci, namespace: ${namespace} }\n`;
    const appOf = (...documents) => {
      const app = testApp({}, { 'all.yaml': documents.join('---\n') });
      return new Manifests(app, 'all', { path: 'all.yaml' }).node.root;
    };
    const { objects } = synth(appOf(token('one'), token('two'), account('one'), account('two')));
    expect(objects.map(({ kind }) => kind)).toEqual([
      'Namespace',
      'Namespace',
      'ServiceAccount',
      'ServiceAccount',
      'Secret',
      'Secret',
    ]);
    expectFindings(findingsOf(appOf(token('one'), account('two'))), /^error pod-reference: .*ServiceAccount one\/ci/);
  });

  test('an IstioOperator, which Istio no longer reads', () => {
    expectFindings(
      inApp([object('install.istio.io/v1alpha1', 'IstioOperator', 'istio')]),
      /^error api-version: .*removed its operator/,
    );
  });

  test("Grafana's token in the clear in a Kiali", () => {
    const kiali = (token) => [
      object('kiali.io/v1alpha1', 'Kiali', 'kiali', {
        spec: { external_services: { grafana: { auth: { type: 'bearer', token } } } },
      }),
    ];
    const findings = inApp(kiali('abc123'));
    expectFindings(findings, /^error leak-inline-credential/);
    expect(JSON.stringify(findings)).not.toContain('abc123');
    expect(lines(inApp(kiali('secret:grafana:token')))).toEqual([]);
  });
});

test.each([
  ['volumes', { volumes: [] }],
  ['server.service.port', { server: { service: { port: 443 } } }],
  ['server.ingress', { server: { ingress: { hosts: [hostname] } } }],
])('the value %s, which has no effect, is refused by the built-in install', (key, values) => {
  expect(() => synth(withArgoCd({ values }))).toThrow(`values.${key}`);
});

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'with the upstream chart', () => {
  const withChart = (values) => withArgoCd({ chart: { path: upstreamChart('argo-cd-7.3.3') }, values });

  test('values that have no effect are refused', () => {
    const values = {
      volumes: [{ name: 'a' }],
      server: { service: { port: 443 }, ingress: { enabled: true, hosts: [hostname] } },
    };
    expect(() => synth(withChart(values))).toThrow(
      /^(?=.*volumes)(?=.*server\.service\.port)(?=.*server\.ingress\.hosts)/s,
    );
  });

  test('faults that come in through values are caught in the objects', () => {
    const server = {
      extraArgs: ['--tls-cert-file=/tls/tls.crt'],
      volumeMounts: [{ name: 'certificate', mountPath: '/tls' }],
    };
    const errors = findingsOf(withChart({ server, repoServer: { autoscaling: { enabled: true } } })).filter(
      ({ severity }) => severity === 'error',
    );
    expect(new Set(errors.map(({ rule }) => rule))).toEqual(
      new Set(['invalid-pod', 'autoscaler-target', 'argocd-flags']),
    );
  });
});
