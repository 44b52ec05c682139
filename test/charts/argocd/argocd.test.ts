import { X509Certificate } from 'node:crypto';
import { SecretValue } from 'argosmith';
import { compareSync } from 'bcryptjs';
import { decoded } from '../../support/app';
import { tempFolder, writeFiles } from '../../support/files';
import { describeWith, mustRun } from '../../support/programs';
import { hostname, install } from './support';

const traefik = { hostname, ingress: { controller: 'traefik' } };

const withEnv = (value) => ((process.env.TEST_VALUE = value), SecretValue.fromEnv('TEST_VALUE'));
afterEach(() => jest.useRealTimers());

describe('one TLS setting', () => {
  test.each([
    ['traefik', undefined, 'true', 80, 'https', 'argocd-tls'],
    ['traefik', false, 'true', 80, 'http', undefined],
    ['nginx', undefined, 'false', 443, 'https', 'argocd-server-tls'],
    ['nginx', { termination: 'ingress', secretName: 'mine' }, 'true', 80, 'https', 'mine'],
    ['cilium', { existingSecret: 'wildcard' }, 'true', 80, 'https', 'wildcard'],
    ['cilium', { termination: 'server' }, 'false', 443, 'https', 'argocd-server-tls'],
  ])('%s with tls %j', (controller, tls, insecure, port, scheme, secretName) => {
    const { find, cm, params } = install({ hostname, ingress: { controller }, tls });
    const { spec } = find('Ingress', 'argocd-server');
    expect([params['server.insecure'], spec.rules[0].http.paths[0].backend.service.port.number, cm.url]).toEqual([
      insecure,
      port,
      `${scheme}://${hostname}`,
    ]);
    expect([spec.ingressClassName, spec.tls?.[0].secretName]).toEqual([controller, secretName]);
    expect(Boolean(secretName && find('Secret', secretName))).toBe(Boolean(secretName) && !tls?.existingSecret);
  });

  test('a sub-path is stripped under Traefik and served whole elsewhere', () => {
    const [stripped, whole] = ['traefik', 'nginx'].map((controller) =>
      install({ hostname, subPath: '/argocd/', ingress: { controller } }),
    );
    expect([stripped.params['server.basehref'], stripped.params['server.rootpath'] || undefined]).toEqual([
      '/argocd',
      undefined,
    ]);
    expect([whole.params['server.rootpath'], whole.cm.url]).toEqual(['/argocd', `https://${hostname}/argocd`]);
  });

  test('the Gateway API gets a route for each protocol, and cert-manager a certificate for both hosts', () => {
    const { find } = install({
      hostname,
      ingress: { controller: 'gateway', className: 'envoy' },
      tls: { issuerRef: { name: 'letsencrypt' } },
    });
    expect(find('Certificate').spec).toEqual({
      secretName: 'argocd-tls',
      dnsNames: [hostname, `grpc.${hostname}`],
      issuerRef: { name: 'letsencrypt', kind: 'ClusterIssuer' },
    });
    const listenerOf = ({ spec }) =>
      find('Gateway').spec.listeners.find(({ name }) => name === spec.parentRefs[0].sectionName);
    expect(
      [find('HTTPRoute', 'argocd-server'), find('GRPCRoute'), find('HTTPRoute', 'argocd-server-http')].map(listenerOf),
    ).toMatchObject([
      { protocol: 'HTTPS', port: 443 },
      { protocol: 'HTTPS', port: 443 },
      { protocol: 'HTTP', port: 80 },
    ]);
  });

  test('values that agree are fine, and another release name moves the backend', () => {
    const values = { server: { extraArgs: ['--insecure'] }, configs: { params: { 'server.insecure': 'true' } } };
    const { find } = install({ ...traefik, releaseName: 'argo-cd', values });
    expect(find('Service', find('Ingress').spec.rules[0].http.paths[0].backend.service.name).metadata.name).toBe(
      'argo-cd-argocd-server',
    );
  });
});

test.each([
  [
    { ...traefik, values: { configs: { params: { 'server.insecure': false } } } },
    /support.ts:\d+: argocd: values.configs.params."server.insecure" contradicts tls/,
  ],
  [
    { hostname, ingress: { controller: 'nginx' }, values: { server: { extraArgs: ['--insecure'] } } },
    /by tls the server speaks TLS/,
  ],
  [{ ...traefik, values: { configs: { cm: { url: `http://${hostname}` } } } }, /url contradicts hostname/],
  [
    { ...traefik, subPath: '/argocd', params: { 'server.rootpath': '/argocd' } },
    /sets rootpath, which does not fit the route/,
  ],
  [{ ...traefik, values: { server: { ingress: { enabled: true } } } }, /a second Ingress/],
  [{ replicas: { server: 2 }, values: { server: { replicas: 3 } } }, /contradicts replicas.server/],
  [{ ingress: { controller: 'traefik' } }, /ingress needs a hostname/],
  [{ hostname, ingress: { controller: 'treafik' } }, /controller cannot be "treafik"/],
  [{ ...traefik, tls: { certificate: 'a.pem' } }, /tls.key is missing/],
  [
    { hostname, ingress: { controller: 'nginx' }, tls: { secretName: 'other' } },
    /reads only the Secret argocd-server-tls/,
  ],
  [{ hostname, ingress: { controller: 'gateway', parentRef: { name: 'shared' } } }, /sectionName/],
  [{ hostName: hostname }, /did you mean hostname\?/],
  [{ adminPassword: 'hunter2' }, /^(?!.*hunter2).*use SecretValue/],
  [{ chart: { version: '3.4.4' } }, /7.0 or later/],
  [{ settings: { timeout: { reconciliation: '60s' } } }, /use flat keys/],
  ...['a`) || Host(`b', '../a', 'a\nb', '{{ .Values }}', 'https://a.example.com'].map((bad) => [
    { ...traefik, hostname: bad },
    /hostname cannot be/,
  ]),
  ...['/a`b', '/../a', 'argocd'].map((subPath) => [{ ...traefik, subPath }, /subPath cannot be/]),
])('%j is refused', (props, message) => {
  expect(() => install(props)).toThrow(message);
});

test('RBAC, settings and replicas reach their objects', () => {
  const rbac = { defaultRole: 'role:readonly', policies: ['g, ops, role:admin'], scopes: ['groups', 'email'] };
  const { find, cm } = install({
    rbac,
    settings: { 'exec.enabled': true },
    replicas: { controller: 2 },
    repoServerAutoscaling: { minReplicas: 2 },
    sops: true,
  });
  expect(find('ConfigMap', 'argocd-rbac-cm').data).toMatchObject({
    'policy.default': 'role:readonly',
    'policy.csv': 'g, ops, role:admin\n',
    scopes: '[groups, email]',
  });
  expect([
    cm['exec.enabled'],
    find('StatefulSet').spec.replicas,
    find('HorizontalPodAutoscaler').spec.minReplicas,
  ]).toEqual(['true', 2, 2]);
  expect(
    find('Deployment', 'argocd-repo-server').spec.template.spec.containers.map(({ resources }) =>
      Object.keys(resources.requests),
    ),
  ).toEqual([
    ['cpu', 'memory'],
    ['cpu', 'memory'],
  ]);
});

describe('the admin password', () => {
  const adminOf = (password, root) =>
    decoded(install({ adminPassword: withEnv(password) }, root).find('Secret', 'argocd-secret'));

  test('is hashed once, and again only when it changes', () => {
    const root = tempFolder();
    const first = adminOf('é'.repeat(36), root);
    expect(compareSync('é'.repeat(36), first['admin.password'])).toBe(true);
    expect(Date.parse(first['admin.passwordMtime'])).toBeLessThanOrEqual(Date.now());
    jest.useFakeTimers({ now: Date.now() + 86_400_000 });
    expect(adminOf('é'.repeat(36), root)).toEqual(first);
    const second = adminOf('another password', root);
    expect([
      compareSync('another password', second['admin.password']),
      second['admin.passwordMtime'] > first['admin.passwordMtime'],
    ]).toEqual([true, true]);
  });

  test.each([
    ['', /is empty/],
    ['é'.repeat(37), /^(?!.*é).*longer than the 72 bytes/],
  ])('cannot be %j', (password, message) => {
    expect(() => adminOf(password)).toThrow(message);
  });

  test('without one, argocd-secret is still a local file with data', () => {
    expect(install({}).tree['30-secret_argocd_argocd-secret.secret.yml']).toContain('data: {}');
  });
});

describe('a self-signed certificate', () => {
  const pemOf = (result) => decoded(result.find('Secret', 'argocd-tls'))['tls.crt'];

  test("gets a warning if it lasts longer than Apple's systems allow", () => {
    const warningsAt = (validityHours) => install({ ...traefik, tls: { validityHours } }).warnings;
    expect([warningsAt(825 * 24), warningsAt(825 * 24 + 1)]).toEqual([[], [expect.stringContaining('19800 or less')]]);
  });

  test('has safe defaults', () => {
    const certificate = new X509Certificate(pemOf(install(traefik)));
    expect(certificate).toMatchObject({
      subject: `CN=${hostname}\nO=Argo CD`,
      subjectAltName: `DNS:${hostname}`,
      keyUsage: ['1.3.6.1.5.5.7.3.1'],
      ca: false,
    });
    expect([
      certificate.publicKey.asymmetricKeyDetails.modulusLength,
      (Date.parse(certificate.validTo) - Date.parse(certificate.validFrom)) / 3_600_000,
    ]).toEqual([2048, 8760]);
    expect(certificate.verify(certificate.publicKey)).toBe(true);
  });

  test('stays until its props change, with a warning near its end', () => {
    const root = tempFolder();
    const first = pemOf(install(traefik, root));
    jest.useFakeTimers({ now: Date.now() + 350 * 86_400_000 });
    const later = install(traefik, root);
    expect([pemOf(later), later.warnings]).toEqual([
      first,
      [expect.stringMatching(/expires on .*argosmith secret rotate argocd\/tls/)],
    ]);
    const changed = new X509Certificate(
      pemOf(install({ ...traefik, tls: { altNames: ['192.0.2.1', '*.example.com'] } }, root)),
    );
    expect(changed.subjectAltName).toBe(`DNS:${hostname}, IP Address:192.0.2.1, DNS:*.example.com`);
  });
});

describeWith(['openssl'], "the user's own PEM files", () => {
  const root = tempFolder();
  const makePair = (name, host, ...key) =>
    mustRun(
      'openssl',
      [
        'req',
        '-x509',
        '-nodes',
        '-days',
        '90',
        '-subj',
        `/CN=${hostname}`,
        '-addext',
        `subjectAltName=DNS:${host}`,
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.crt`,
        '-newkey',
        ...key,
      ],
      { cwd: root },
    );
  const own = (certificate, key) => install({ ...traefik, tls: { certificate, key } }, root);
  beforeAll(() => {
    makePair('rsa', hostname, 'rsa:2048');
    makePair('ec', '*.example.com', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1');
    makePair('other', 'other.example.com', 'rsa:2048');
  });

  test.each(['rsa', 'ec'])('may be %s', (name) => {
    expect(decoded(own(`${name}.crt`, `${name}.key`).find('Secret', 'argocd-tls'))['tls.key']).toBe(
      mustRun('cat', [`${name}.key`], { cwd: root }),
    );
  });

  test('must match, cover the host and be valid', () => {
    expect(() => own('rsa.crt', 'ec.key')).toThrow(/does not belong to/);
    expect(() => own('rsa.key', 'rsa.crt')).toThrow(/not a PEM certificate/);
    expect(() => own('other.crt', 'other.key')).toThrow(/does not cover argocd.example.com/);
    jest.useFakeTimers({ now: Date.now() + 100 * 86_400_000 });
    expect(() => own('rsa.crt', 'rsa.key')).toThrow(/expired on/);
  });

  test('a private CA is trusted for its host, without its key', () => {
    writeFiles(root, { 'ca.pem': mustRun('cat', ['other.key', 'other.crt'], { cwd: root }).replaceAll('\n', '\r\n') });
    const { data } = install({ certificateAuthorities: { 'git.example.com': 'ca.pem' } }, root).find(
      'ConfigMap',
      'argocd-tls-certs-cm',
    );
    expect(data).toEqual({ 'git.example.com': mustRun('cat', ['other.crt'], { cwd: root }) });
  });
});

describe('repositories', () => {
  const key = withEnv('not-a-real-credential');
  const url = 'https://git.example.com/me/homelab.git';

  test('take a token, an SSH key, a GitHub App or a prefix', () => {
    withEnv('not-a-real-credential');
    const { find } = install({
      repositories: [
        { name: 'token', url, password: key },
        {
          name: 'ssh',
          url: 'ssh://git@git.example.com:2222/me/a.git',
          sshPrivateKey: key,
          knownHosts: '[git.example.com]:2222 ssh-ed25519 AAAA',
        },
        {
          name: 'app',
          urlPrefix: 'https://github.com/example',
          githubAppID: 1,
          githubAppInstallationID: 2,
          githubAppPrivateKey: key,
        },
      ],
    });
    expect(decoded(find('Secret', 'token'))).toEqual({
      type: 'git',
      url,
      username: 'git',
      password: 'not-a-real-credential',
    });
    expect(decoded(find('Secret', 'app'))).toMatchObject({ githubAppID: '1', githubAppInstallationID: '2' });
    expect(
      ['ssh', 'app'].map((name) => find('Secret', name).metadata.labels['argocd.argoproj.io/secret-type']),
    ).toEqual(['repository', 'repo-creds']);
    expect(find('ConfigMap', 'argocd-ssh-known-hosts-cm').data.ssh_known_hosts).toMatch(
      /^github.com [^]*^\[git.example.com\]:2222 /m,
    );
  });

  test('name each Helm repository, and take a registry as a prefix and an App without its installation', () => {
    withEnv('not-a-real-credential');
    const { objects, find } = install({
      repositories: [
        { url: 'https://charts.example.com/a', type: 'helm' },
        { url: 'https://charts.example.com/b', type: 'helm', name: 'b' },
        { name: 'registry', urlPrefix: 'registry.example.com/charts', username: 'me', password: key },
        { name: 'app', url: 'https://github.com/example/a.git', githubAppID: 1, githubAppPrivateKey: key },
      ],
    });
    const names = objects.filter(({ kind }) => kind === 'Secret').flatMap((secret) => decoded(secret).name ?? []);
    expect(names.toSorted()).toEqual(['b', expect.stringMatching(/^repo-charts-example-com-a-/)]);
    expect(decoded(find('Secret', 'registry'))).toMatchObject({ type: 'helm', enableOCI: 'true' });
    expect(Object.keys(decoded(find('Secret', 'app')))).not.toContain('githubAppInstallationID');
  });

  test.each([
    [{ url: 'git@git.example.com:me/a.git', sshPrivateKey: key }, /ssh-keyscan git.example.com/],
    [{ url, sshPrivateKey: key }, /not an SSH URL/],
    [{ url, githubAppID: 1 }, /only part of a GitHub App/],
    [{ password: key }, /exactly one of url and urlPrefix/],
    [{ url, password: 'hunter2' }, /^(?!.*hunter2).*use SecretValue/],
  ])('%j is refused', (repository, message) => {
    expect(() => install({ repositories: [repository] })).toThrow(message);
  });
});
